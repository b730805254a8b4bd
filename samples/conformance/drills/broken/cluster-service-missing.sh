# The pod asks for a Service that was deployed to another namespace.
. /srv/cluster.sh
name=orders.prod.svc.cluster.local
cause=service-not-found
blames=orders.prod

build() {
  cluster nftables
  service default orders 'ports: [{port: 80}]' | apply
}

mend() { service prod orders 'ports: [{port: 80}]' | apply; }
