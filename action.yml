name: bulkhead
description: Audit the containment of AI coding agents, and say what a pull request newly lets them do.
branding: {icon: shield, color: blue}

inputs:
  path:
    description: The checkout, as given to actions/checkout.
    default: .
  base:
    description: The revision to compare with. The default is the base of the pull request or merge group; other events have none.
    default: ""
  fail-on:
    description: Fail on a finding at or above this severity, or never.
    default: high
  config:
    description: The configuration's path in the repository. It is read from the base, so that a change cannot excuse itself.
    default: ""
  baseline:
    description: The path of a baseline of known findings in the repository. It is read from the base.
    default: ""
  approve:
    description: Approval ids that pass a widening, one a line.
    default: ""
  args:
    description: Further arguments for both scan and diff, one a line, with no quoting.
    default: ""
  upload-sarif:
    description: "Whether to send the scan to code scanning, which needs `security-events: write`."
    default: "false"
  archive:
    description: The HTTPS address or the path of a release archive for the runner's platform.
    default: ""
  sha256:
    description: The checksum of that archive.
    default: ""

outputs:
  sarif:
    description: The path of the scan's SARIF file.
    value: ${{ steps.audit.outputs.sarif }}

# No script holds an expression: every value arrives in a variable, and so stays text.
runs:
  using: composite
  steps:
    - id: find
      name: Find bulkhead
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/packaging/action/find.sh"
      env:
        ARCHIVE: ${{ inputs.archive }}
        SHA256: ${{ inputs.sha256 }}

    - id: cache
      if: steps.find.outputs.cache-key != ''
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        key: ${{ steps.find.outputs.cache-key }}
        path: ${{ steps.find.outputs.program }}

    # It changes the PATH of the caller's later steps, so a runner's own Go comes first.
    - if: steps.find.outputs.lacks-go == 'true' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/setup-go@924ae3a1cded613372ab5595356fb5720e22ba16 # v6.5.0
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - id: build
      name: Build bulkhead
      if: steps.find.outputs.cache-key != '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: go -C "$GITHUB_ACTION_PATH" build -trimpath -buildvcs=false -ldflags='-s -w' -o "$PROGRAM" ./cmd/bulkhead
      env:
        PROGRAM: ${{ steps.find.outputs.program }}
        CGO_ENABLED: "0"
        GOARCH: ""
        GOFLAGS: ""
        GOOS: ""
        GOTOOLCHAIN: auto
        GOWORK: "off"

    # Saved at once, since a job that fails on a finding saves nothing at its end.
    - if: steps.build.outcome == 'success'
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        key: ${{ steps.find.outputs.cache-key }}
        path: ${{ steps.find.outputs.program }}

    - id: audit
      name: Audit
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/packaging/action/audit.sh"
      env:
        PROGRAM: ${{ steps.find.outputs.program }}
        CHECKOUT: ${{ inputs.path }}
        BASE: ${{ inputs.base || github.event.merge_group.base_sha }}
        BASE_BRANCH: ${{ github.event.pull_request.base.ref }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
        FAIL_ON: ${{ inputs.fail-on }}
        CONFIG: ${{ inputs.config }}
        BASELINE: ${{ inputs.baseline }}
        APPROVE: ${{ inputs.approve }}
        ARGS: ${{ inputs.args }}
        UPLOAD_SARIF: ${{ inputs.upload-sarif }}

    - if: ${{ !cancelled() && steps.audit.outputs.upload == 'true' }}
      uses: github/codeql-action/upload-sarif@ff2f1c621b7f889edc0d3c761ac2e6a3f8cdb0dd # v4.37.7
      with:
        sarif_file: ${{ steps.audit.outputs.sarif }}
        checkout_path: ${{ steps.audit.outputs.checkout }}
        category: bulkhead
