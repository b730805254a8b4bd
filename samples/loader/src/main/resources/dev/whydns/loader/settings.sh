# No pattern finds every secret. So a value is printed only if its setting is listed here, as one that whydns reads.

# Prints the output of the command "$@", which is in $output.
settings_of() {
  case "$*" in
    'cat '*/ifcfg-*) options 'DEVICE|NAME|TYPE|BOOTPROTO|ONBOOT|PEERDNS|NM_CONTROLLED|DNS[0-9]*|DOMAIN|SEARCH|RES_OPTIONS' ;;
    'cat '*.network) unit 'Name|Type|Kind|Unmanaged|DHCP|Address|Gateway|DNS[A-Za-z]*|Domains|Use(DNS|Domains)|LLMNR|MulticastDNS' ;;
    'cat '*/systemd/resolved.conf* | 'cat '*.dns-delegate) unit '[A-Za-z]*' ;;
    'cat '*resolv.conf) printf '%s\n' "$output" ;;
    'cat '*/dnsmasq.conf | 'cat '*/dnsmasq.d/*) options "$dnsmasq" ;;
    'cat '*/NetworkManager/*) unit 'dns|rc-manager|systemd-resolved|plugins|managed|unmanaged-devices|match-device|servers|searches|options|enable|.*[.]dns.*' ;;
    'cat /etc/unbound/'*) options "$unbound" ;;
    'cat /etc/bind/'* | 'cat /etc/named'*) named_conf ;;
    'cat /etc/nscd.conf') options 'enable-cache|(posi|nega)tive-time-to-live|check-files|persistent|shared' ;;
    'cat /etc/wireguard/'*) options 'Address|DNS|AllowedIPs|Table|FwMark|MTU' ;;
    'cat /etc/resolvconf.conf') options '[a-z_]*(servers|domains|conf|conf_options|local_only|interfaces|order)[a-z_]*' ;;
    'cat /etc/wsl.conf') options 'generateResolvConf|generateHosts|hostname|systemd' ;;
    'cat '*/daemon.json) json 'dns|dns-search|dns-opts|bip|fixed-cidr|base|size|mtu' ;;
    'cat /etc/cni/'*) json 'cniVersion|name|type|bridge|subnet|mtu' ;;
    'cat '*/Corefile) filter "$corefile"' { corefile($0, "") }' ;;
    'cat '*/kubelet/config.yaml) kubelet_config ;;
    'cat '*/kubelet | 'cat '*/kubeadm-flags.env) filter "$flags"' /^[A-Z_]+=/ { n = index($0, "="); line = substr($0, n + 1); gsub(/["\047]/, "", line)
      print substr($0, 1, n) "\"" flags(line, " ") "\"" }' ;;
    'pgrep -a dnsmasq') dnsmasq_flags ;;
    'pgrep -a '*) filter "$flags"' { id = $1; program = $2; $1 = $2 = ""; print id, program, flags($0, " ") }' ;;
    'grep resolver '*) filter '/^[ \t]*resolver[ \t]/ { sub(/;.*/, ";"); print }' ;;
    'tailscale status'*) filter '/^100[.]/ { print $1, $2 } /^(Tailscale is stopped|Logged out|failed to connect)/' ;;
    journalctl*) filter '!/ (query[[:]|reply |cached |forwarded |DHCP)|dnsmasq-dhcp| IN$/' ;;
    *' compose config') yaml "/(name|services/[^/]*(/($service)(/.*)?)?|networks/[^/]*(/(name|external|internal|driver|ipam/config/(subnet|gateway)))?)" ;;
    *' get pods '*jsonpath=*) filter "$flags"' $1 == "command:" || $1 == "args:" { key = $1; $1 = ""; gsub(/","|[]["]/, " ")
      kept = flags($0, "\",\""); $0 = "      " key " [" (kept == "" ? "" : "\"" kept "\"") "]" } 1' ;;
    *' get configmap '*) yaml "/(apiVersion|kind|items|items/(apiVersion|kind|metadata/name(space)?|data/($config_map)))" ;;
    'kubectl '*' -o yaml') yaml '/.*' '.*/(annotations|managedFields)(/.*)?' ;;
    *) printf '%s\n' "$output" ;;
  esac
}

dnsmasq='conf-(file|dir)|servers-file|resolv-file|addn-hosts|hostsdir|(rev-)?server|local(-service|-ttl)?|address|domain'
dnsmasq="$dnsmasq|listen-address|(except-|no-dhcp-)?interface|port|user|group|dhcp-range|enable-dbus|trust-anchor"
dnsmasq="$dnsmasq|cname|(host|ptr)-record|(srv|mx)-host|interface-name|synth-domain|auth-(zone|server)|alias|filter-rr"
dnsmasq="$dnsmasq|rebind-domain-ok|bogus-nxdomain|ignore-address|dnssec-check-unsigned|cache-size|edns-packet-max"
unbound='include(-toplevel)?|interface(-[a-z]*)?|port|access-control(-[a-z]*)?|do-[a-z0-9-]*|local-(zone|data|data-ptr)'
unbound="$unbound|name|(forward|stub)-[a-z-]*|private-(address|domain)|domain-insecure|module-config|val-permissive-mode"
unbound="$unbound|(auto-)?trust-anchor(-file)?|(tls|ssl|tcp)-upstream|tls-(cert-bundle|system-cert|port)|ip-(freebind|transparent)"
unbound="$unbound|unblock-lan-zones|insecure-lan-zones|harden-[a-z-]*|outgoing-interface|so-reuseport|verbosity|chroot|directory"
service='image|container_name|hostname|domainname|networks|network_mode|links|external_links|dns|dns_search|dns_opt'
service="$service|extra_hosts|ports|expose|profiles|depends_on|build/context"
config_map='[^/]*(Corefile|[.]server|[.]override|[.]db|[Hh]osts)|(config[.]conf|kubelet|ClusterConfiguration)/'
config_map="$config_map(apiVersion|kind|mode|clusterCIDR|(ip|nf)tables/masqueradeAll|networking/.*|clusterDNS|clusterDomain|resolvConf)"

filter() { printf '%s\n' "$output" | awk "$@"; }

# Lines of KEY=VALUE or KEY: VALUE. Any other key stays too, as a misspelt one can be the fault.
lines() {
  filter -v keys="^($1)\$" -v remark="$2" '
    continued { continued = /\\$/; if (shown) print; next }
    /^[ \t]*[#;] *whydns/ || /^[ \t]*\[[A-Za-z0-9.*_-]*\][ \t\r]*$/ { print; next }
    !match($0, /^[ \t]*(export )?[A-Za-z][A-Za-z0-9._-]*/) { next }
    { lead = substr($0, 1, RLENGTH); rest = substr($0, RLENGTH + 1); key = lead; sub(/.*[ \t]/, "", key)
      if (remark != "") sub(remark, "", rest)
      continued = rest ~ /\\$/; shown = key ~ keys || (key ~ /^[a-z0-9-]*A*$/ && rest ~ /^[=:]?[ \t]*(yes|no)?[ \t\r]*$/) }
    shown { print lead rest; next }
    key == "txt-record" && sub(/,.*/, ",REDACTED", rest) { print lead rest; next }
    match(rest, /^[ \t]*[=:][ \t]*/) { print lead substr(rest, 1, RLENGTH) "REDACTED" }'
}
options() { lines "$1" '[ \t]+#.*'; }
unit() { lines "$1" ''; }

json() {
  filter -v keys="^\"($1)\"\$" '{
    line = ""
    while (match($0, /"([^"\\]|\\.)*"?|[^][{}:, \t\r"]+/)) {
      line = line substr($0, 1, RSTART - 1); word = substr($0, RSTART, RLENGTH); $0 = substr($0, RSTART + RLENGTH)
      if ($0 ~ /^[ \t]*:/ && word ~ /^"/) key = word
      else if (key !~ keys && word !~ /^(true|false|null)$/) word = "\"REDACTED\""
      line = line word
    }
    print line $0 }'
}

# BIND's secrets are quoted. A quoted word stays if it names a zone, a file, a list or a key.
named_conf() {
  filter '{
    line = ""
    while ($0 != "") {
      if (closer != "") { at = index($0, closer); $0 = at ? substr($0, at + length(closer)) : ""; if (at) closer = ""; continue }
      if (/^(#|\/\/)/) break
      if (/^\/\*/) { closer = "*/"; $0 = substr($0, 3); continue }
      match($0, /^("[^"]*"?|[^"#\/{}; \t]+|.)/); word = substr($0, 1, RLENGTH); $0 = substr($0, RLENGTH + 1)
      if (word ~ /^"[^"]*$/) closer = "\""
      if (word ~ /^[ \t\r]$/) { line = line word; continue }
      hidden = word ~ /^"/ ? closer != "" || last !~ /^([{;!]|zone|view|in-view|acl|key|include|file|directory|tls)$/ : last == "secret"
      if (word ~ /^[{};]$/ || last != "secret") last = word
      line = line (hidden && word != ";" ? "\"REDACTED\"" : word)
    }
    if (line ~ /[^ \t\r]/) print line }'
}

# Plugins that take credentials keep their first line, and those from outside CoreDNS their name.
corefile='function corefile(line, margin,    word, count) {
  sub(/(^|[ \t])#.*/, "", line)
  if (!(count = split(line, word))) return
  if (depth == 1) plugin = word[1]
  if (depth == 0 || word[1] == "}" || plugin ~ /^(acl|any|auto|autopath|bind|bufsize|cache|cancel|chaos|debug|dns64|dnssec|errors|file|forward|grpc|header|health|hosts|import|k8s_external|kubernetes|loadbalance|local|log|loop|metadata|minimal|multisocket|nsid|pprof|prometheus|proxy|ready|reload|rewrite|root|secondary|template|timeouts|tls|transfer|view|whoami)$/ ||
      (depth == 1 && plugin ~ /^(azure|clouddns|etcd|route53|tsig)$/)) print margin line
  else if (depth == 1 || word[count] == "{") print margin substr(line, 1, index(line, word[1]) - 1) word[1] (word[count] == "{" ? " {" : "")
  depth += (word[count] == "{") - (word[1] == "}") }'

# Prints the lines whose path, such as /services/web/dns, matches $1 and not $2, and the keys above them.
yaml() {
  filter -v wanted="^($1)\$" -v unwanted="^(${2-})\$" "$corefile"'
    function put(line,    i) { for (i = 1; i < top; i++) { if (held[i] != "") print held[i]; held[i] = "" } held[top] = ""; print line }
    function text(line) { if (path ~ /(Corefile|[.]server|[.]override)$/) corefile(line, margin); else print margin line }
    function unfold(    count, part, i) {
      if (quoted !~ /[^\\]"$/) return
      gsub(/^ |"$|\\r/, "", quoted); gsub(/\\[t ]/, " ", quoted); gsub(/\\"/, "\"", quoted)
      count = split(quoted, part, /\\n/); quoted = ""
      for (i = 1; i <= count; i++) { gsub(/\\\\/, "\\", part[i]); text(part[i]) } }
    quoted != "" { sub(/^ */, " "); quoted = quoted $0; unfold(); next }
    /^ *(#|$)/ { next }
    { match($0, /^ */); indent = RLENGTH }
    block && indent > at[top] { text($0); next }
    { block = 0; match($0, /^ *(- )*/); key = substr($0, RLENGTH + 1)
      is_key = key ~ /^[^ ]+:( |\r|$)/; indent = is_key ? RLENGTH : indent + (RLENGTH > indent)
      while (top && at[top] >= indent) top--
      path = paths[top]; value = key; sub(/^[^ ]* */, "", value); sub(/:( .*|\r)?$/, "", key); gsub(/\//, "_", key)
      if (is_key) path = path "/" key
      top++; at[top] = indent; paths[top] = path; held[top] = $0 }
    path !~ wanted || path ~ unwanted { next }
    path ~ /^\/items\/data\/[^\/]*$/ && value ~ /^["|]/ { depth = path ~ /override$/; margin = ""; block = value ~ /^[|]/
      if (!block) { margin = "      "; put("    " key ": |"); quoted = " " substr(value, 2); unfold(); next } }
    { put($0) }'
}

kubelet_config() {
  case $output in
    '{'*) json 'apiVersion|kind|clusterDNS|clusterDomain|resolvConf' ;;
    *) yaml '/(apiVersion|kind|featureGates/.*|[Cc]luster[-_]?[Dd][^/]*|[Rr]esolv[^/]*)' ;;
  esac
}

# Returns those words of a command line that are flags about DNS or addresses, their values, or the program.
flags='function flags(line, between,    count, word, i, kept, wanted, awaited) {
  count = split(line, word)
  for (i = 1; i <= count; i++) {
    wanted = word[i] ~ /^(--kubelet-arg=)?-*(cluster[-_](dns|domain|cidr)|resolv[-_]conf|service-(cidr|cluster-ip-range)|proxy-mode|masquerade-all|ip-masq|bip|dns(-search|-opt|[.]port)?|config|conf|feature-gates|localip|upstreamsvc|c)(=|$)/ && word[i] ~ /^-|=/
    if (wanted || (awaited && word[i] !~ /^-/) || word[i] == "--kubelet-arg" ||
        word[i] ~ /^(\/[a-z\/]*)?(k3s|server|agent|kube-[a-z-]*|kubelet|hyperkube|proxy|flanneld|coredns|node-cache)$/) {
      if (word[i] ~ /^[^-].*=/ && word[i - 1] != "--kubelet-arg" && word[i - 1] != "--feature-gates") wanted = 0
      else kept = kept (kept == "" ? "" : between) word[i]
    }
    awaited = wanted && word[i] !~ /=/ && (word[i] != "-c" || word[i + 1] ~ /^\/etc\/[^ ]*[.]conf$/)
  }
  return kept }'

dnsmasq_flags() {
  filter -v keys="^--($dnsmasq)(=|\$)" '{
    line = $1 " " $2
    for (i = 3; i <= NF; i++) {
      word = $i; wanted = word ~ keys || word ~ /^-[dkqbfEeLnNKyZ59zRhDo1]*([aiIpSArC7Hugsxc].*)?$/
      if (!wanted && !(awaited && word !~ /^-/) && word !~ /^--[A-Za-z0-9-]*$/)
        word = match(word, /^--[a-z0-9-]*=|^-[A-Za-z0-9]/) ? substr(word, 1, RLENGTH) (length(word) > RLENGTH ? "REDACTED" : "") : "REDACTED"
      awaited = wanted && $i ~ /^--[^=]*$|^-[dkqbfEeLnNKyZ59zRhDo1]*[aiIpSArC7Hugsxc]$/
      line = line " " word
    }
    print line }'
}
