# Plants secrets, which all hold "hunter", beside settings that whydns reads, which hold 10.9.1 to 10.9.12.
cd /etc
mkdir -p sysconfig/network-scripts docker dnsmasq.d systemd/network coredns cni/net.d unbound bind wireguard default

cat >sysconfig/network-scripts/ifcfg-wifi <<'END'
# the password was hunter
DEVICE=wifi
DNS1=10.9.1.1 # hunter
KEY2=s:hunter
IEEE_8021X_PASSWORD="two words
and a hunter"
END
cat >docker/daemon.json <<'END'
{"proxies": {"https-proxy": "http://me:a@hunter@proxy.test"}, "dns": [
  "10.9.2.1"], "log-opts": {"any-name": "a\"hunter", "list": ["dns", "hunter"]}}
END
printf 'server=10.9.3.1\ndhcp-option=66,hunter\numbrella=orgid:hunter\nno-resolv\nport=5353\n' >dnsmasq.d/site.conf
printf '[Match]\nName=wwan0\n[Network]\nDNS=10.9.4.1\n[MobileNetwork]\nPIN = a \\\nDNS=hunter\n' >systemd/network/wwan.network
cat >coredns/Corefile <<'END'
.:1053 {
  etcd {
    credentials root hunter
  }
  forward . 10.9.5.1 # hunter
}
END
echo '{"cniVersion": "1.0.0", "type": "bridge", "auth": "hunter", "ipam": {"type": "host-local", "subnet": "10.9.6.0/24"}}' >cni/net.d/10.conf
printf 'server:\n  port: 5335\n  cookie-secret: "hunter"\nforward-zone:\n  name: "."\n  forward-addr: 10.9.7.1\n' >unbound/unbound.conf
cat >bind/named.conf <<'END'
/* hunter
   hunter */
key "update" { algorithm hmac-sha256; secret
  "hunter//=="; };
key other { algorithm hmac-sha256; secret hunter; }; // hunter
options { listen-on port 5300 { any; }; forwarders { 10.9.8.1; }; };
END
printf '[Interface]\nPrivateKey = hunter=\n[Peer]\nPresharedKey=hunter\nAllowedIPs = 10.9.9.0/24\n' >wireguard/wg0.conf
echo 'KUBELET_EXTRA_ARGS="--any hunter --cluster-dns=10.9.10.1"' >default/kubelet

for program in k3s dnsmasq; do
  printf '#!/bin/sh\nsleep 600\n' >/run/$program
  chmod +x /run/$program
done
/run/k3s server -t hunter --cluster-cidr 10.9.11.0/24 '--token=two hunter' -thunter --vpn-auth=joinKey=hunter >/dev/null &
/run/dnsmasq -k -S 10.9.12.1 -O 66,hunter --dhcp-boot=hunter -Ohunter >/dev/null &
mkdir /run/procps
ln -s /usr/bin/pgrep /run/procps
until pgrep k3s && pgrep dnsmasq; do :; done >/dev/null
