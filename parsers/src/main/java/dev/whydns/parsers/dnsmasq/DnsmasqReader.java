package dev.whydns.parsers.dnsmasq;

import com.google.common.base.Splitter;
import dev.whydns.dnsmasq.DnsmasqOption;
import dev.whydns.forwarder.AddressGroup;
import dev.whydns.forwarder.AddressList;
import dev.whydns.forwarder.AnswerFilter;
import dev.whydns.forwarder.Forwarder;
import dev.whydns.forwarder.HeldNames;
import dev.whydns.forwarder.NameGroup;
import dev.whydns.forwarder.ReverseZones;
import dev.whydns.forwarder.Software;
import dev.whydns.forwarder.Unmodelled;
import dev.whydns.forwarder.UsualAddresses;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.template.Placeholders;
import dev.whydns.text.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Derives what the options of one dnsmasq do. */
final class DnsmasqReader {
  private static final Set<String> PACKAGED =
      Set.of("user", "group", "conf-dir", "conf-file", "local-service", "trust-anchor");

  /** Options that are modelled, or that cannot change whether and to what a name resolves. */
  private static final Pattern UNDERSTOOD =
      Pattern.compile(
          String.join(
              "|",
              "port|interface|except-interface|listen-address|bind-(?:interfaces|dynamic)",
              "local-service|conf-(?:file|dir)|servers-file|resolv-file|no-resolv|enable-dbus",
              "server|local|rev-server|address|domain|domain-needed|bogus-priv|no-hosts",
              "addn-hosts|hostsdir|expand-hosts|host-record|cname|(?:txt|ptr|naptr|caa)-record",
              "(?:srv|mx)-host|interface-name|dynamic-host|synth-domain|auth-[\\w-]+|selfmx",
              "localmx|localise-queries|filterwin2k|filter-(?:A|AAAA|rr)|stop-dns-rebind",
              "rebind-(?:localhost|domain)-ok|bogus-nxdomain|ignore-address|dnssec|trust-anchor",
              "(?:dhcp|tftp|log|pxe|quiet|bootp|ra|script|leasefile|dnssec|connmark)-[\\w-]+",
              "(?:no-dhcp|enable-|cache-|add-|strip-|dump)[\\w-]+|[\\w-]+-ttl|user|group|pid-file",
              "keep-in-foreground|no-daemon|no-poll|no-negcache|no-ping|no-ident|no-round-robin",
              "strict-order|all-servers|clear-on-reload|dns-forward-max|edns-packet-max|ipset",
              "(?:query|min|max)-port|port-limit|proxy-dnssec|read-ethers|nftset|conntrack",
              "bridge-interface|shared-network|tag-if|mx-target|use-stale-cache|fast-dns-retry",
              "dns-loop-detect|max-tcp-connections|(?:no|do)-0x20-encode|umbrella"));

  private static final String PRIVATE =
      "10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 169.254.0.0/16 192.0.2.0/24 198.51.100.0/24"
          + " 203.0.113.0/24 255.255.255.255/32 fe80::/10 fec0::/10 fd00::/8 2001:db8::/32";
  private static final String THIS_HOST = "127.0.0.0/8 0.0.0.0/8 ::1/128 ::/128";

  /** The zones in which {@code bogus-priv} denies what has no record. */
  static final List<DomainName> PRIVATE_ZONES = ReverseZones.of(PRIVATE + " " + THIS_HOST);

  private final DnsmasqInstance options;
  private final List<Unmodelled> unmodelled = new ArrayList<>();

  private DnsmasqReader(DnsmasqInstance options) {
    this.options = options;
  }

  static Forwarder read(DnsmasqInstance options) {
    return new DnsmasqReader(options).read();
  }

  private Forwarder read() {
    for (String name : options.optionNames()) {
      if (!UNDERSTOOD.matcher(name).matches()) {
        unmodelled.add(Unmodelled.everything(options.all(name).get(0).span()));
      }
    }
    DnsmasqDomains domains = new DnsmasqDomains(options, unmodelled);
    HeldNames held = new DnsmasqRecords(options, unmodelled).read();
    List<AnswerFilter> filters = filters();
    return new Forwarder(
        Software.DNSMASQ,
        options.running(),
        options.span(),
        !PACKAGED.containsAll(options.optionNames()),
        options.unseen(),
        unmodelled,
        sockets(),
        gates(),
        held,
        domains.localZones(),
        options.option("domain-needed").map(DnsmasqOption::span),
        domains.forwardZones(),
        AddressList.of(UsualAddresses.ALL, options.span()),
        filters,
        // It does not validate a domain that has servers of its own.
        options.option("dnssec").map(on -> new Forwarder.Validation(domains.served(), on.span())));
  }

  private List<Forwarder.Socket> sockets() {
    int port =
        options
            .option("port")
            .map(option -> Numbers.leading(option.value().text()))
            .filter(number -> number <= Endpoint.MAX_PORT)
            .orElse(Endpoint.DNS_PORT);
    if (port == 0) {
      return List.of();
    }
    AddressList served = served();
    if (!options.has("bind-interfaces") && !options.has("bind-dynamic") && !isForThisHostOnly()) {
      return Stream.of(IpAddress.ANY, IpAddress.ANY_V6)
          .map(wildcard -> new Forwarder.Socket(Optional.of(wildcard), port, served))
          .toList();
    }
    List<Forwarder.Socket> sockets = new ArrayList<>();
    listenAddresses().forEach(it -> sockets.add(Forwarder.Socket.at(it.value(), port, it.span())));
    sockets.add(new Forwarder.Socket(Optional.empty(), port, served));
    return sockets;
  }

  private List<Located<IpAddress>> listenAddresses() {
    return options.values("listen-address").stream()
        .flatMap(word -> IpAddress.parse(word.text().strip()).map(word::holding).stream())
        .toList();
  }

  private AddressList served() {
    Optional<DnsmasqOption> limit =
        options.option("listen-address").or(() -> options.option("interface"));
    Span span = limit.map(DnsmasqOption::span).orElse(options.span());
    List<AddressList.Entry> entries = new ArrayList<>();
    for (Word word : options.values("listen-address")) {
      Optional<AddressGroup> address =
          AddressGroup.network(word.text().strip()).map(AddressGroup::in);
      entries.add(new AddressList.Entry(address.orElse(UsualAddresses.UNKNOWN), true, word.span()));
    }
    for (String option : List.of("except-interface", "interface")) {
      for (Word device : options.values(option)) {
        AddressGroup addresses =
            Placeholders.isIn(device.text())
                ? UsualAddresses.UNKNOWN
                : AddressGroup.ofDevice(device.text());
        entries.add(new AddressList.Entry(addresses, option.equals("interface"), device.span()));
      }
    }
    if (options.has("interface") || isForThisHostOnly()) {
      // Loopback comes with any interface, and so need not wait for their addresses to be known.
      boolean excepted = options.values("except-interface").stream().anyMatch(it -> it.is("lo"));
      entries.add(new AddressList.Entry(UsualAddresses.LOOPBACK, !excepted, span));
    } else if (limit.isEmpty()) {
      entries.add(new AddressList.Entry(UsualAddresses.ALL, true, span));
    }
    return new AddressList(entries, span);
  }

  private List<Forwarder.Gate> gates() {
    AddressGroup near = isForThisHostOnly() ? UsualAddresses.LOOPBACK : UsualAddresses.ATTACHED;
    return localService().stream()
        .map(
            option ->
                new Forwarder.Gate(
                    AddressList.of(near, option.span()), Forwarder.Guards.ALL_NAMES, true))
        .toList();
  }

  /** Any option that says where to serve turns {@code local-service} off. */
  private Optional<DnsmasqOption> localService() {
    boolean overruled =
        Stream.of("interface", "except-interface", "listen-address", "auth-server")
            .anyMatch(options::has);
    return overruled ? Optional.empty() : options.option("local-service");
  }

  private boolean isForThisHostOnly() {
    return localService().filter(option -> option.value().is("host")).isPresent();
  }

  private List<AnswerFilter> filters() {
    List<AnswerFilter> filters = new ArrayList<>();
    addByNetwork("ignore-address", AnswerFilter.Effect.IGNORED, filters);
    addByNetwork("bogus-nxdomain", AnswerFilter.Effect.NXDOMAIN, filters);
    options.option("stop-dns-rebind").map(this::rebindProtection).ifPresent(filters::add);
    options.all("filter-A").forEach(option -> filterType("A", option, filters));
    options.all("filter-AAAA").forEach(option -> filterType("AAAA", option, filters));
    for (DnsmasqOption option : options.all("filter-rr")) {
      option.values().forEach(type -> filterType(type.text(), option, filters));
    }
    options
        .option("filterwin2k")
        .map(option -> Unmodelled.everything(option.span()).forTypes("SOA", "SRV", "ANY"))
        .ifPresent(unmodelled::add);
    return filters;
  }

  private void addByNetwork(String name, AnswerFilter.Effect effect, List<AnswerFilter> filters) {
    for (DnsmasqOption option : options.all(name)) {
      AddressGroup addresses =
          AddressGroup.network(option.value().text())
              .map(AddressGroup::in)
              .orElse(UsualAddresses.UNKNOWN);
      filters.add(new AnswerFilter(addresses, List.of(), effect, option.span()));
    }
  }

  private void filterType(String type, DnsmasqOption option, List<AnswerFilter> filters) {
    RecordType filtered = new RecordType(type);
    if (!filtered.isAddress()) {
      unmodelled.add(Unmodelled.everything(option.span()).forTypes(type));
      return;
    }
    AddressGroup family = AddressGroup.in(filtered.equals(RecordType.A) ? "0.0.0.0/0" : "::/0");
    filters.add(
        new AnswerFilter(family, List.of(), AnswerFilter.Effect.RECORD_DROPPED, option.span()));
  }

  private AnswerFilter rebindProtection(DnsmasqOption option) {
    List<DomainName> exempt = new ArrayList<>();
    for (DnsmasqOption allowed : options.all("rebind-domain-ok")) {
      String domains = allowed.value().text();
      Splitter.on('/')
          .omitEmptyStrings()
          .split(domains)
          .forEach(it -> exempt.add(DomainName.of(it)));
      if (domains.contains("//")) {
        unmodelled.add(Unmodelled.in(NameGroup.DOTLESS, allowed.span()));
      }
    }
    String ranges = options.has("rebind-localhost-ok") ? PRIVATE : PRIVATE + " " + THIS_HOST;
    return new AnswerFilter(
        AddressGroup.in(ranges), exempt, AnswerFilter.Effect.EMPTIED, option.span());
  }
}
