# The name was looked up once before its record was added.
cause=nscd-stale-entry
blames=('negative-time-to-live' nscd)
name=new.corp.example

build() {
  start_nscd
  getent ahosts $name || curl "http://$name/" || true
  record $name 10.20.0.16
  wait_for host -t A $name
}
