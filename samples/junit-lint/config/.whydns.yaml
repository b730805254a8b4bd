# The command line, the tests and the editor all read this.
complete: true
fail-on: warning
baseline: whydns.baseline
severity:
  resolv-search-overridden: error
