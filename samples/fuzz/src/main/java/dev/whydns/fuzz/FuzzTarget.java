package dev.whydns.fuzz;

import static java.util.Objects.requireNonNull;

import dev.whydns.WhyDns;
import dev.whydns.diagnosis.Report;
import dev.whydns.hosts.HostsFile;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.packet.Packet;
import dev.whydns.packet.PacketTracer;
import dev.whydns.parsers.assembly.SnapshotBuilder;
import dev.whydns.parsers.coredns.CorefileParser;
import dev.whydns.parsers.hosts.HostsParser;
import dev.whydns.parsers.netfilter.IptablesOutput;
import dev.whydns.parsers.netfilter.IptablesParser;
import dev.whydns.parsers.nftables.NftOptions;
import dev.whydns.parsers.nftables.NftablesParser;
import dev.whydns.parsers.nss.NsswitchParser;
import dev.whydns.parsers.resolv.ResolvConfParser;
import dev.whydns.parsers.resolved.ResolvedConfParser;
import dev.whydns.parsers.transcript.TranscriptParser;
import dev.whydns.render.TextRenderer;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.FilePath;
import dev.whydns.source.Parsed;
import dev.whydns.source.Source;
import dev.whydns.trace.Lookup;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What can be fuzzed. An input is a finding if it throws, hangs or fills the heap. */
enum FuzzTarget {
  RESOLV(source -> locate(ResolvConfParser.parse(source))),
  NSSWITCH(source -> locate(NsswitchParser.parse(source))),
  RESOLVED(source -> locate(ResolvedConfParser.parse(source))),
  COREFILE(source -> locate(CorefileParser.parse(source))),
  HOSTS(FuzzTarget::hosts),
  IPTABLES(FuzzTarget::iptables),
  /** As a file and as a listing, and then with queries traced through what was read. */
  NFTABLES(FuzzTarget::nftables),
  TRANSCRIPT(source -> locate(TranscriptParser.parse(source))),
  /** The CoreDNS chart's values, and the objects that are made of them. */
  CHART_VALUES(source -> read(WhyDns.read(Source.of("values.yaml", source.text())))),
  JINJA(source -> read(RepositoryTargets.role(source))),
  RENDERING(source -> read(RepositoryTargets.rendered(source))),
  PROJECT(RepositoryTargets::project),
  /** The parser of every other kind of file; the first character picks it. */
  OTHER_FILES(FuzzTarget::anyKind),
  /** The readers of commands' output, without the rules. The first line is the command. */
  COMMAND(source -> read(WhyDns.read(Source.of(source.name(), "$ " + source.text())))),
  /** Everything, with the readers of commands' output: read, check, verify, explain and render. */
  CHECK(FuzzTarget::check);

  private static final Pattern ACTS_ON_A_TERMINAL = Pattern.compile("[\\p{Cc}&&[^\\n]]");

  @SuppressWarnings("ImmutableEnumChecker") // The functions hold no state.
  final Consumer<Source> action;

  FuzzTarget(Consumer<Source> action) {
    this.action = action;
  }

  private static <T> T locate(Parsed<T> parsed) {
    parsed.problems().forEach(problem -> requirePlain(TextRenderer.plain().render(problem)));
    return parsed.value();
  }

  private static void hosts(Source source) {
    HostsFile hosts = locate(HostsParser.parse(source));
    hosts
        .lines()
        .forEach(
            line ->
                line.names()
                    .forEach(
                        name -> {
                          if (!hosts.linesNaming(DomainName.of(name.text())).contains(line)) {
                            throw new AssertionError("the index lacks " + name);
                          }
                        }));
  }

  /** Rules are read only when they are asked for. */
  private static void iptables(Source source) {
    Stream.of(IptablesParser.parse(source), IptablesParser.parse(source, IptablesOutput.any()))
        .flatMap(parsed -> locate(parsed).tables().stream())
        .flatMap(table -> table.chains().stream())
        .flatMap(chain -> chain.rules().stream())
        .forEach(rule -> requireNonNull(rule.matches()));
  }

  private static void nftables(Source source) {
    NftOptions selfIncluding = NftOptions.file().withFiles(Map.of(FilePath.of("/etc/a"), source));
    for (NftOptions options : List.of(selfIncluding, NftOptions.listing())) {
      PacketTracer tracer = PacketTracer.of(locate(NftablesParser.parse(source, options)));
      Packet fromPod =
          Packet.tcp(Endpoint.dns(IpAddress.of("10.96.0.10"))).from(IpAddress.of("10.244.0.5"));
      for (Packet query :
          List.of(fromPod, Packet.udp(Endpoint.dns(IpAddress.of("2001:db8::53"))))) {
        requirePlain(tracer.trace(query).toString());
      }
    }
  }

  private static void anyKind(Source source) {
    String text = source.text();
    if (!text.isEmpty()) {
      List<String> kinds = List.copyOf(SnapshotBuilder.kinds());
      readAs(kinds.get(text.charAt(0) % kinds.size()), Source.of(source.name(), text.substring(1)));
    }
  }

  static void readAs(String kind, Source source) {
    read(WhyDns.snapshot().add(source, kind).build());
  }

  private static void read(Snapshot snapshot) {
    locate(new Parsed<>(snapshot, snapshot.problems()));
  }

  private static void check(Source source) {
    Snapshot snapshot = WhyDns.read(source);
    Report report = WhyDns.verify(WhyDns.check(snapshot), 1);
    if (!report.crashes().isEmpty()) {
      throw new AssertionError("a rule crashed", report.crashes().get(0).cause());
    }
    requirePlain(TextRenderer.plain().render(report));
    if (!snapshot.places().isEmpty()) {
      requirePlain(TextRenderer.plain().render(WhyDns.explain(snapshot, Lookup.of("db.prod"))));
    }
  }

  private static void requirePlain(String output) {
    if (ACTS_ON_A_TERMINAL.matcher(output).find()) {
      throw new AssertionError("a control character reached the output");
    }
  }
}
