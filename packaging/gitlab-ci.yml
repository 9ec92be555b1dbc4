# Scans the repository for Code Quality, and on a merge request says what the change newly allows.
spec:
  inputs:
    image:
      description: The image that bulkhead's Dockerfile builds, in your registry.
    stage:
      default: test
---
bulkhead:
  stage: $[[ inputs.stage ]]
  image:
    name: $[[ inputs.image ]]
    entrypoint: [""]
  needs: []
  inherit:
    default: [tags]
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    # GitLab tells new findings from old by the target branch's own report.
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    # Only a full clone holds the target branch.
    GIT_DEPTH: "0"
  script:
    - |
      work=$(mktemp -d)
      base=${CI_MERGE_REQUEST_TARGET_BRANCH_NAME:+refs/remotes/origin/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME}
      status=0
      audit() { bulkhead "$@" -- || { status=$?; [ "$status" = 1 ] || exit "$status"; }; }
      # Settings come from the target branch, so that a change cannot excuse itself.
      # Naming the repository lets git read one that another user checked out.
      committed() { git --git-dir=.git cat-file blob "${base:-HEAD}:$1" >"$work/$2"; }

      set -- "--fail-on=${BULKHEAD_FAIL_ON:-high}"
      if committed .bulkhead/config.yaml config.yaml 2>/dev/null; then
        set -- "$@" "--config=$work/config.yaml"
      fi
      if [ -n "$base" ]; then
        audit diff "$@" --trust "--base=$base" "--approve=${BULKHEAD_APPROVE:-}"
      fi
      if [ -n "${BULKHEAD_BASELINE:-}" ]; then
        committed "$BULKHEAD_BASELINE" baseline.json || exit 2
        set -- "$@" "--baseline=$work/baseline.json"
      fi
      audit scan "$@"
      audit scan "$@" --format=gitlab "--output=$work/report.json"
      # A report must lie in the checkout, where the change could have put a link at its name.
      rm -rf gl-code-quality-report.json
      cp "$work/report.json" gl-code-quality-report.json
      exit "$status"
  artifacts:
    reports:
      codequality: gl-code-quality-report.json
