# Copy to .github/workflows/acgate.yml, in place of github.yml.
# A reviewer approves what a pull request weakens by adding the label `criteria-approved`.
# Protect main, so that this job is required and nothing reaches main but by a pull request.
name: Acceptance criteria

on:
  pull_request:
    types: [opened, synchronize, reopened, edited, labeled, unlabeled]
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  acgate:
    runs-on: ubuntu-latest
    env:
      # Only the run that adding the label starts is approved, so a later push or edit needs the label again.
      IS_APPROVED: ${{ github.event.action == 'labeled' && github.event.label.name == 'criteria-approved' }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: OWNER/acgate@v0.1.0
        with:
          # The merge queue and main see only changes that passed as pull requests, and their events have no labels.
          accept: ${{ (github.event_name != 'pull_request' || env.IS_APPROVED == 'true') && 'all' || '' }}
