version: "2"
run:
  tests: true
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - predeclared
    - revive
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    gocognit:
      min-complexity: 25
    misspell:
      ignore-rules: [mosquitto]
    errcheck:
      # A bufio.Writer keeps its first error for Flush.
      exclude-functions:
        - (*bufio.Writer).WriteRune
        - (*bufio.Writer).WriteString
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/bulkhead-lint/bulkhead
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
