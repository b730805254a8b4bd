package dev.whydns.parsers.names;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import java.util.Map;
import java.util.Optional;

/**
 * The usual names of protocols, ports and ICMPv6 types. Others need the machine's own databases.
 */
public final class WellKnown {
  private static final Map<String, Integer> PROTOCOLS =
      table(
          """
          all=0 ip=0 icmp=1 igmp=2 ipencap=4 ipv4=4 tcp=6 udp=17 dccp=33 ipv6=41 ipv6-route=43
          ipv6-frag=44 gre=47 esp=50 ipv6-crypt=50 ah=51 ipv6-auth=51 icmpv6=58 ipv6-icmp=58
          ipv6-nonxt=59 ipv6-opts=60 eigrp=88 ospf=89 ipip=94 pim=103 ipcomp=108 comp=108 vrrp=112
          l2tp=115 sctp=132 mh=135 ipv6-mh=135 udplite=136
          """);
  private static final Map<String, Integer> PORTS =
      table(
          """
          ftp-data=20 ftp=21 ssh=22 telnet=23 smtp=25 whois=43 domain=53 bootps=67 bootpc=68 tftp=69
          http=80 www=80 kerberos=88 pop3=110 sunrpc=111 auth=113 nntp=119 ntp=123 netbios-ns=137
          netbios-dgm=138 netbios-ssn=139 imap=143 imap2=143 snmp=161 snmp-trap=162 bgp=179 ldap=389
          https=443 microsoft-ds=445 smtps=465 submissions=465 isakmp=500 syslog=514 dhcpv6-client=546
          dhcpv6-server=547 submission=587 ipp=631 ldaps=636 domain-s=853 rsync=873 imaps=993 pop3s=995
          socks=1080 openvpn=1194 nfs=2049 mysql=3306 sieve=4190 ipsec-nat-t=4500 sip=5060
          xmpp-client=5222 xmpp-server=5269 mdns=5353 postgresql=5432 http-alt=8080 git=9418
          """);

  /** As nft and as ip6tables spell them. */
  private static final Map<String, Integer> ICMPV6_TYPES =
      table(
          """
          destination-unreachable=1 packet-too-big=2 time-exceeded=3 ttl-exceeded=3
          parameter-problem=4 echo-request=128 ping=128 echo-reply=129 pong=129
          mld-listener-query=130 mld-listener-report=131 mld-listener-done=132
          mld-listener-reduction=132 nd-router-solicit=133 router-solicitation=133
          nd-router-advert=134 router-advertisement=134 nd-neighbor-solicit=135
          neighbour-solicitation=135 neighbor-solicitation=135 nd-neighbor-advert=136
          neighbour-advertisement=136 neighbor-advertisement=136 nd-redirect=137 redirect=137
          router-renumbering=138 ind-neighbor-solicit=141 ind-neighbor-advert=142
          mld2-listener-report=143
          """);

  private WellKnown() {}

  public static Optional<Integer> protocol(String name) {
    return Optional.ofNullable(PROTOCOLS.get(name));
  }

  public static Optional<Integer> port(String name) {
    return Optional.ofNullable(PORTS.get(name));
  }

  public static Optional<Integer> icmpv6Type(String name) {
    return Optional.ofNullable(ICMPV6_TYPES.get(name));
  }

  private static Map<String, Integer> table(String pairs) {
    Splitter words = Splitter.on(CharMatcher.whitespace()).omitEmptyStrings();
    return Map.copyOf(
        Maps.transformValues(words.withKeyValueSeparator('=').split(pairs), Integer::valueOf));
  }
}
