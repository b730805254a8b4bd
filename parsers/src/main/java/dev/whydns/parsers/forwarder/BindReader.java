package dev.whydns.parsers.forwarder;

import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.whydns.forwarder.AddressGroup;
import dev.whydns.forwarder.AddressList;
import dev.whydns.forwarder.AnswerFilter;
import dev.whydns.forwarder.ForwardZone;
import dev.whydns.forwarder.Forwarder;
import dev.whydns.forwarder.HeldNames;
import dev.whydns.forwarder.LocalZone;
import dev.whydns.forwarder.LocalZone.Response;
import dev.whydns.forwarder.NameGroup;
import dev.whydns.forwarder.ReverseZones;
import dev.whydns.forwarder.ServerConf.Statement;
import dev.whydns.forwarder.Software;
import dev.whydns.forwarder.Unmodelled;
import dev.whydns.forwarder.UsualAddresses;
import dev.whydns.machine.Release;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.parsers.zone.ZoneFileParser;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Program;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.source.Parsed;
import dev.whydns.source.Span;
import dev.whydns.source.Version;
import dev.whydns.text.Numbers;
import dev.whydns.zone.DnsRecord;
import dev.whydns.zone.ZoneFile;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Derives what the settings of BIND do. */
final class BindReader {
  private static final Pattern UNDERSTOOD_STATEMENTS =
      Pattern.compile(
          "options|acl|zone|logging|controls|key|key-store|statistics-channels|tls|http|masters|primaries"
              + "|remote-servers|parental-agents|dnssec-policy|trust-anchors|(?:managed|trusted)-keys");

  /** Options that are modelled, or that cannot change whether and to what a name resolves. */
  private static final Pattern UNDERSTOOD_OPTIONS =
      Pattern.compile(
          String.join(
              "|",
              "listen-on(?:-v6)?|allow-(?:query|query-cache|recursion)|blackhole|recursion|forward",
              "forwarders|deny-answer-addresses|validate-except|empty-[\\w-]+|disable-empty-zone",
              "dnssec-[\\w-]+|[\\w-]*directory|[\\w-]+-(?:key)?file|version|hostname|server-id",
              "auth-nxdomain|additional-from-\\w+|allow-(?:transfer|update|update-forwarding|notify|new-zones)",
              "(?:also-)?notify[\\w-]*|(?:max|min|tcp|transfer|transfers|check|minimal)-[\\w-]+",
              "(?:stale|tkey|sig|serial|fetches|query|session|resolver|request|provide)-[\\w-]+",
              "querylog|[\\w-]*statistics|recursive-clients|clients-per-query|edns-udp-size",
              "[\\w-]+-(?:ttl|interval|cookie)|prefetch|qname-minimization|rate-limit|rrset-order",
              "ixfr-from-differences|masterfile-\\w+|dnstap[\\w-]*|(?:use|avoid)-v[46]-udp-ports",
              "synth-from-dnssec|trust-anchor-telemetry|root-key-sentinel|files|sortlist"));

  private static final List<DomainName> EMPTY_ZONES =
      Stream.of(
              ReverseZones.LOCALLY_SERVED,
              ReverseZones.of("127.0.0.0/8 ::1/128"),
              List.of(DomainName.of("home.arpa"), DomainName.of("empty.as112.arpa")))
          .flatMap(List::stream)
          .toList();
  private static final Set<String> OFF = Set.of("no", "false", "0");
  private static final Version VALIDATES_BY_DEFAULT = Version.of("9.14");

  private final IncludedFiles files;
  private final ListMultimap<String, Statement> top;
  private final ListMultimap<String, Statement> options;
  private final MatchLists lists;
  private final Span span;
  private final List<Unmodelled> unmodelled = new ArrayList<>();
  private final List<LocalZone> localZones = new ArrayList<>();
  private final List<ForwardZone> forwardZones = new ArrayList<>();

  private BindReader(IncludedFiles files) {
    this.files = files;
    top = byKeyword(files.statements());
    options = byKeyword(top.get("options").stream().flatMap(it -> it.body().stream()).toList());
    lists = new MatchLists(top.get("acl"));
    span = top.get("options").stream().findFirst().map(IncludedFiles::opening).orElse(files.span());
  }

  static Forwarder read(IncludedFiles files) {
    return new BindReader(files).read();
  }

  private Forwarder read() {
    noteUnmodelled(top, UNDERSTOOD_STATEMENTS);
    noteUnmodelled(options, UNDERSTOOD_OPTIONS);
    top.get("zone").forEach(this::addZone);
    forwardZones.add(forwardZone(NameGroup.ALL, options, span));
    addEmptyZones();
    Optional<AddressList> notBlackholed =
        option("blackhole").map(it -> AddressList.allBut(lists.of(it), it.span()));
    return new Forwarder(
        Software.BIND,
        files.running(),
        span,
        true,
        files.unseen(),
        unmodelled,
        Stream.concat(sockets("listen-on", "0.0.0.0/0"), sockets("listen-on-v6", "::/0")).toList(),
        gates(notBlackholed),
        HeldNames.of(List.of()),
        localZones,
        Optional.empty(),
        forwardZones,
        notBlackholed.orElse(AddressList.of(UsualAddresses.ALL, span)),
        option("deny-answer-addresses").map(this::rebindProtection).stream().toList(),
        validation());
  }

  /** Words that run over several lines are two statements without the semicolon between them. */
  private void noteUnmodelled(ListMultimap<String, Statement> statements, Pattern understood) {
    for (Statement statement : statements.values()) {
      boolean runsOn =
          statement.words().size() > 2 && statement.word(1).matches("yes|no|auto|only|first");
      if (runsOn || !understood.matcher(statement.keyword()).matches()) {
        unmodelled.add(Unmodelled.everything(IncludedFiles.opening(statement)));
      }
    }
  }

  private Stream<Forwarder.Socket> sockets(String keyword, String family) {
    AddressGroup ofFamily = AddressGroup.in(family);
    if (options.get(keyword).isEmpty()) {
      return Stream.of(
          new Forwarder.Socket(
              Optional.empty(), Endpoint.DNS_PORT, AddressList.of(ofFamily, span)));
    }
    return options.get(keyword).stream()
        .filter(setting -> after("tls", setting).isEmpty() && after("http", setting).isEmpty())
        .map(
            setting -> {
              List<AddressList.Entry> entries = new ArrayList<>(lists.of(setting).entries());
              AddressGroup others = AddressList.allBut(ofFamily, setting.span());
              entries.add(0, new AddressList.Entry(others, false, setting.span()));
              return new Forwarder.Socket(
                  Optional.empty(),
                  port(setting, Endpoint.DNS_PORT),
                  new AddressList(entries, setting.span()));
            });
  }

  /**
   * Each of the two lists for names that it does not hold stands in for the other, and {@code
   * allow-query} for both.
   */
  private List<Forwarder.Gate> gates(Optional<AddressList> notBlackholed) {
    List<Forwarder.Gate> gates = new ArrayList<>();
    notBlackholed.ifPresent(
        clients -> gates.add(new Forwarder.Gate(clients, Forwarder.Guards.ALL_NAMES, true)));
    Optional<AddressList> query = option("allow-query").map(lists::of);
    query.ifPresent(
        clients -> gates.add(new Forwarder.Gate(clients, Forwarder.Guards.OWN_NAMES, false)));
    List<AddressList> recursion = new ArrayList<>();
    switchedOff("recursion")
        .ifPresent(off -> recursion.add(new AddressList(List.of(), off.span())));
    option("allow-query-cache").map(lists::of).ifPresent(recursion::add);
    option("allow-recursion").map(lists::of).ifPresent(recursion::add);
    if (recursion.isEmpty()) {
      recursion.add(query.orElse(AddressList.of(UsualAddresses.ATTACHED, span)));
    }
    recursion.forEach(
        clients -> gates.add(new Forwarder.Gate(clients, Forwarder.Guards.OTHER_NAMES, false)));
    return gates;
  }

  private void addZone(Statement zone) {
    DomainName apex = DomainName.of(zone.word(1));
    NameGroup names = NameGroup.zone(apex);
    ListMultimap<String, Statement> settings = byKeyword(zone.body());
    Span opening = IncludedFiles.opening(zone);
    String type = settings.get("type").stream().findFirst().map(it -> it.word(1)).orElse("");
    if (type.equals("forward")) {
      forwardZones.add(forwardZone(names, settings, opening));
    } else if (type.matches("master|primary")
        && settings.containsKey("file")
        && settings.get("allow-query").stream().allMatch(this::changesNothing)) {
      addZoneFile(apex, settings.get("file").get(0), opening);
    } else if (!type.equals("hint") && !(type.equals("mirror") && apex.isRoot())) {
      unmodelled.add(Unmodelled.in(names, opening));
    }
  }

  private boolean changesNothing(Statement zoneList) {
    return option("allow-query").isEmpty() && lists.of(zoneList).includeAll(false);
  }

  private void addZoneFile(DomainName apex, Statement setting, Span zone) {
    FilePath folder = FilePath.of(option("directory").map(BindReader::argument).orElse("/"));
    FilePath path = folder.resolve(argument(setting));
    NameGroup names = NameGroup.zone(apex);
    Optional<ZoneFile> file =
        files
            .place()
            .file(path)
            .value()
            .filter(
                text -> text.wouldShow("www IN A 192.0.2.1") && !text.text().contains("$INCLUDE"))
            .map(text -> ZoneFileParser.parse(text, apex))
            .filter(parsed -> !parsed.hasErrors())
            .map(Parsed::value);
    if (file.isEmpty()) {
      unmodelled.add(Unmodelled.in(names, zone).needing(Need.file(path)));
      return;
    }
    localZones.add(
        new LocalZone(
            names,
            new LocalZone.Content.File(file.get()),
            Response.NO_DATA,
            Response.NXDOMAIN,
            zone,
            false));
    for (Located<DnsRecord> record : file.get().records()) {
      String type = record.value().type().mnemonic();
      if (type.equals("DNAME") || (type.equals("NS") && !record.value().owner().equals(apex))) {
        unmodelled.add(Unmodelled.in(NameGroup.zone(record.value().owner()), record.span()));
      }
    }
  }

  private ForwardZone forwardZone(
      NameGroup names, ListMultimap<String, Statement> settings, Span where) {
    List<Located<Endpoint>> servers = new ArrayList<>();
    for (Statement list : settings.get("forwarders")) {
      for (Statement server : list.body()) {
        Optional<IpAddress> address = IpAddress.parseScoped(server.keyword());
        int port = port(server, port(list, Endpoint.DNS_PORT));
        address.ifPresent(it -> servers.add(new Located<>(new Endpoint(it, port), server.span())));
        boolean plain = server.words().size() == (after("port", server).isPresent() ? 3 : 1);
        if (address.isEmpty() || !plain || after("tls", list).isPresent()) {
          unmodelled.add(Unmodelled.in(names, server.span()));
        }
      }
    }
    boolean only = settings.get("forward").stream().anyMatch(it -> it.word(1).equals("only"));
    return ForwardZone.of(
        names,
        servers,
        only && !servers.isEmpty() ? Set.of() : Set.of(ForwardZone.Trait.RECURSES),
        where);
  }

  /** A built-in empty zone gives way only to a zone of its name, or to {@code forward only}. */
  private void addEmptyZones() {
    if (switchedOff("recursion").isPresent() || switchedOff("empty-zones-enable").isPresent()) {
      return;
    }
    Set<DomainName> taken = new HashSet<>();
    for (Statement setting : Iterables.concat(options.get("disable-empty-zone"), top.get("zone"))) {
      if (setting.body().stream()
          .noneMatch(it -> it.keyword().equals("type") && it.word(1).equals("forward"))) {
        taken.add(DomainName.of(setting.word(1)));
      }
    }
    for (DomainName apex : EMPTY_ZONES) {
      ForwardZone closest = NameGroup.fitting(apex, forwardZones, ForwardZone::names).get(0);
      if (!taken.contains(apex) && !isForwardOnly(closest)) {
        localZones.add(LocalZone.closed(NameGroup.zone(apex), span).asBuiltIn());
        forwardZones.stream()
            .filter(zone -> isForwardOnly(zone) && zone.names().domain().orElseThrow().isIn(apex))
            .forEach(
                zone ->
                    localZones.add(LocalZone.open(zone.names(), Response.FORWARDED, zone.span())));
      }
    }
  }

  private static boolean isForwardOnly(ForwardZone zone) {
    return !zone.traits().contains(ForwardZone.Trait.RECURSES);
  }

  private AnswerFilter rebindProtection(Statement setting) {
    List<DomainName> exempt = setting.lists().stream().skip(1).flatMap(BindReader::names).toList();
    return new AnswerFilter(
        lists.of(setting), exempt, AnswerFilter.Effect.SERVFAIL, setting.span());
  }

  /** With {@code yes} it validates only from the keys that the configuration holds. */
  private Optional<Forwarder.Validation> validation() {
    List<DomainName> anchored =
        Stream.of("trust-anchors", "managed-keys", "trusted-keys")
            .flatMap(keyword -> top.get(keyword).stream())
            .flatMap(keys -> names(keys.body()))
            .toList();
    boolean current =
        Release.of(files.place(), Program.BIND)
            .flatMap(Release::version)
            .map(version -> version.isAtLeast(VALIDATES_BY_DEFAULT))
            .orElse(true);
    Optional<Statement> setting = option("dnssec-validation");
    String mode = setting.map(it -> it.word(1)).orElse(current ? "auto" : "yes");
    boolean optionsHidden = options.isEmpty() && !files.unseen().isEmpty();
    if (optionsHidden
        || OFF.contains(mode)
        || switchedOff("dnssec-enable").isPresent()
        || (!mode.equals("auto") && !anchored.contains(DomainName.ROOT))) {
      return Optional.empty();
    }
    List<DomainName> exempt =
        Stream.concat(
                anchored.stream().filter(zone -> !zone.isRoot()),
                options.get("validate-except").stream().flatMap(it -> names(it.body())))
            .toList();
    return Optional.of(
        new Forwarder.Validation(
            NameGroup.zones(exempt), setting.map(Statement::span).orElse(span)));
  }

  private Optional<Statement> option(String keyword) {
    return options.get(keyword).stream().findFirst();
  }

  private Optional<Statement> switchedOff(String keyword) {
    return option(keyword).filter(setting -> OFF.contains(setting.word(1)));
  }

  private static Stream<DomainName> names(List<Statement> list) {
    return list.stream().map(element -> DomainName.of(element.keyword()));
  }

  private static String argument(Statement setting) {
    return setting.words().get(setting.words().size() - 1).text();
  }

  private static int port(Statement setting, int otherwise) {
    return after("port", setting)
        .flatMap(it -> Numbers.decimal(it, Endpoint.MAX_PORT))
        .orElse(otherwise);
  }

  private static Optional<String> after(String keyword, Statement setting) {
    int at = Iterables.indexOf(setting.words(), word -> word.is(keyword));
    return at < 0 ? Optional.empty() : Optional.of(setting.word(at + 1));
  }

  private static ListMultimap<String, Statement> byKeyword(List<Statement> statements) {
    return Multimaps.index(statements, Statement::keyword);
  }
}
