# aardvark-dns listens on the host's end of the bridge, and ufw admits nothing there.
cause=dns-packet-dropped
blames=(':INPUT DROP' 'hook input priority filter; policy drop')
name=db

build() {
  start_podman
  start_ufw
  podman network create shop
  run_container podman db --network shop
  run_container podman app --network shop
}
