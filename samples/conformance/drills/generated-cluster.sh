# The machine of ClusterConformanceTest, which fills it with generated objects.
. /srv/cluster.sh

build() { cluster iptables; }

switch_to() {
  stop kube-proxy
  $programs/kube-proxy --cleanup
  proxy "$1"
}

# slice NAMESPACE SERVICE ADDRESS CONDITIONS: prints the endpoints of a Service that has no selector.
slice() {
  echo "---
{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, addressType: IPv4, ports: [{name: web, port: 80}],
  metadata: {namespace: $1, name: $2, labels: {kubernetes.io/service-name: $2, by: hand}},
  endpoints: [{addresses: [$3], hostname: p0, conditions: {$4}}]}"
}

clear_generated() {
  kubectl delete pods -A --force --wait=false -l 'k8s-app notin (app, db, kube-dns)'
  kubectl delete services -A --wait=false --field-selector "$(printf 'metadata.name!=%s,' db kube-dns)metadata.name!=kubernetes"
  kubectl delete endpointslices -A --wait=false -l by=hand
}

versions() { kubectl get endpoints,endpointslices -A -o 'jsonpath={..resourceVersion}' 2>/dev/null; }

is_steady() {
  local before
  before=$(versions)
  sleep 1.2
  [ "$before" = "$(versions)" ]
}

# settle ADDRESS: waits until the controllers, kube-proxy and CoreDNS have all seen a last Service at this address.
settle() {
  wait_for is_steady
  service kube-system last "clusterIP: $1, selector: {k8s-app: kube-dns}, ports: [{port: 53, protocol: UDP}]" | apply
  wait_for serves "$1" last.kube-system.svc.cluster.local
  wait_for serves 10.244.1.129 last.kube-system.svc.cluster.local
  wait_for is_steady
}

# Runs each line of standard input at once, and prints what each printed, in order and before a form feed.
all_at_once() {
  local line jobs=()
  while read -r line; do
    eval "$line" >/mnt/lookup.${#jobs[@]} 2>&1 &
    jobs+=($!)
  done
  wait "${jobs[@]}" || true
  for at in "${!jobs[@]}"; do
    cat "/mnt/lookup.$at"
    printf '\f'
  done
}

listed() {
  for kind; do
    echo "\$ kubectl get $kind -A -o yaml"
    kubectl get "$kind" -A -o yaml
  done
}
