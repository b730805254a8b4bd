# The database has stopped, and with it its name.
cause=container-not-found
blames=Exited
name=db

build() {
  start_docker
  docker network create shop
  run_container docker db --network shop
  run_container docker app --network shop
  docker stop db
}
