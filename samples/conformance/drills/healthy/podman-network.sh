# aardvark-dns passes an outside name on.
build() {
  start_podman
  podman network create shop
  run_container podman app --network shop
}
