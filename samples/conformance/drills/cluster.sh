# A cluster of the real API server, endpoint controllers, kube-proxy and CoreDNS. No kubelet runs: a pod is an object
# whose status is stated, and a network namespace. The machine is the node web1, and web2 is behind the router.

name=db.prod
programs=/srv/programs/kubernetes/bin
secrets=/run/secrets/kubernetes.io/serviceaccount

# cluster PROXY_MODE: starts all of it, with the Service db in prod, and the pod app1, in which lookups are then made.
cluster() {
  control_plane
  container cni0 10.244.0 10.96.0.10
  printf '%s\n' 'search default.svc.cluster.local svc.cluster.local cluster.local' 'nameserver 10.96.0.10' \
    'options ndots:5 timeout:1 attempts:1' >/srv/app1.resolv.conf
  printf '# Kubernetes-managed hosts file.\n127.0.0.1\tlocalhost\n10.244.0.2\tapp1\n' >/srv/app1.hosts
  sysctl -qw net.bridge.bridge-nf-call-iptables=1
  iptables -t nat -A POSTROUTING -s 10.244.0.0/16 ! -d 10.244.0.0/16 -j MASQUERADE
  dns_networks
  wait_for kubectl get --raw /readyz
  cp /mnt/certs/apiserver.crt $secrets/ca.crt
  $programs/kube-controller-manager --kubeconfig ~/.kube/config --leader-elect=false --secure-port=0 \
    --kube-api-qps=500 --kube-api-burst=500 --controllers=endpoints-controller,endpointslice-controller \
    >/mnt/controllers.log 2>&1 &
  {
    node web1 192.168.10.20 10.244.0.0/24
    node web2 192.168.11.20 10.244.1.0/24
    base_objects
    pod default app1 app web1 10.244.0.2 ready
    pod prod db-0 db web2 10.244.1.2 ready
    dns_pod coredns-1 kube-dns web1 10.244.0.129 ready
  } | apply
  proxy "$1"
  coredns cluster.local
  wait_for inside dig +time=1 +tries=1 kubernetes.default.svc.cluster.local
}

control_plane() {
  ln -s $programs/kubectl /usr/bin
  mkdir -p ~/.kube $secrets
  printf drill >$secrets/token
  echo drill,admin,1,system:masters >/mnt/tokens
  openssl ecparam -genkey -name prime256v1 -noout -out /mnt/accounts.key
  cat >~/.kube/config <<END
current-context: drill
contexts: [{name: drill, context: {cluster: drill, user: admin}}]
clusters: [{name: drill, cluster: {server: 'https://192.168.10.20:6443', certificate-authority: /mnt/certs/apiserver.crt}}]
users: [{name: admin, user: {token: drill}}]
END
  $programs/etcd --data-dir /mnt/etcd >/mnt/etcd.log 2>&1 &
  $programs/kube-apiserver --etcd-servers=http://127.0.0.1:2379 --cert-dir=/mnt/certs --token-auth-file=/mnt/tokens \
    --advertise-address=192.168.10.20 --service-cluster-ip-range=10.96.0.0/12 --service-account-issuer=drill \
    --service-account-key-file=/mnt/accounts.key --service-account-signing-key-file=/mnt/accounts.key \
    --disable-admission-plugins=ServiceAccount >/mnt/apiserver.log 2>&1 &
}

# Each node has one namespace for all its DNS pods, which owns the upper half of the node's pod range.
dns_networks() {
  ip netns add web1
  ip link add veth9c2e up master cni0 type veth peer name eth0 netns web1
  ip netns add web2
  outside ip link add lan2 up type veth peer name eth0 netns web2
  dns_network web1 10.244.0.129/24 10.244.0.1 10.244.0.128/25
  dns_network web2 192.168.11.20/24 192.168.11.1 10.244.1.128/25
  outside ip addr add 192.168.11.1/24 dev lan2
  outside ip route add 10.244.0.0/24 via 192.168.10.20
  outside ip route add 10.244.1.0/24 via 192.168.11.20
  # This /proc holds the settings of the machine's own network.
  outside unshare --mount-proc sysctl -qw net.ipv4.ip_forward=1
}

dns_network() {
  nsenter --net="/run/netns/$1" ip -batch - <<END
link set lo up
link set eth0 up
addr add $2 dev eth0
route add default via $3
route add local $4 dev lo metric 1
END
}

# proxy MODE: starts kube-proxy anew. The zeros keep it from the settings that all network namespaces share.
proxy() {
  stop kube-proxy
  $programs/kube-proxy --kubeconfig ~/.kube/config --proxy-mode="$1" --cluster-cidr=10.244.0.0/16 \
    --conntrack-max-per-core=0 --conntrack-tcp-timeout-established=0 --conntrack-tcp-timeout-close-wait=0 \
    --oom-score-adj=0 --iptables-min-sync-period=0 >/mnt/proxy.log 2>&1 &
  echo $! >/run/kube-proxy.pid
}

# coredns DOMAIN: starts CoreDNS anew on both nodes, for this cluster domain.
coredns() {
  stop coredns
  printf '.:53 {\n    errors\n    kubernetes %s in-addr.arpa ip6.arpa {\n        pods insecure\n' "$1" >/mnt/Corefile
  printf '        fallthrough in-addr.arpa ip6.arpa\n    }\n    forward . 10.0.0.53\n}\n' >>/mnt/Corefile
  kubectl -n kube-system create configmap coredns --from-file /mnt/Corefile --dry-run=client -o yaml | apply
  for node in web1 web2; do
    KUBERNETES_SERVICE_HOST=192.168.10.20 KUBERNETES_SERVICE_PORT=6443 nsenter --net=/run/netns/$node \
      /srv/programs/coredns/bin/coredns -conf /mnt/Corefile >/mnt/coredns-$node.log 2>&1 &
    echo $! >>/run/coredns.pid
  done
  wait_for serves 10.244.0.129 "kubernetes.default.svc.$1"
  wait_for serves 10.244.1.129 "kubernetes.default.svc.$1"
}

stop() {
  [ ! -f "/run/$1.pid" ] || xargs kill -KILL <"/run/$1.pid"
  rm -f "/run/$1.pid"
}

# serves SERVER NAME: tells whether the pod gets an address from that server.
serves() { inside dig +short +time=1 +tries=1 "@$1" "$2" | grep -q '^[0-9]'; }

fails() { ! "$@"; }

# Creates or changes the objects of standard input, and then sets the status of its pods.
apply() {
  cat >/mnt/objects.yaml
  kubectl apply --server-side --force-conflicts --validate=false -f /mnt/objects.yaml
  grep '^{.*status:' /mnt/objects.yaml | sed 'i ---' >/mnt/statuses.yaml
  [ ! -s /mnt/statuses.yaml ] ||
    kubectl apply --server-side --force-conflicts --validate=false --subresource=status -f /mnt/statuses.yaml
}

# Prints an object on one line.
object() { printf -- '---\n{apiVersion: v1, %s}\n' "$(tr -d '\n' <<<"$*")"; }

node() {
  object "kind: Node, metadata: {name: $1}, spec: {podCIDR: $3},
    status: {addresses: [{type: InternalIP, address: $2}], conditions: [{type: Ready, status: 'True'}]}"
}

# pod NAMESPACE NAME APP NODE ADDRESS STATE [SPEC]: the state is ready, unready, pending or ended.
pod() {
  local status="phase: Running, podIP: $5" ready=false condition=False
  case $6 in
    ready) ready=true condition=True ;;
    pending) status='phase: Pending' ;;
    ended) status="phase: Succeeded, podIP: $5" ;;
  esac
  object "kind: Pod, metadata: {namespace: $1, name: $2, labels: {k8s-app: $3}},
    spec: {nodeName: $4, ${7-} ${containers:-containers: [{name: main, image: 'debian:12'\}]}},
    status: {$status, conditions: [{type: Ready, status: '$condition'}],
    containerStatuses: [{name: main, ready: $ready, restartCount: 0, state: {running: {}}, image: '', imageID: ''}]}"
}

# dns_pod NAME APP NODE ADDRESS STATE
dns_pod() {
  local containers="dnsPolicy: Default, volumes: [{name: config, configMap: {name: coredns}}],
    containers: [{name: main, image: 'registry.k8s.io/coredns/coredns:v1.8.4', args: [-conf, /etc/coredns/Corefile],
    ports: [{name: dns, containerPort: 53, protocol: UDP}, {name: dns-tcp, containerPort: 53}],
    volumeMounts: [{name: config, mountPath: /etc/coredns}]}]"
  pod kube-system "$@"
}

# service NAMESPACE NAME SPEC
service() { object "kind: Service, metadata: {namespace: $1, name: $2}, spec: {$3}"; }

# kube_dns APP [SPEC]: prints the DNS Service, which selects the pods of this app.
kube_dns() {
  service kube-system 'kube-dns, labels: {k8s-app: kube-dns}' "clusterIP: 10.96.0.10, selector: {k8s-app: $1}, ${2-}
    ports: [{name: dns, port: 53, protocol: UDP}, {name: dns-tcp, port: 53, protocol: TCP}]"
}

base_objects() {
  object 'kind: Namespace, metadata: {name: prod}'
  object 'kind: ConfigMap, metadata: {namespace: kube-system, name: kubelet-config},
    data: {kubelet: "kind: KubeletConfiguration\nclusterDNS:\n- 10.96.0.10\nclusterDomain: cluster.local\n"}'
  kube_dns kube-dns
  service prod db 'selector: {k8s-app: db}, ports: [{port: 5432}]'
}
