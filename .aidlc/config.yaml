# acgate gates itself. Its criteria have their own prefix, so that sample text in a test never covers one.
traceability:
  id_pattern: 'GATE-[1-9][0-9]*'
  requirements: specs/*/requirements.md
  tests: tests/**
  exclude: [examples/**, tests/fixtures/**]
  # .ci/run raises this to `passed`, once it has results.
  require: tested
