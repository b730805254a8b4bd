package dev.whydns.simulation.resolved;

import dev.whydns.machine.Inode;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.resolved.ResolvConfMode;
import dev.whydns.resolved.ServerAddress;
import dev.whydns.resolved.StubListener;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Origin;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The resolv.conf files of systemd-resolved. Each value in them has the span of the line that set
 * it.
 */
record ResolvedFiles(ResolvedHost host) {
  Optional<Fact<ResolvConf>> at(FilePath path) {
    Fact<ResolvConf> shown = host.place().file(path, ResolvConf.class);
    Optional<ResolvConfMode> kind =
        path.equals(FilePath.RESOLV_CONF)
            ? host.mode().map(Located::value)
            : Inode.chain(host.place(), path).stream()
                .flatMap(step -> ResolvConfMode.ofOwnFile(step).stream())
                .findFirst();
    if (kind.isEmpty() || shown.isAbsent()) {
      return Optional.empty();
    }
    return switch (kind.get()) {
      case UPLINK -> uplink(shown);
      case STUB -> stubIsUplink() ? uplink(shown) : stub(shown, search());
      case STATIC -> stub(shown, List.of());
      case FOREIGN, MISSING -> Optional.empty();
    };
  }

  private boolean stubIsUplink() {
    return host.has(Behaviour.STUB_FILE_FOLLOWS_LISTENER)
        && new StubListeners(host).at(StubListener.STUB).isEmpty();
  }

  private Optional<Fact<ResolvConf>> stub(Fact<ResolvConf> shown, List<Word> search) {
    Optional<Span> anchor =
        host.mode()
            .map(Located::span)
            .or(() -> host.running().evidence().stream().map(Evidence::span).findFirst());
    return anchor
        .filter(unused -> shown.isUnknown())
        .map(
            span -> {
              List<Word> options =
                  Stream.of(Behaviour.STUB_FILE_EDNS0, Behaviour.STUB_FILE_TRUST_AD)
                      .filter(host::has)
                      .map(
                          option ->
                              new Word(
                                  option == Behaviour.STUB_FILE_EDNS0 ? "edns0" : "trust-ad", span))
                      .toList();
              return Fact.known(
                  file(List.of(new Word(StubListener.STUB.toString(), span)), search, options),
                  Origin.generated(
                      List.of(new Evidence(span, "systemd-resolved writes this file"))));
            });
  }

  private Optional<Fact<ResolvConf>> uplink(Fact<ResolvConf> shown) {
    if (!shown.isUnknown()) {
      return shown.value().flatMap(this::traced);
    }
    Map<Endpoint, Word> servers = new LinkedHashMap<>();
    host.scopes().stream()
        .filter(scope -> scope.notDefaultBecause().isEmpty())
        .flatMap(scope -> scope.servers().stream())
        .filter(server -> server.endpoint().port() == Endpoint.DNS_PORT)
        .forEach(
            server ->
                servers.putIfAbsent(
                    server.endpoint(),
                    atOrigin(new Word(server.endpoint().toString(), server.span()))));
    if (servers.isEmpty() || host.running().is(false)) {
      return Optional.empty();
    }
    ResolvConf conf = file(List.copyOf(servers.values()), search(), List.of());
    return Optional.of(
        host.linksKnown().isKnown()
            ? Fact.known(conf, Origin.generated(List.of()))
            : Fact.assumed(conf, Assumption.ALL_LINKS_SHOWN));
  }

  /** Gives the servers of a file that the input shows the spans of their origins. */
  private Optional<Fact<ResolvConf>> traced(ResolvConf shown) {
    ResolverSettings read = ResolvReader.resolved().read(shown);
    List<Word> moved =
        read.nameserverWords().stream().filter(word -> !atOrigin(word).equals(word)).toList();
    if (moved.isEmpty() || read.nameserversUnknown() || !shown.lines("options").isEmpty()) {
      return Optional.empty();
    }
    List<Evidence> copies =
        moved.stream()
            .limit(1)
            .map(
                word ->
                    new Evidence(word.span(), "systemd-resolved copies its servers into this file"))
            .toList();
    List<Word> search =
        shown.lines("search").stream().flatMap(line -> line.arguments().stream()).toList();
    return Optional.of(
        Fact.known(
            ResolvConf.generated(
                read.nameserverWords().stream().map(this::atOrigin).toList(), search, List.of()),
            Origin.generated(copies)));
  }

  private Word atOrigin(Word server) {
    return ServerAddress.parse(server)
        .flatMap(address -> host.originOf(address.endpoint()))
        .map(origin -> new Word(server.text(), origin.span()))
        .orElse(server);
  }

  private List<Word> search() {
    Map<DomainName, Word> domains = new LinkedHashMap<>();
    host.scopes().stream()
        .flatMap(scope -> scope.searchDomains().stream())
        .forEach(
            domain ->
                domains.putIfAbsent(domain.name(), new Word(domain.toString(), domain.span())));
    return List.copyOf(domains.values());
  }

  private ResolvConf file(List<Word> servers, List<Word> search, List<Word> options) {
    boolean root = search.isEmpty() && host.has(Behaviour.EMPTY_SEARCH_WRITTEN);
    return ResolvConf.generated(
        servers, root ? List.of(new Word(".", servers.get(0).span())) : search, options);
  }
}
