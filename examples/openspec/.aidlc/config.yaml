traceability:
  method: openspec
