# Copy to .github/workflows/acgate.yml.
name: Acceptance criteria

on:
  pull_request:
    # Without `edited`, a change to the checklist in the pull request's body would not run the gate again.
    types: [opened, synchronize, reopened, edited]
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  acgate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: OWNER/acgate@v0.1.0
