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
        jsonshape:
          list-mode: strict
          files: ["${base-path}/hooks/jsonshape/**"]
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
        tomlfile:
          list-mode: lax
          files: ["${base-path}/snapshot/tomlfile/**"]
          deny: *ours
        hooks:
          list-mode: lax
          files: ["${base-path}/hooks/**"]
          allow:
            - github.com/paneward/paneward/hooks
            - github.com/paneward/paneward/journal
            - github.com/paneward/paneward/snapshot/tomlfile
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
        leaves:
          list-mode: lax
          files: ["${base-path}/app/internal/keepersocket/**", "${base-path}/app/internal/mask/**", "${base-path}/app/server/internal/heap/**"]
          deny: *ours
        early:
          list-mode: lax
          files: ["${base-path}/app/lean/*.go", "${base-path}/app/quietterm/*.go", "!$test"]
          allow: [github.com/paneward/paneward/app/internal/mask]
          deny: *ours
        login:
          list-mode: lax
          files: ["${base-path}/app/internal/login/**"]
          allow:
            - github.com/paneward/paneward/app/statedir
            - github.com/paneward/paneward/app/wire
            - github.com/paneward/paneward/pane/posix
          deny: *ours
        git:
          list-mode: lax
          files: ["${base-path}/app/internal/git/**"]
          allow: [github.com/paneward/paneward/pane/posix]
          deny: *ours
        tarball:
          list-mode: lax
          files: ["${base-path}/app/internal/tarball/**"]
          allow: [github.com/paneward/paneward/pane/posix]
          deny: *ours
        task:
          list-mode: lax
          files: ["${base-path}/app/internal/task/**"]
          allow: [github.com/paneward/paneward/app/internal/git, github.com/paneward/paneward/app/internal/tarball, github.com/paneward/paneward/journal, github.com/paneward/paneward/snapshot, github.com/paneward/paneward/pane/posix]
          deny: *ours
        watch:
          list-mode: lax
          files: ["${base-path}/app/internal/watch/**"]
          allow: [github.com/paneward/paneward/hooks]
          deny: *ours
        standby:
          list-mode: lax
          files: ["${base-path}/app/internal/standby/**"]
          allow:
            - github.com/paneward/paneward/app/internal/search
            - github.com/paneward/paneward/app/internal/watch
            - github.com/paneward/paneward/app/statedir
            - github.com/paneward/paneward/app/wire
            - github.com/paneward/paneward/hooks
            - github.com/paneward/paneward/journal
            - github.com/paneward/paneward/pane/posix
          deny: *ours
        conversations:
          list-mode: lax
          files: ["${base-path}/app/internal/transcript/**", "${base-path}/app/internal/search/**", "${base-path}/app/internal/handoff/**"]
          allow:
            - github.com/paneward/paneward/app/internal/transcript
            - github.com/paneward/paneward/app/internal/search/words
            - github.com/paneward/paneward/app/internal/task
            - github.com/paneward/paneward/app/statedir
            - github.com/paneward/paneward/hooks
            - github.com/paneward/paneward/journal
            - github.com/paneward/paneward/restore/kept
            - github.com/paneward/paneward/ui/theme
            - github.com/paneward/paneward/pane/posix
          deny: *ours
        tmuxkeys:
          list-mode: lax
          files: ["${base-path}/app/internal/tmuxkeys/**"]
          deny: [{pkg: github.com/paneward/paneward/app/server, desc: it runs in the command line}]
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

        # The server's packages, lowest first. Each may import only the earlier ones that it
        # names, and news goes the other way as a change. Only those that draw may import ui.
        server-change:
          list-mode: lax
          files: ["${base-path}/app/server/internal/change/**"]
          allow: [&change github.com/paneward/paneward/app/server/internal/change]
          deny: &server-and-ui
            - &server {pkg: github.com/paneward/paneward/app/server, desc: the server's packages call one way only; see docs/architecture.md}
            - {pkg: github.com/paneward/paneward/ui, desc: "emit a change, and let tui show it"}
        server-loop:
          list-mode: lax
          files: ["${base-path}/app/server/internal/loop/**"]
          allow: [&loop github.com/paneward/paneward/app/server/internal/loop, *change]
          deny: *server-and-ui
        server-machine:
          list-mode: lax
          files: ["${base-path}/app/server/internal/machine/**"]
          allow: [&machine github.com/paneward/paneward/app/server/internal/machine]
          deny: *server-and-ui
        server-settings:
          list-mode: lax
          files: ["${base-path}/app/server/internal/settings/**"]
          allow: [&settings github.com/paneward/paneward/app/server/internal/settings, *change, *loop]
          deny: *server-and-ui
        server-store:
          list-mode: lax
          files: ["${base-path}/app/server/internal/store/**"]
          allow: [&store github.com/paneward/paneward/app/server/internal/store, *change, *loop]
          deny: *server-and-ui
        server-layout:
          list-mode: lax
          files: ["${base-path}/app/server/internal/layout/**"]
          allow: [&layout github.com/paneward/paneward/app/server/internal/layout, *change]
          deny: *server-and-ui
        server-viewers:
          list-mode: lax
          files: ["${base-path}/app/server/internal/viewers/**"]
          allow: [&viewers github.com/paneward/paneward/app/server/internal/viewers, *change, *layout]
          deny: [*server]
        server-mux:
          list-mode: lax
          files: ["${base-path}/app/server/internal/mux/**"]
          allow: [&mux github.com/paneward/paneward/app/server/internal/mux, *change, *loop, *machine, *settings, *store, *layout, *viewers, github.com/paneward/paneward/ui/theme]
          deny: *server-and-ui
        server-arrange:
          list-mode: lax
          files: ["${base-path}/app/server/internal/arrange/**"]
          allow: [&arrange github.com/paneward/paneward/app/server/internal/arrange, *layout, *viewers, *mux]
          deny: *server-and-ui
        server-popups:
          list-mode: lax
          files: ["${base-path}/app/server/internal/popups/**"]
          allow: [&popups github.com/paneward/paneward/app/server/internal/popups, *change, *loop, *machine, *store, *viewers, *mux]
          deny: [*server]
        server-findings:
          list-mode: lax
          files: ["${base-path}/app/server/internal/findings/**"]
          allow: [&findings github.com/paneward/paneward/app/server/internal/findings, *change, *loop, *settings, *store]
          deny: *server-and-ui
        server-agents:
          list-mode: lax
          files: ["${base-path}/app/server/internal/agents/**"]
          allow: [&agents github.com/paneward/paneward/app/server/internal/agents, *change, *loop, *machine, *settings, *store, *viewers, *mux, *findings]
          deny: *server-and-ui
        server-attention:
          list-mode: lax
          files: ["${base-path}/app/server/internal/attention/**"]
          allow: [&attention github.com/paneward/paneward/app/server/internal/attention, *change, *loop, *store, *layout, *viewers, *mux, *findings, *agents, github.com/paneward/paneward/ui/theme]
          deny: *server-and-ui
        server-away:
          list-mode: lax
          files: ["${base-path}/app/server/internal/away/**"]
          allow: [*change, *loop, *machine, *settings, *viewers, *attention]
          deny: *server-and-ui
        server-imports:
          list-mode: lax
          files: ["${base-path}/app/server/internal/imports/**"]
          allow: [&imports github.com/paneward/paneward/app/server/internal/imports, *change, *loop, *machine, *settings, *store, *layout, *viewers, *mux, *agents]
          deny: *server-and-ui
        server-jobs:
          list-mode: lax
          files: ["${base-path}/app/server/internal/jobs/**"]
          allow: [*change, *loop, *machine, *mux, *agents]
          deny: *server-and-ui
        server-screens:
          list-mode: lax
          files: ["${base-path}/app/server/internal/screens/**"]
          allow: [&screens github.com/paneward/paneward/app/server/internal/screens, *change, *loop, *machine, *settings, *viewers, *mux, github.com/paneward/paneward/ui/theme]
          deny: *server-and-ui
        server-commands:
          list-mode: lax
          files: ["${base-path}/app/server/internal/commands/**"]
          allow: [&commands github.com/paneward/paneward/app/server/internal/commands, *loop, *machine, *layout, *mux]
          deny: *server-and-ui
        server-projects:
          list-mode: lax
          files: ["${base-path}/app/server/internal/projects/**"]
          allow: [&projects github.com/paneward/paneward/app/server/internal/projects, *change, *loop, *store, *layout, *mux]
          deny: *server-and-ui
        server-recovery:
          list-mode: lax
          files: ["${base-path}/app/server/internal/recovery/**"]
          allow: [&recovery github.com/paneward/paneward/app/server/internal/recovery, *commands, *change, *loop, *machine, *settings, *store, *layout, *viewers, *mux, *findings, *agents, *imports]
          deny: *server-and-ui
        server-exits:
          list-mode: lax
          files: ["${base-path}/app/server/internal/exits/**"]
          allow: [&exits github.com/paneward/paneward/app/server/internal/exits, *change, *machine, *mux, *agents]
          deny: *server-and-ui
        server-named:
          list-mode: lax
          files: ["${base-path}/app/server/internal/named/**"]
          allow: [&named github.com/paneward/paneward/app/server/internal/named, *loop, *machine, *settings, *store, *layout, *mux, *findings, *agents, *recovery]
          deny: *server-and-ui
        server-prompts:
          list-mode: lax
          files: ["${base-path}/app/server/internal/prompts/**"]
          allow: [&prompts github.com/paneward/paneward/app/server/internal/prompts, *change, *loop, *machine, *settings, *store, *mux, *agents, *recovery]
          deny: *server-and-ui
        server-feed:
          list-mode: lax
          files: ["${base-path}/app/server/internal/feed/**"]
          allow: [&feed github.com/paneward/paneward/app/server/internal/feed, *change, *attention]
          deny: *server-and-ui
        server-history:
          list-mode: lax
          files: ["${base-path}/app/server/internal/history/**"]
          allow: [&history github.com/paneward/paneward/app/server/internal/history, *change, *loop, *machine, *settings, *store, *layout, *viewers, *mux, *imports, *recovery]
          deny: *server-and-ui
        server-tasks:
          list-mode: lax
          files: ["${base-path}/app/server/internal/tasks/**"]
          allow: [&tasks github.com/paneward/paneward/app/server/internal/tasks, *change, *loop, *machine, *settings, *store, *layout, *mux, *projects, *prompts, *history]
          deny: *server-and-ui
        server-forks:
          list-mode: lax
          files: ["${base-path}/app/server/internal/forks/**"]
          allow: [&forks github.com/paneward/paneward/app/server/internal/forks, *loop, *settings, *store, *layout, *mux, *prompts, *tasks]
          deny: *server-and-ui
        server-linecounts:
          list-mode: lax
          files: ["${base-path}/app/server/internal/linecounts/**"]
          allow: [&linecounts github.com/paneward/paneward/app/server/internal/linecounts, *change, *loop, *settings, *viewers, *mux]
          deny: *server-and-ui
        server-scrollback:
          list-mode: lax
          files: ["${base-path}/app/server/internal/scrollback/**"]
          allow: [*change, *loop, *mux]
          deny: *server-and-ui
        server-autosave:
          list-mode: lax
          files: ["${base-path}/app/server/internal/autosave/**"]
          allow: [&autosave github.com/paneward/paneward/app/server/internal/autosave, *change, *loop, *store, *mux]
          deny: *server-and-ui
        server-transcripts:
          list-mode: lax
          files: ["${base-path}/app/server/internal/transcripts/**"]
          allow: [*change, *loop, *settings, *store]
          deny: *server-and-ui
        server-mend:
          list-mode: lax
          files: ["${base-path}/app/server/internal/mend/**"]
          allow: [*change, *loop, *store]
          deny: *server-and-ui
        server-handover:
          list-mode: lax
          files: ["${base-path}/app/server/internal/handover/**"]
          allow: [&handover github.com/paneward/paneward/app/server/internal/handover, *screens, *change, *loop, *machine, *store, *mux, *agents, *prompts, *recovery]
          deny: *server-and-ui
        server-shutdown:
          list-mode: lax
          files: ["${base-path}/app/server/internal/shutdown/**"]
          allow: [&shutdown github.com/paneward/paneward/app/server/internal/shutdown, *change, *loop, *store]
          deny: *server-and-ui
        server-inbox:
          list-mode: lax
          files: ["${base-path}/app/server/internal/tui/inbox/**"]
          allow: [&inbox github.com/paneward/paneward/app/server/internal/tui/inbox]
          deny: [*server]
        server-terminal:
          list-mode: lax
          files: ["${base-path}/app/server/internal/tui/terminal/**"]
          allow: [&terminal github.com/paneward/paneward/app/server/internal/tui/terminal, *change, *loop, *settings, *layout, *viewers, *mux, *inbox]
          deny: [*server]
        server-arranging:
          list-mode: lax
          files: ["${base-path}/app/server/internal/tui/arranging/**"]
          allow: [&arranging github.com/paneward/paneward/app/server/internal/tui/arranging, *arrange, *terminal]
          deny: [*server]
        server-custom:
          list-mode: lax
          files: ["${base-path}/app/server/internal/tui/custom/**"]
          allow: [&custom github.com/paneward/paneward/app/server/internal/tui/custom, *loop, *machine, *settings, *viewers, *mux, *popups, *terminal]
          deny: [*server]
        server-navigation:
          list-mode: lax
          files: ["${base-path}/app/server/internal/tui/navigation/**"]
          allow: [&navigation github.com/paneward/paneward/app/server/internal/tui/navigation, *loop, *machine, *settings, *mux, *terminal]
          deny: [*server]
        server-labels:
          list-mode: lax
          files: ["${base-path}/app/server/internal/tui/labels/**"]
          allow: [&labels github.com/paneward/paneward/app/server/internal/tui/labels, *linecounts, *machine, *settings, *store, *layout, *mux, *findings, *agents, *attention]
          deny: [*server]
        server-tasking:
          list-mode: lax
          files: ["${base-path}/app/server/internal/tui/tasking/**"]
          allow: [&tasking github.com/paneward/paneward/app/server/internal/tui/tasking, *loop, *layout, *viewers, *mux, *tasks, *terminal, *labels]
          deny: [*server]
        server-notices:
          list-mode: lax
          files: ["${base-path}/app/server/internal/tui/notices/**"]
          allow: [&notices github.com/paneward/paneward/app/server/internal/tui/notices, *change, *loop, *settings, *terminal]
          deny: [*server]
        server-dialogs:
          list-mode: lax
          files: ["${base-path}/app/server/internal/tui/dialogs/**"]
          allow: [&dialogs github.com/paneward/paneward/app/server/internal/tui/dialogs, *commands, *projects, *change, *loop, *machine, *settings, *store, *layout, *viewers, *mux, *findings, *agents, *attention, *recovery, *named, *history, *shutdown, *terminal, *labels, *notices]
          deny: [*server]
        server-searching:
          list-mode: lax
          files: ["${base-path}/app/server/internal/tui/searching/**"]
          allow: [&searching github.com/paneward/paneward/app/server/internal/tui/searching, *loop, *machine, *settings, *store, *findings, *forks, *viewers, *terminal, *labels, *dialogs]
          deny: [*server]
        server-banner:
          list-mode: lax
          files: ["${base-path}/app/server/internal/tui/banner/**"]
          allow: [&banner github.com/paneward/paneward/app/server/internal/tui/banner, *loop, *machine, *settings, *store, *mux, *findings, *agents, *imports, *recovery, *terminal, *labels, *dialogs]
          deny: [*server]
        server-scene:
          list-mode: lax
          files: ["${base-path}/app/server/internal/tui/scene/**"]
          allow: [&scene github.com/paneward/paneward/app/server/internal/tui/scene, *prompts, *settings, *store, *layout, *mux, *findings, *agents, *attention, *imports, *recovery, *terminal, *labels, *notices, *banner]
          deny: [*server]
        server-tui:
          list-mode: lax
          files: ["${base-path}/app/server/internal/tui/*.go"]
          allow: [&tui github.com/paneward/paneward/app/server/internal/tui$, *forks, *searching, *tasks, *linecounts, *tasking, *arrange, *arranging, *popups, *custom, *navigation, *commands, *projects, *change, *loop, *machine, *settings, *store, *layout, *viewers, *mux, *findings, *agents, *prompts, *attention, *imports, *recovery, *named, *history, *shutdown, *terminal, *labels, *notices, *dialogs, *banner, *scene, *inbox]
          deny: [*server]
        server-api:
          list-mode: lax
          files: ["${base-path}/app/server/internal/api/**"]
          allow: [&api github.com/paneward/paneward/app/server/internal/api, *findings, *forks, *tasks, *arrange, *popups, *projects, *change, *loop, *machine, *settings, *store, *layout, *viewers, *mux, *agents, *prompts, *feed, *attention, *imports, *recovery, *named, *history, *autosave, *shutdown, github.com/paneward/paneward/ui/theme]
          deny: *server-and-ui
