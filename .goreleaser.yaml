# `make dist` runs this, and gives it the version and the commit's time: GoReleaser knows neither in a clone with no tag or remote.
# Every time and mode is fixed, so that one commit always gives the same bytes.
version: 2
project_name: bulkhead

env:
  - CGO_ENABLED=0

snapshot:
  version_template: "{{ .Env.VERSION }}"

before:
  hooks:
    - rm -rf bin/share
    - go run -trimpath -buildvcs=false ./cmd/bulkhead __manual bin/share {{ slice .Env.DATE 0 10 }}

builds:
  - main: ./cmd/bulkhead
    flags: [-trimpath, -buildvcs=false]
    ldflags: [-s -w]
    mod_timestamp: "{{ .Env.SOURCE_DATE_EPOCH }}"
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]

archives:
  - formats: [tar.gz]
    wrap_in_directory: true
    builds_info: {owner: root, group: root, mode: 0755}
    files:
      - {src: LICENSE, info: &plain {owner: root, group: root, mode: 0644, mtime: "{{ .Env.DATE }}"}}
      - {src: "*.md", info: *plain}
      - {src: docs, dst: docs, info: *plain}
      - {src: bin/share, dst: share, info: *plain}

nfpms:
  - formats: [deb, rpm]
    file_name_template: "{{ .ConventionalFileName }}"
    description: |-
      Lint and audit the containment of AI coding agents
      It reads agent settings, container definitions, launch scripts, workflows,
      images, hosts and logs, and reports what a hostile agent could reach.
    maintainer: The bulkhead authors
    license: Apache-2.0
    section: devel
    priority: optional
    recommends: [git]
    mtime: "{{ .Env.DATE }}"
    umask: 0o022
    rpm:
      buildhost: reproducible
    contents:
      - {src: bin/share/man/man1/*, dst: /usr/share/man/man1/, file_info: &packaged {mode: 0644, mtime: "{{ .Env.DATE }}"}}
      - {src: bin/share/completions/bulkhead.bash, dst: /usr/share/bash-completion/completions/bulkhead, file_info: *packaged}
      - {src: bin/share/completions/bulkhead.fish, dst: /usr/share/fish/vendor_completions.d/bulkhead.fish, file_info: *packaged}
      - {src: bin/share/completions/_bulkhead, dst: /usr/share/zsh/vendor-completions/_bulkhead, file_info: *packaged, packager: deb}
      - {src: bin/share/completions/_bulkhead, dst: /usr/share/zsh/site-functions/_bulkhead, file_info: *packaged, packager: rpm}
      - {src: LICENSE, dst: /usr/share/doc/bulkhead/copyright, file_info: *packaged, packager: deb}
      - {src: LICENSE, dst: /usr/share/licenses/bulkhead/LICENSE, type: license, file_info: *packaged, packager: rpm}
      - {src: "*.md", dst: /usr/share/doc/bulkhead/, file_info: *packaged}
      - {src: docs/, dst: /usr/share/doc/bulkhead/docs, file_info: *packaged}

sboms:
  - artifacts: binary
    documents: ["{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}.cdx.json"]
    cmd: bash
    args: [../packaging/sbom.sh, $artifact, "{{ .Version }}", $document]

checksum:
  name_template: SHA256SUMS

changelog:
  disable: true

release:
  disable: true
