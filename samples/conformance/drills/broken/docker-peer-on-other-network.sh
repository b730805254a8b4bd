# The database was started on a network that the application is not on.
cause=container-on-other-network
blames=(front '"app"')
name=db

build() {
  start_docker
  docker network create front
  docker network create back
  run_container docker db --network back
  run_container docker app --network front
}
