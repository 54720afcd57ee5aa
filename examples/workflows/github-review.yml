# Copy to .github/workflows/acgate-review.yml.
# Demands a checklist in each pull request's body, and holds it against the first issue that the pull request closes.
name: Coverage checklist

on:
  pull_request:
    # `edited` runs the review again when the body changes. An edit to the issue starts no run.
    types: [opened, synchronize, reopened, edited]

permissions:
  contents: read
  issues: read
  pull-requests: read

jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # Anyone can write an issue. Its text goes straight to a file outside the checkout,
      # and never through an expression, a variable or a step's output.
      - name: Save the linked issue's body
        id: issue
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          QUERY: |
            query($owner: String!, $name: String!, $number: Int!) {
              repository(owner: $owner, name: $name) {
                pullRequest(number: $number) { closingIssuesReferences(first: 1) { nodes { body } } }
              }
            }
        run: |
          file="$RUNNER_TEMP/issue.md"
          gh api graphql -f query="$QUERY" -F number="$NUMBER" \
            -f owner="${GITHUB_REPOSITORY%/*}" -f name="${GITHUB_REPOSITORY#*/}" \
            --jq '.data.repository.pullRequest.closingIssuesReferences.nodes[].body' > "$file"
          if [ -s "$file" ]; then echo "file=$file" >> "$GITHUB_OUTPUT"; fi
      # With no linked issue, the checklist is held against the requirements files.
      - uses: OWNER/acgate@v0.1.0
        with:
          review: required
          issue-file: ${{ steps.issue.outputs.file }}
