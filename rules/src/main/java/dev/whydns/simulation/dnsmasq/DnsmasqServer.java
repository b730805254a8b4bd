package dev.whydns.simulation.dnsmasq;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.whydns.dnsmasq.DnsmasqInstance;
import dev.whydns.dnsmasq.DnsmasqOption;
import dev.whydns.dnsmasq.DomainRule;
import dev.whydns.hosts.HostsReader;
import dev.whydns.machine.Release;
import dev.whydns.machine.RunningProcess;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.simulation.DnsServer;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.Reply;
import dev.whydns.simulation.Walk;
import dev.whydns.simulation.files.EffectiveFiles;
import dev.whydns.simulation.server.UpstreamGroup;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.source.Version;
import dev.whydns.view.server.Forwarding;
import dev.whydns.view.server.PortClaim;
import dev.whydns.view.server.Upstream;
import dev.whydns.zone.DnsRecord;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** dnsmasq as it answers from the hosts file and its domain rules, or forwards. */
record DnsmasqServer(Snapshot snapshot, Place place, DnsmasqInstance instance)
    implements DnsServer {
  private static final FilePath RESOLVCONF_FILE = FilePath.of("/run/dnsmasq/resolv.conf");
  private static final Need OVER_DBUS = new Need("nmcli device show");
  private static final Version OTHER_TYPES_FORWARDED = Version.of("2.86");
  private static final List<String> OTHER_RECORDS =
      List.of(
          "addn-hosts",
          "hostsdir",
          "dhcp-range",
          "cname",
          "expand-hosts",
          "interface-name",
          "synth-domain",
          "srv-host",
          "txt-record",
          "mx-host",
          "ptr-record");

  @Override
  public String name() {
    return Program.DNSMASQ.toString();
  }

  DnsmasqSockets sockets() {
    return new DnsmasqSockets(place, instance);
  }

  @Override
  public List<PortClaim> binds() {
    return sockets().claims();
  }

  @Override
  public Fact<Boolean> admits(IpAddress client, DomainName name) {
    return sockets().admit(client);
  }

  @Override
  public List<DomainName> ownZones() {
    return zones(DomainRule.Action.ANSWER, DomainRule.Action.LOCAL_ONLY);
  }

  @Override
  public List<Forwarding> forwards() {
    List<Forwarding> all = new ArrayList<>();
    ListMultimap<Optional<DomainName>, DomainRule> byDomain =
        Multimaps.index(instance.rules(), DomainRule::domain);
    for (DomainName zone : zones(DomainRule.Action.FORWARD, DomainRule.Action.UNKNOWN)) {
      if (!zone.isRoot()) {
        all.add(forwarding(List.of(zone), byDomain.get(Optional.of(zone)), false));
      }
    }
    Set<DomainName> usual = new LinkedHashSet<>(zones(DomainRule.Action.USUAL_SERVERS));
    usual.add(DomainName.ROOT);
    all.add(forwarding(List.copyOf(usual), byDomain.get(Optional.of(DomainName.ROOT)), true));
    return all;
  }

  private Forwarding forwarding(List<DomainName> zones, List<DomainRule> rules, boolean usual) {
    List<Upstream> servers = new ArrayList<>();
    Optional<Need> missing =
        addServers(servers, rules, usual).or(() -> instance.unseen().stream().findFirst());
    if (instance.has("enable-dbus")) {
      missing = Optional.of(OVER_DBUS);
    } else if (rules.stream().anyMatch(rule -> rule.action() == DomainRule.Action.UNKNOWN)) {
      missing = Optional.of(new Need("journalctl -u dnsmasq"));
    }
    return new UpstreamGroup(zones, servers, missing);
  }

  private List<DomainName> zones(DomainRule.Action... actions) {
    return instance.rules().stream()
        .filter(rule -> List.of(actions).contains(rule.action()))
        .flatMap(rule -> rule.domain().stream())
        .distinct()
        .toList();
  }

  @Override
  public Reply answer(Request request, Walk walk) {
    Question question = request.question();
    if (!sockets().serves(request.local().address()).orElse(true)) {
      walk.note(
          place,
          "dnsmasq drops queries to " + request.local() + ", which it binds but does not serve",
          new Evidence(instance.span(), "its options name other addresses"));
      return Reply.of(Reply.Kind.SILENCE);
    }
    Reply reply =
        ownRecords(question, walk).orElseGet(() -> byRules(question, instance.rules(), walk));
    return reply.outcome().isFailure() && !instance.unseen().isEmpty()
        ? walk.undecided(place, "not all of dnsmasq's options are known", instance.unseen().get(0))
        : reply;
  }

  private Optional<Reply> ownRecords(Question question, Walk walk) {
    List<Located<IpAddress>> found = new ArrayList<>();
    if (!instance.has("no-hosts")) {
      EffectiveFiles.hostsFile(walk.snapshot(), place)
          .value()
          .ifPresent(
              hosts ->
                  hosts
                      .lookUp(question.name().toString(), HostsReader.DNS_SERVER)
                      .forEach(entry -> found.add(entry.address())));
    }
    for (DnsmasqOption record : instance.all("host-record")) {
      if (record.values().stream()
          .anyMatch(word -> DomainName.of(word.text()).equals(question.name()))) {
        record
            .values()
            .forEach(word -> IpAddress.parse(word.text()).map(word::holding).ifPresent(found::add));
      }
    }
    return answerWith(found, question, walk);
  }

  private Optional<Reply> answerWith(
      List<Located<IpAddress>> addresses, Question question, Walk walk) {
    List<Located<IpAddress>> wanted =
        addresses.stream()
            .filter(address -> RecordType.holding(address.value()).equals(question.type()))
            .toList();
    return wanted.stream()
        .findFirst()
        .map(
            first -> {
              walk.note(
                  place,
                  "dnsmasq holds the name itself",
                  new Evidence(first.span(), "this gives the answer"));
              return Reply.answer(
                  wanted.stream()
                      .map(address -> DnsRecord.of(question.name(), address.value()))
                      .distinct()
                      .toList());
            });
  }

  /** The rules with the longest domain decide. */
  private Reply byRules(Question question, List<DomainRule> rules, Walk walk) {
    int best = rules.stream().mapToInt(rule -> rule.fit(question.name())).max().orElse(0);
    List<DomainRule> fitting =
        rules.stream()
            .filter(rule -> best >= 0 && rule.fit(question.name()) == best)
            .sorted(Comparator.comparing(DomainRule::action))
            .toList();
    if (best <= 0
        && instance.has("domain-needed")
        && question.name().labelCount() == 1
        && question.type().isAddress()) {
      return deny(instance.option("domain-needed").orElseThrow().span(), walk);
    }
    if (fitting.isEmpty()) {
      return forward(question, List.of(), true, walk);
    }
    DomainRule first = fitting.get(0);
    return switch (first.action()) {
      case ANSWER ->
          answerWith(
                  targets(fitting, DomainRule.Action.ANSWER)
                      .map(rule -> new Located<>(rule.value().address(), rule.span()))
                      .toList(),
                  question,
                  walk)
              .orElseGet(
                  () ->
                      forwardsOtherTypes(fitting)
                          ? byRules(
                              question,
                              rules.stream()
                                  .filter(rule -> rule.action() != DomainRule.Action.ANSWER)
                                  .toList(),
                              walk)
                          : Reply.answer(List.of()));
      case LOCAL_ONLY -> deny(first.span(), walk);
      case FORWARD -> forward(question, fitting, best == 0, walk);
      case USUAL_SERVERS ->
          forward(
              question,
              rules.stream()
                  .filter(rule -> rule.domain().equals(Optional.of(DomainName.ROOT)))
                  .toList(),
              true,
              walk);
      case UNKNOWN ->
          walk.undecided(
              place,
              "this server of dnsmasq is not an address",
              new Evidence(first.span(), "the name goes here"));
    };
  }

  private boolean forwardsOtherTypes(List<DomainRule> fitting) {
    return fitting.stream().noneMatch(rule -> rule.action() == DomainRule.Action.LOCAL_ONLY)
        && Release.of(place, Program.DNSMASQ)
            .flatMap(Release::version)
            .map(version -> version.isAtLeast(OTHER_TYPES_FORWARDED))
            .orElse(true);
  }

  private Reply deny(Span rule, Walk walk) {
    Evidence why = new Evidence(rule, "this keeps the name from being forwarded");
    if (OTHER_RECORDS.stream().anyMatch(instance::has)) {
      return walk.undecided(place, "dnsmasq's leases and further records are not modelled", why);
    }
    walk.note(place, "dnsmasq does not forward the name", why);
    return Reply.of(Reply.Kind.NXDOMAIN);
  }

  private Reply forward(Question question, List<DomainRule> rules, boolean usual, Walk walk) {
    List<Upstream> servers = new ArrayList<>();
    Optional<Need> missing = addServers(servers, rules, usual);
    Reply last = Reply.of(servers.isEmpty() ? Reply.Kind.REFUSED : Reply.Kind.SILENCE);
    for (Upstream server : servers) {
      Reply reply = walk.send(place, server, question);
      if (reply.isUnknown() || reply.isConclusive()) {
        return reply;
      }
      last = reply.isLost() ? last : reply;
    }
    if (instance.has("enable-dbus")) {
      return walk.undecided(place, "dnsmasq gets further servers over D-Bus", OVER_DBUS);
    }
    if (servers.isEmpty() && missing.isEmpty()) {
      walk.note(place, "dnsmasq has no server to forward to");
    }
    return missing.isPresent()
        ? walk.undecided(place, "dnsmasq's servers are not all known", missing.get())
        : last;
  }

  /** Adds the servers of some rules, and the usual ones if asked. Returns what would show more. */
  private Optional<Need> addServers(List<Upstream> servers, List<DomainRule> rules, boolean usual) {
    List<Assumption> assumptions =
        instance.unseen().isEmpty() ? List.of() : List.of(Assumption.DNSMASQ_OPTIONS_SHOWN);
    for (Located<Endpoint> server : targets(rules, DomainRule.Action.FORWARD).toList()) {
      Evidence line = new Evidence(server.span(), "dnsmasq forwards to this server");
      servers.add(new Upstream(server.value(), List.of(line), assumptions));
    }
    Optional<Need> missing =
        usual && !instance.has("no-resolv")
            ? addFromResolvFile(servers, assumptions)
            : Optional.empty();
    servers.removeIf(server -> sockets().isItself(server.endpoint()));
    return missing;
  }

  /**
   * With resolvconf installed, Debian's start script names a file of its own on the command line.
   */
  private Optional<Need> addFromResolvFile(List<Upstream> servers, List<Assumption> assumptions) {
    Optional<DnsmasqOption> named = instance.option("resolv-file");
    FilePath path =
        named
            .map(option -> FilePath.of(option.value().text()))
            .orElse(place.file(RESOLVCONF_FILE).isKnown() ? RESOLVCONF_FILE : FilePath.RESOLV_CONF);
    Fact<ResolvConf> file = EffectiveFiles.resolvConf(snapshot, place, path);
    Optional<ResolverSettings> settings = file.value().map(ResolvReader.coreDns()::read);
    for (Located<IpAddress> address :
        settings.map(ResolverSettings::nameservers).orElse(List.of())) {
      Upstream server =
          new Upstream(
                  Endpoint.dns(address.value()),
                  List.of(new Evidence(address.span(), "dnsmasq takes this server from " + path)),
                  assumptions)
              .from(file);
      servers.add(
          named
              .map(option -> server.through(new Evidence(option.span(), "dnsmasq reads this file")))
              .orElse(server));
    }
    if (file.isUnknown() || settings.filter(ResolverSettings::nameserversUnknown).isPresent()) {
      return Optional.of(Need.file(path));
    }
    boolean onlyItself =
        path.equals(FilePath.RESOLV_CONF)
            && servers.stream().allMatch(server -> sockets().isItself(server.endpoint()));
    return Optional.of(new Need("ps -fC dnsmasq"))
        .filter(unused -> onlyItself && place.all(RunningProcess.class).isEmpty());
  }

  private static Stream<Located<Endpoint>> targets(
      List<DomainRule> rules, DomainRule.Action action) {
    return rules.stream()
        .filter(rule -> rule.action() == action)
        .flatMap(rule -> rule.target().map(target -> new Located<>(target, rule.span())).stream());
  }
}
