version: 2
project_name: sparkgc
builds:
  - main: ./cmd/sparkgc
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath, -buildvcs=true]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
archives:
  - files: [README.md, docs/*]
    format_overrides:
      - goos: windows
        formats: [zip]
nfpms:
  - formats: [deb, rpm]
    maintainer: The sparkgc maintainers
    description: Explains a Spark job's memory trouble from its logs, and says what to change.
    contents:
      - {src: README.md, dst: /usr/share/doc/sparkgc/README.md}
      - {src: docs/*, dst: /usr/share/doc/sparkgc/docs/}
      - {src: cmd/sparkgc/completion/sparkgc.bash, dst: /usr/share/bash-completion/completions/sparkgc}
      - {src: cmd/sparkgc/completion/sparkgc.fish, dst: /usr/share/fish/vendor_completions.d/sparkgc.fish}
checksum:
  name_template: checksums.txt
snapshot:
  version_template: "{{ incpatch .Version }}-dev"
release:
  disable: true
