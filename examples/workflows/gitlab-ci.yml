# Copy into .gitlab-ci.yml, after pushing an image of acgate's Dockerfile to the project's registry.
acgate:
  image:
    name: $CI_REGISTRY_IMAGE/acgate:0.1.0
    entrypoint: [""]
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    # The first run writes the report, and the second decides the job and fills its log.
    - acgate check --format gitlab > gl-code-quality-report.json || true
    - acgate check
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
