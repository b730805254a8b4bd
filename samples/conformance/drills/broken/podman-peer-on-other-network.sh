# aardvark-dns answers only for the networks that the asker is on.
cause=container-on-other-network
blames=(front '"app"')
name=db

build() {
  start_podman
  podman network create front
  podman network create back
  run_container podman db --network back
  run_container podman app --network front
}
