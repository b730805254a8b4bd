# The database has stopped, and aardvark-dns has forgotten it.
cause=container-not-found
blames=Exited
name=db

build() {
  start_podman
  podman network create shop
  run_container podman db --network shop
  run_container podman app --network shop
  podman stop db
}
