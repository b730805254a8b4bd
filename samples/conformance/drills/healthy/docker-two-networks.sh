# The application is on two networks, and finds the database by an alias. An old container has exited.
name=postgres

build() {
  start_docker
  docker network create front
  docker network create back
  run_container docker old --network back
  docker stop old
  run_container docker db --network back --network-alias postgres
  run_container docker app --network front
  docker network connect back app
}
