# The application was started without --network, so it asks the host's nameserver for the database.
cause=container-on-other-network
blames=(NetworkMode '"app"')
name=db

build() {
  start_docker
  docker network create shop
  run_container docker db --network shop
  run_container docker app
}
