# What a release holds. deploy/release runs this on a clean clone.
version: 2
project_name: samekey

before:
  hooks:
    - >-
      go run -C deploy/dependencies . ../../dependencies.txt ../../cmd/dashboard
      linux/amd64 linux/arm64 darwin/amd64 darwin/arm64

builds:
  - main: ./cmd/dashboard
    binary: dashboard
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"

snapshot:
  # A tagged commit has its tag's version. Any other sorts after the last tag, and by its time.
  version_template: >-
    {{ .Version }}{{ if ne .Summary .Tag }}+{{ .CommitTimestamp }}.{{ .ShortCommit }}{{ end }}

archives:
  - wrap_in_directory: true
    files:
      - src: README.md
      - src: CHANGELOG.md
      - src: SECURITY.md
      - src: docs
      - src: examples/outbox.csv
      - src: examples/access.jsonl
      - src: deploy/Dockerfile
      - src: deploy/compose.yml
      - src: deploy/alerts.yml
      - src: dependencies.txt

nfpms:
  - formats: [deb]
    maintainer: Samekey's maintainers
    section: web
    description: |-
      Reconciliation dashboard for idempotency keys
      Samekey finds the requests that idempotency keys refused, swallowed or let
      through twice, and helps a person put each one right.
    dependencies: [adduser, ca-certificates]
    recommends: [postgresql (>= 14)]
    mtime: "{{ .CommitDate }}"
    contents:
      - {src: deploy/debian/samekey.service, dst: /lib/systemd/system/samekey.service}
      - {src: README.md, dst: /usr/share/doc/samekey/README.md}
      - {src: CHANGELOG.md, dst: /usr/share/doc/samekey/CHANGELOG.md}
      - {src: SECURITY.md, dst: /usr/share/doc/samekey/SECURITY.md}
      - {src: docs, dst: /usr/share/doc/samekey/docs, type: tree}
      - {src: dependencies.txt, dst: /usr/share/doc/samekey/dependencies.txt}
    scripts:
      postinstall: deploy/debian/postinst
      preremove: deploy/debian/prerm

checksum:
  name_template: checksums.txt
  extra_files: [glob: dependencies.txt]

changelog: {disable: true}
release: {disable: true}
