version: "2"
run:
  timeout: 20m
  build-tags: [integration, jaeger]
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - exhaustive
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - testifylint
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    nolintlint:
      require-explanation: true
      require-specific: true
    testifylint:
      disable: [float-compare, require-error]
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
    rules:
      # Scripted runs read better without the qualifier of agenttest.
      - {path: _test\.go, linters: [revive], text: dot-imports}
formatters:
  enable: [gofumpt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/runfailure/runfailure]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
