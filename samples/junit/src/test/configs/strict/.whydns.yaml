fail-on: warning
skip: [resolv-option-ignored]
