# Copy to .github/workflows/acgate.yml. Fails only on new findings, and sends them all to code scanning.
name: Acceptance criteria

on:
  pull_request:
  push:
    branches: [main]

permissions: {}

jobs:
  acgate:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      actions: read # The upload needs this in a private repository.
      security-events: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: OWNER/acgate@v0.1.0
        with:
          only-new: true
          sarif-file: acgate.sarif
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && hashFiles('acgate.sarif') != '' }}
        with:
          sarif_file: acgate.sarif
          category: acgate
