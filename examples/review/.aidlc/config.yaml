traceability:
  require: tested
