package dev.whydns.conformance.forwarder;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;

/**
 * A real server, and a template of its configuration. A line that starts with {@code ?} is there
 * half of the time and one with {@code ??} seldom; {@code <a|b>} is one of its choices. The lines
 * that start with {@code !} are all there or all missing. Every address is one of the sandbox's.
 */
enum Dialect {
  DNSMASQ(
      "/etc/dnsmasq.conf",
      "dnsmasq -k",
      """
      user=root
      group=root
      no-resolv
      cache-size=<150|1000>
      max-cache-ttl=1
      no-negcache
      server=198.18.0.1#5300
      ?<bind-interfaces|bind-dynamic>
      ??listen-address=<127.0.0.1|10.9.0.1|127.0.0.1,10.8.0.1|::1,127.0.0.1>
      ??interface=<eth0|eth*|eth1>
      ??except-interface=<lo|eth1>
      ??local-service
      server=/<corp.lan|*corp.lan|*.corp.lan|.corp.lan|corp.example.org/corp.test>/198.18.0.2#5300
      ?server=/<corp.example.org|lan|test|>/198.18.0.2#5300
      ??server=/<db.corp.lan|www.corp.example.org>/#
      ?local=/<lan|home.lan|corp.test|ads.example.org|corp.lan>/
      ?address=/<ads.example.org|home.lan|corp.test|example.org>/<10.7.7.7|#||2001:db8::7>
      ??address=/<ads.example.org|lan>/<10.7.7.8|2001:db8::8|#>
      ?rev-server=<10.1.0.0/16|10.0.0.0/15|10.1.1.0/24>,198.18.0.2#5300
      ?bogus-priv
      ?domain-needed
      ?domain=<home.lan|home.lan,10.5.0.0/16,local|example.org>
      ?expand-hosts
      ??no-hosts
      ?addn-hosts=/etc/hosts.more
      ?host-record=<nas.home.lan|www.example.org|nas.home.lan,box>,10.5.5.7<|,2001:db8::5>
      ??cname=alias.home.lan,<nas.home.lan|nas>
      ??txt-record=<nas.home.lan|nope.example.org>,text
      ??mx-host=<home.lan|example.org>,nas.home.lan
      ?stop-dns-rebind
      ??rebind-localhost-ok
      ?rebind-domain-ok=<corp.lan|/corp.example.org/corp.test/>
      ??<filter-A|filter-AAAA>
      ??bogus-nxdomain=<198.19.0.1|10.1.0.0/16>
      !dnssec
      !trust-anchor=.,TAG,13,2,DIGEST
      """),
  UNBOUND(
      "/etc/unbound/unbound.conf",
      "unbound -d -p",
      """
      server:
        username: ""
        chroot: ""
        root-hints: "/etc/root.hints"
        cache-max-ttl: 0
        aggressive-nsec: no
        harden-below-nxdomain: no
        <interface: 0.0.0.0|interface-automatic: yes|interface: 0.0.0.0 interface: ::0|interface: eth0 interface: 127.0.0.1|interface: 10.8.0.1@53 interface: lo|verbosity: 0>
        ?access-control: 10.0.0.0/8 <allow|allow|allow_snoop|refuse_non_local>
        ?access-control: 10.9.0.0/24 <allow|allow|refuse|deny|deny_non_local>
        ??access-control: <127.0.0.0/8|127.0.0.1|::1|0.0.0.0/0> <allow|refuse|refuse_non_local>
        ?do-not-query-localhost: no
        ??do-not-query-address: 198.18.0.2
        ??unblock-lan-zones: yes
        ?local-zone: "<test.|corp.test>" <nodefault|transparent>
        ?local-zone: "<10.in-addr.arpa|1.10.in-addr.arpa>." <nodefault|transparent>
        ?local-zone: "home.lan." <static|transparent|typetransparent|refuse|deny|inform|always_nxdomain>
        ?local-zone: "ads.example.org" <redirect|static|always_null|always_refuse|always_nxdomain|always_transparent|always_nodata>
        ?local-data: "ads.example.org. IN A 10.7.7.7"
        ?local-data: "nas.home.lan. <|300 |300 IN >A 10.5.5.7"
        ??local-data: '<www.example.org|db.corp.test>. TXT "text"'
        ??local-data: "alias.home.lan. CNAME nas.home.lan."
        ?local-data-ptr: "10.5.5.7 nas.home.lan"
        ?private-address: 10.0.0.0/8
        ??private-address: 2001:db8::/32
        ?private-domain: "<corp.lan|example.org>"
        !trust-anchor: ". DS TAG 13 2 DIGEST"
        ?domain-insecure: "<corp.lan|lan|test>"
        domain-insecure: "arpa"
        ??<val-permissive-mode: yes|module-config: "iterator">
      forward-zone:
        name: "."
        forward-addr: 198.18.0.1@5300
      <forward-zone: name: corp.lan forward-addr:|stub-zone: name: "corp.lan." stub-addr:> <198.18.0.2|198.18.0.2|127.0.0.2>@5300
      ?forward-zone: name: "<corp.test|corp.example.org>" forward-addr: 198.18.0.2@5300
      ?forward-zone: name: "<10|1.10>.in-addr.arpa." forward-addr: 198.18.0.2@5300
      """),
  BIND(
      "/etc/bind/named.conf",
      "named -g -n 1 -c /etc/bind/named.conf",
      """
      controls { };
      acl "near" { <10.9.0.0/24; 127.0.0.1;|!10.9.0.1; 10/8; localhost;|localnets;|!{ 10.8.0.0/16; }; any;> };
      !trust-anchors { . static-ds TAG 13 2 "DIGEST"; };
      options {
        directory "/etc/bind";
        pid-file none;
        max-cache-ttl 0; max-ncache-ttl 0; servfail-ttl 0; synth-from-dnssec no;
        dnssec-validation VALIDATION;
        validate-except { "arpa"; <|"corp.lan";|"lan"; "test";> };
        ??listen-on <|port 53 >{ <127.0.0.1; 10.9.0.1;|near;|!10.8.0.1; any;> };
        ??listen-on-v6 { <none|::1|any>; };
        ??allow-query { <near;|any;|localhost;|near; ::1;> };
        ??allow-recursion { <near;|any;|127.0.0.0/8;> }; // clients
        ??allow-query-cache { <near;|any;|10.0.0.0/8; ::1;> };
        ??<blackhole { 10.8.0.1; };|recursion no;|recursion yes;>
        forwarders <port 5300 { 198.18.0.1; }|{ 198.18.0.1 port 5300; }>;
        ?forward only;
        ??<empty-zones-enable no|disable-empty-zone "10.in-addr.arpa">;
        ??deny-answer-addresses { 10.0.0.0/8; }<| except-from { "corp.lan"; }>;
      };
      zone "." { type hint; file "/etc/root.hints"; };
      zone "corp.lan" IN { type forward; forward only; forwarders { 198.18.0.2 port 5300; }; };
      ?zone "<corp.test|corp.example.org>" { type forward; <|forward only;> forwarders port 5300 { 198.18.0.2; }; };
      ?zone "<10|1.10>.in-addr.arpa" { type forward; <|forward only;> forwarders { 198.18.0.2 port 5300; }; };
      ?zone "home.lan" { type <master|primary>; file "home.zone"; };
      """);

  private static final Pattern CHOICE = Pattern.compile("<([^<>]*)>");

  final String path;
  final String command;
  private final String template;

  Dialect(String path, String command, String template) {
    this.path = path;
    this.command = command;
    this.template = template;
  }

  String generate(Random random, SignedRoot root) {
    boolean validates = random.nextInt(3) == 0;
    StringBuilder text = new StringBuilder();
    for (String written : template.lines().map(String::strip).toList()) {
      String line = CharMatcher.anyOf("?!").trimLeadingFrom(written);
      int odds = written.startsWith("??") ? 5 : written.startsWith("?") ? 2 : 1;
      if (written.startsWith("!") ? validates : random.nextInt(odds) == 0) {
        text.append(CHOICE.matcher(line).replaceAll(choice -> pick(choice.group(1), random)))
            .append('\n');
      }
    }
    return text.toString()
        .replace("VALIDATION", validates ? "yes" : "no")
        .replace("TAG", "" + root.keyTag())
        .replace("DIGEST", root.digest());
  }

  static String pick(String choices, Random random) {
    List<String> all = Splitter.on('|').splitToList(choices);
    return all.get(random.nextInt(all.size()));
  }
}
