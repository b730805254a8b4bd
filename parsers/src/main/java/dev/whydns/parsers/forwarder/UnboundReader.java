package dev.whydns.parsers.forwarder;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Streams;
import dev.whydns.forwarder.AddressGroup;
import dev.whydns.forwarder.AddressList;
import dev.whydns.forwarder.AnswerFilter;
import dev.whydns.forwarder.ForwardZone;
import dev.whydns.forwarder.Forwarder;
import dev.whydns.forwarder.HeldNames;
import dev.whydns.forwarder.LocalZone;
import dev.whydns.forwarder.NameGroup;
import dev.whydns.forwarder.ReverseZones;
import dev.whydns.forwarder.ServerConf.Statement;
import dev.whydns.forwarder.Software;
import dev.whydns.forwarder.Unmodelled;
import dev.whydns.forwarder.UsualAddresses;
import dev.whydns.net.Cidr;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.template.Placeholders;
import dev.whydns.text.Numbers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Derives what the settings of unbound do. */
final class UnboundReader {

  private static final Set<String> ZONE_CLAUSES = Set.of("forward-zone", "stub-zone", "auth-zone");
  private static final Set<String> OTHER_CLAUSES =
      Set.of(
          "remote-control",
          "dnstap",
          "cachedb",
          "python",
          "dynlib",
          "view",
          "rpz",
          "dnscrypt",
          "ipset");
  private static final Set<String> ACTIONS =
      Set.of(
          "allow",
          "allow_snoop",
          "allow_setrd",
          "deny",
          "refuse",
          "deny_non_local",
          "refuse_non_local");

  /** Settings that are modelled, or that cannot change whether and to what a name resolves. */
  private static final Pattern UNDERSTOOD =
      Pattern.compile(
          String.join(
              "|",
              "interface|ip-address|interface-automatic|port|do-(?:ip4|ip6|udp|tcp|daemonize)",
              "access-control|local-(?:zone|data|data-ptr)|private-(?:address|domain)",
              "do-not-query-(?:localhost|address)|module-config|domain-insecure|unblock-lan-zones",
              "insecure-lan-zones|(?:auto-)?trust-anchor(?:-file|-signaling)?|trusted-keys-file",
              "(?:tcp|tls|ssl)-[\\w-]+|(?:log|val|harden|hide|so|ip|num|outgoing|incoming)-[\\w-]+",
              "(?:infra|msg|rrset|key|neg|cache|serve|statistics|edns|http|https|quic)-[\\w-]+",
              "(?:prefer|qname|ratelimit|fast|max|pad|shm|stream|wait|ede|iter|use)-[\\w-]+",
              "verbosity|username|chroot|directory|logfile|pidfile|identity|version|nsid|ede",
              "root-(?:hints|key-sentinel)|prefetch(?:-key)?|minimal-responses|aggressive-nsec",
              "extended-statistics|unwanted-reply-threshold|jostle-timeout|delay-close|deny-any",
              "target-fetch-policy|ratelimit|udp-connect|caps-(?:exempt|whitelist)|ignore-cd-flag",
              "(?:add|del)-holddown|keep-missing|permit-small-holddown|ipsecmod-[\\w-]+",
              "discard-timeout|outbound-msg-retry|unknown-server-time-limit|answer-cookie",
              "disable-dnssec-lame-check|zonemd-permissive-mode|define-tag|[\\w-]*client-subnet[\\w-]*"));

  private final IncludedFiles files;
  private final ListMultimap<String, Statement> server = ArrayListMultimap.create();
  private final List<List<Statement>> zoneClauses = new ArrayList<>();
  private final List<Unmodelled> unmodelled = new ArrayList<>();

  private UnboundReader(IncludedFiles files) {
    this.files = files;
    String clause = "server";
    for (Statement statement : files.statements()) {
      String keyword = statement.keyword();
      if (keyword.equals("server") || OTHER_CLAUSES.contains(keyword)) {
        clause = keyword;
      } else if (ZONE_CLAUSES.contains(keyword)) {
        clause = keyword;
        zoneClauses.add(Lists.newArrayList(statement));
      } else if (ZONE_CLAUSES.contains(clause)) {
        zoneClauses.get(zoneClauses.size() - 1).add(statement);
      } else if (clause.equals("server")) {
        server.put(keyword, statement);
        requireThat(UNDERSTOOD.matcher(keyword).matches(), statement);
      }
    }
  }

  static Forwarder read(IncludedFiles files) {
    return new UnboundReader(files).read();
  }

  private Forwarder read() {
    for (String transport : List.of("do-udp", "do-tcp")) {
      last(transport).ifPresent(setting -> requireThat(isOn(transport, true), setting));
    }
    last("module-config")
        .ifPresent(
            modules ->
                requireThat(
                    modules
                        .word(1)
                        .matches("(?:(?:ipsecmod|subnetcache|validator|cachedb) +)*iterator *"),
                    modules));
    UnboundZones local = new UnboundZones(server, files.span(), unmodelled);
    List<LocalZone> localZones = local.zones(isOn("unblock-lan-zones", false));
    List<Forwarder.Socket> sockets = sockets();
    List<Forwarder.Gate> gates = gates();
    List<ForwardZone> forwardZones = forwardZones();
    return new Forwarder(
        Software.UNBOUND,
        files.running(),
        files.span(),
        !server.keySet().stream().allMatch(keyword -> keyword.contains("trust-anchor"))
            || !zoneClauses.isEmpty(),
        files.unseen(),
        unmodelled,
        sockets,
        gates,
        HeldNames.of(local.records()),
        localZones,
        Optional.empty(),
        forwardZones,
        upstreams(),
        last("private-address").map(this::rebindProtection).stream().toList(),
        validation());
  }

  private List<Forwarder.Socket> sockets() {
    int port = last("port").flatMap(it -> port(it.word(1))).orElse(Endpoint.DNS_PORT);
    List<Forwarder.Socket> sockets = new ArrayList<>();
    if (isOn("interface-automatic", false)) {
      Span span = last("interface-automatic").orElseThrow().span();
      sockets.add(Forwarder.Socket.at(IpAddress.ANY, port, span));
      sockets.add(Forwarder.Socket.at(IpAddress.ANY_V6, port, span));
    } else {
      for (Statement named : Iterables.concat(server.get("interface"), server.get("ip-address"))) {
        sockets.add(socket(named, port));
      }
    }
    if (sockets.isEmpty()) {
      sockets.add(Forwarder.Socket.at(IpAddress.LOOPBACK, port, files.span()));
      sockets.add(Forwarder.Socket.at(IpAddress.LOOPBACK_V6, port, files.span()));
    }
    sockets.removeIf(
        socket ->
            socket
                .address()
                .filter(it -> !isOn(it.isV6() ? "do-ip6" : "do-ip4", true))
                .isPresent());
    return sockets;
  }

  /** Reads {@code address[@port]}, or the name of an interface in place of the address. */
  private static Forwarder.Socket socket(Statement setting, int usualPort) {
    String[] parts = setting.word(1).split("@", 2);
    int port = parts.length == 1 ? usualPort : port(parts[1]).orElse(usualPort);
    AddressGroup device =
        Placeholders.isIn(parts[0]) ? UsualAddresses.UNKNOWN : AddressGroup.ofDevice(parts[0]);
    return IpAddress.parseScoped(parts[0])
        .map(address -> Forwarder.Socket.at(address, port, setting.span()))
        .orElse(
            new Forwarder.Socket(Optional.empty(), port, AddressList.of(device, setting.span())));
  }

  /** The narrowest network decides. Each way of turning a client away becomes a gate. */
  private List<Forwarder.Gate> gates() {
    Span span = last("access-control").map(Statement::span).orElse(files.span());
    Map<Cidr, Located<String>> actions = new LinkedHashMap<>();
    actions.put(new Cidr(IpAddress.ANY, 0), new Located<>("refuse", span));
    actions.put(new Cidr(IpAddress.ANY_V6, 0), new Located<>("refuse", span));
    actions.put(new Cidr(IpAddress.LOOPBACK, 8), new Located<>("allow", span));
    actions.put(Cidr.of(IpAddress.LOOPBACK_V6), new Located<>("allow", span));
    for (Statement rule : server.get("access-control")) {
      Optional<Cidr> network = AddressGroup.network(rule.word(1));
      requireThat(network.isPresent() && ACTIONS.contains(rule.word(2)), rule);
      network.ifPresent(it -> actions.put(it, new Located<>(rule.word(2), rule.span())));
    }
    List<Forwarder.Gate> gates = new ArrayList<>();
    for (String barring : List.of("deny", "refuse", "deny_non_local", "refuse_non_local")) {
      List<AddressList.Entry> entries =
          actions.entrySet().stream()
              .sorted(Comparator.comparingInt(rule -> -rule.getKey().prefixLength()))
              .map(
                  rule ->
                      new AddressList.Entry(
                          AddressGroup.in(rule.getKey()),
                          !rule.getValue().value().equals(barring),
                          rule.getValue().span()))
              .toList();
      gates.add(
          new Forwarder.Gate(
              new AddressList(entries, span),
              barring.endsWith("local") ? Forwarder.Guards.OTHER_NAMES : Forwarder.Guards.ALL_NAMES,
              barring.startsWith("deny")));
    }
    return gates;
  }

  private List<ForwardZone> forwardZones() {
    Map<NameGroup, ForwardZone> zones = new LinkedHashMap<>();
    for (List<Statement> clause : zoneClauses) {
      Statement header = clause.get(0);
      Optional<Statement> name =
          clause.stream().filter(it -> it.keyword().equals("name")).findFirst();
      NameGroup names = name.map(it -> NameGroup.zone(it.word(1))).orElse(NameGroup.ALL);
      boolean rootCopy = header.keyword().equals("auth-zone") && names.equals(NameGroup.ALL);
      if (name.isPresent() && !header.keyword().equals("auth-zone")) {
        zones.putIfAbsent(names, forwardZone(names, name.get().span(), clause));
      } else if (!rootCopy) {
        unmodelled.add(Unmodelled.in(names, header.span()));
      }
    }
    zones.putIfAbsent(NameGroup.ALL, ForwardZone.recursion(NameGroup.ALL, files.span()));
    return List.copyOf(zones.values());
  }

  /** A stub zone's servers are asked as forwarders are, as long as they delegate nothing. */
  private ForwardZone forwardZone(NameGroup names, Span span, List<Statement> clause) {
    ListMultimap<String, Statement> settings =
        Multimaps.index(
            clause.subList(1, clause.size()),
            it -> it.keyword().replaceFirst("^(?:forward|stub)-", ""));
    Predicate<String> on =
        key ->
            isOn(key, false) || settings.get(key).stream().anyMatch(it -> it.word(1).equals("yes"));
    boolean tls = on.test("tls-upstream") || on.test("ssl-upstream");
    List<Located<Endpoint>> servers = new ArrayList<>();
    settings.forEach(
        (key, setting) -> {
          Optional<Endpoint> server =
              key.equals("addr") ? endpoint(setting.word(1), tls) : Optional.empty();
          server.ifPresent(it -> servers.add(new Located<>(it, setting.span())));
          if (server.isEmpty() && !key.matches("name|first|prime|no-cache|\\w+-upstream")) {
            unmodelled.add(Unmodelled.in(names, setting.span()));
          }
        });
    Set<ForwardZone.Trait> traits = EnumSet.noneOf(ForwardZone.Trait.class);
    if (tls || on.test("tcp-upstream")) {
      traits.add(ForwardZone.Trait.OVER_TCP);
    }
    if (on.test("first") || servers.isEmpty()) {
      traits.add(ForwardZone.Trait.RECURSES);
    }
    return ForwardZone.of(names, servers, traits, span);
  }

  /** Reads {@code address[@port][#name]}. A name for the certificate implies the port of TLS. */
  private static Optional<Endpoint> endpoint(String text, boolean tls) {
    String[] parts = text.split("#", 2)[0].split("@", 2);
    int usual = tls && text.contains("#") ? Endpoint.TLS_PORT : Endpoint.DNS_PORT;
    Optional<Integer> port = parts.length == 1 ? Optional.of(usual) : port(parts[1]);
    return IpAddress.parseScoped(parts[0])
        .flatMap(address -> port.map(number -> new Endpoint(address, number)));
  }

  private AddressList upstreams() {
    List<AddressList.Entry> entries = new ArrayList<>();
    BiConsumer<AddressGroup, String> bar =
        (addresses, keyword) ->
            entries.add(
                new AddressList.Entry(
                    addresses, false, last(keyword).map(Statement::span).orElse(files.span())));
    if (isOn("do-not-query-localhost", true)) {
      bar.accept(UsualAddresses.LOOPBACK, "do-not-query-localhost");
    }
    if (!isOn("do-ip4", true)) {
      bar.accept(AddressGroup.in("0.0.0.0/0"), "do-ip4");
    }
    if (!isOn("do-ip6", true)) {
      bar.accept(AddressGroup.in("::/0"), "do-ip6");
    }
    for (Statement barred : server.get("do-not-query-address")) {
      entries.add(new AddressList.Entry(addressesOf(barred), false, barred.span()));
    }
    entries.add(new AddressList.Entry(UsualAddresses.ALL, true, files.span()));
    return new AddressList(entries, files.span());
  }

  private AnswerFilter rebindProtection(Statement setting) {
    List<AddressList.Entry> ranges =
        server.get("private-address").stream()
            .map(it -> new AddressList.Entry(addressesOf(it), true, it.span()))
            .toList();
    return new AnswerFilter(
        new AddressList(ranges, setting.span()),
        domains("private-domain"),
        AnswerFilter.Effect.RECORD_DROPPED,
        setting.span());
  }

  private Optional<Forwarder.Validation> validation() {
    if (isOn("val-permissive-mode", false)
        || last("module-config").filter(it -> !it.word(1).contains("validator")).isPresent()) {
      return Optional.empty();
    }
    List<DomainName> exempt = new ArrayList<>(domains("domain-insecure"));
    if (isOn("insecure-lan-zones", false)) {
      exempt.addAll(ReverseZones.LOCALLY_SERVED);
    }
    // A zone with an anchor of its own does not hang from the root.
    for (Statement anchor : server.get("trust-anchor")) {
      DomainName zone = DomainName.of(anchor.word(1).split("\\s", 2)[0]);
      if (!zone.isRoot()) {
        exempt.add(zone);
      }
    }
    return Stream.of("auto-trust-anchor-file", "trust-anchor-file", "trust-anchor")
        .flatMap(keyword -> server.get(keyword).stream())
        .filter(anchor -> anchor.word(1).startsWith(". ") || anchor.word(1).contains("root"))
        .findFirst()
        .map(anchor -> new Forwarder.Validation(NameGroup.zones(exempt), anchor.span()));
  }

  private List<DomainName> domains(String keyword) {
    return server.get(keyword).stream().map(setting -> DomainName.of(setting.word(1))).toList();
  }

  private static AddressGroup addressesOf(Statement setting) {
    return AddressGroup.network(setting.word(1))
        .map(AddressGroup::in)
        .orElse(UsualAddresses.UNKNOWN);
  }

  private static Optional<Integer> port(String text) {
    return Numbers.decimal(text, Endpoint.MAX_PORT);
  }

  private Optional<Statement> last(String keyword) {
    return Streams.findLast(server.get(keyword).stream());
  }

  private boolean isOn(String keyword, boolean byDefault) {
    return last(keyword).map(setting -> setting.word(1).equals("yes")).orElse(byDefault);
  }

  private void requireThat(boolean modelled, Statement setting) {
    if (!modelled) {
      unmodelled.add(Unmodelled.everything(setting.span()));
    }
  }
}
