# If you already have settings, add only the preset to them.
traceability:
  preset: strict
