traceability:
  requirements: specs/*/requirements.md
