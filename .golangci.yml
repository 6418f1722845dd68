version: "2"

run:
  tests: true
  build-tags: [agents, compat, torture]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gochecknoinits
    - gocritic
    - godox
    - intrange
    - misspell
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign

  exclusions:
    presets:
      - std-error-handling # Close, Flush, Remove and printing
    rules:
      # A table's rows and a helper's callers often agree on an argument.
      - path: _test\.go
        linters: [unparam]

  settings:
    nolintlint:
      require-explanation: true
      require-specific: true

    # Which folder may import which. A file must satisfy every rule that it
    # matches, and within a rule the longest prefix wins.
    depguard:
      rules:
        pane:
          list-mode: lax
          files: ["${base-path}/pane/**"]
          allow: [github.com/paneward/paneward/pane]
          deny: &ours
            - pkg: github.com/paneward/paneward
              desc: this folder may not import that one; see docs/architecture.md
        posix:
          list-mode: strict
          files: ["${base-path}/pane/posix/**"]
          allow: [$gostd]
        journal:
          list-mode: lax
          files: ["${base-path}/journal/**"]
          allow:
            - github.com/paneward/paneward/journal
            - github.com/paneward/paneward/pane/posix
          deny: *ours
        snapshot:
          list-mode: lax
          files: ["${base-path}/snapshot/**"]
          allow:
            - github.com/paneward/paneward/snapshot
            - github.com/paneward/paneward/journal
            - github.com/paneward/paneward/pane/split
            - github.com/paneward/paneward/pane/posix
          deny: *ours
        hooks:
          list-mode: lax
          files: ["${base-path}/hooks/**"]
          allow:
            - github.com/paneward/paneward/hooks
            - github.com/paneward/paneward/journal
            - github.com/paneward/paneward/pane/proc
            - github.com/paneward/paneward/pane/posix
          deny: *ours
        restore:
          list-mode: lax
          files: ["${base-path}/restore/**"]
          allow:
            - github.com/paneward/paneward/restore
            - github.com/paneward/paneward/journal
            - github.com/paneward/paneward/snapshot
            - github.com/paneward/paneward/hooks
            - github.com/paneward/paneward/pane/split
            - github.com/paneward/paneward/pane/proc
            - github.com/paneward/paneward/pane/posix
          deny: *ours
        ui:
          list-mode: lax
          files: ["${base-path}/ui/**"]
          allow:
            - github.com/paneward/paneward/ui
            - github.com/paneward/paneward/pane
          deny: *ours
        vt10x:
          list-mode: lax
          files: [$all, "!${base-path}/pane/vt/**"]
          deny:
            - pkg: github.com/hinshun/vt10x
              desc: use the adapter, pane/vt
        charm:
          list-mode: lax
          files: [$all, "!${base-path}/app/**", "!${base-path}/ui/**"]
          deny:
            - pkg: github.com/charmbracelet/bubbletea
              desc: Bubble Tea stays inside app and ui
            - pkg: github.com/charmbracelet/bubbles
              desc: Bubbles stays inside app and ui
            - pkg: github.com/charmbracelet/lipgloss
              desc: Lip Gloss stays inside app and ui
