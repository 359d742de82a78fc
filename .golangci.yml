version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - misspell
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      # Imports run one way: cmd -> core -> sdk <- plugins.
      rules:
        core:
          files: ["${config-path}/core/**"]
          deny:
            - pkg: github.com/biotope/biotope/plugins
              desc: the core knows no model; a test that needs both goes in tests/
        plugins:
          files: ["${config-path}/plugins/**"]
          deny:
            - pkg: github.com/biotope/biotope/core
              desc: a built-in plugin has only the SDK, as anyone else's does
        sdk:
          files: ["${config-path}/sdk/**"]
          deny:
            - pkg: github.com/biotope/biotope/core
              desc: the SDK stands alone
            - pkg: github.com/biotope/biotope/plugins
              desc: the SDK stands alone
    errcheck:
      exclude-functions:
        # Deferred clean-up. Whatever writes a file joins the error of its Close.
        - (*os.File).Close
        - (io.Closer).Close
        - (io.ReadCloser).Close
        - (net.Listener).Close
        - (*io.PipeWriter).Close
        - (*github.com/gofrs/flock.Flock).Close
        - (*github.com/parquet-go/parquet-go.Reader).Close
        - os.RemoveAll
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    revive:
      rules:
        - name: context-as-argument
        - name: error-return
        - name: error-strings
        - name: exported
        - name: package-comments
        - name: receiver-naming
        - name: var-naming

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
