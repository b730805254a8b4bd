# nscd caches the right answer, and nginx asks the machine's own nameserver.
build() {
  start_nscd
  start_nginx 10.0.0.53
}
