traceability:
  method: speckit
  kinds: [scenario]
