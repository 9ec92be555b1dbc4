- id: bulkhead
  name: bulkhead scan
  description: Fail a commit that adds a finding about the containment of coding agents.
  language: golang
  entry: bulkhead scan --staged --trust
  pass_filenames: false
  always_run: true

- id: bulkhead-diff
  name: bulkhead diff
  description: Fail a commit that lets a coding agent do something that it could not before.
  language: golang
  entry: bulkhead diff --staged --trust
  pass_filenames: false
  always_run: true

- id: bulkhead-files
  name: bulkhead scan of the given files
  description: Report every finding that the files affect, old or new. Use it with --all-files.
  language: golang
  entry: bulkhead scan --trust
  args: [--]
  require_serial: true
