package dev.whydns.simulation.client;

import dev.whydns.machine.Inode;
import dev.whydns.net.DomainName;
import dev.whydns.net.Endpoint;
import dev.whydns.net.RecordType;
import dev.whydns.resolv.Discard;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.resolv.ResolvLine;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.resolv.ResolverFlag;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.simulation.Question;
import dev.whydns.simulation.files.EffectiveFiles;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.source.Source;
import dev.whydns.source.Word;
import dev.whydns.trace.Outcome;
import dev.whydns.view.server.Upstream;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** What a client has taken from resolv.conf, its environment and its defaults. */
record StubConfig(
    ResolverSettings settings,
    List<Upstream> servers,
    List<Located<DomainName>> search,
    boolean tcp) {
  /** What a client reads besides the file. */
  enum Extra {
    /** {@code LOCALDOMAIN} and {@code RES_OPTIONS}. */
    ENVIRONMENT,
    /** Without a search list, the domain of the host name. */
    HOST_DOMAIN,
    /** The client has no use for the search list. */
    NO_SEARCH
  }

  private static final Need NEED = Need.file(FilePath.RESOLV_CONF);

  /** Reads the configuration and runs a resolver with it, unless too little of it is known. */
  static Result with(
      Call call, ResolvReader reader, Set<Extra> extras, Function<StubConfig, Result> resolver) {
    Fact<ResolvConf> file = EffectiveFiles.resolvConf(call.walk().snapshot(), call.place());
    Optional<Evidence> forbidden = call.forbidden(FilePath.RESOLV_CONF);
    Optional<Endpoint> chosen = call.lookup().server();
    if (file.isUnknown() && forbidden.isEmpty() && chosen.isEmpty()) {
      return call.undecided("resolv.conf is not known", file.need().orElse(NEED));
    }
    ResolvConf conf =
        forbidden.isPresent() || file.isUnknown()
            ? ResolvConf.EMPTY
            : call.walk().use(file).orElse(ResolvConf.EMPTY);
    Optional<String> options =
        call.variable("RES_OPTIONS").filter(value -> extras.contains(Extra.ENVIRONMENT));
    ResolverSettings settings =
        reader.read(
            options
                .map(
                    value ->
                        conf.plus(ResolvLine.generated("options", words("RES_OPTIONS", value))))
                .orElse(conf));
    if (settings.refusal().isPresent()) {
      Discard refusal = settings.refusal().get();
      call.note(
          reader + " gives up on resolv.conf",
          new Evidence(refusal.word().span(), refusal.explanation()));
      return Result.FAILED;
    }
    if (settings.nameserversUnknown() && chosen.isEmpty()) {
      return call.undecided("resolv.conf does not show all of its servers", NEED);
    }
    List<Upstream> servers =
        chosen
            .map(server -> List.of(Upstream.of(server)))
            .orElseGet(() -> servers(call, reader, settings, file));
    boolean searches = !call.isAbsolute() && !extras.contains(Extra.NO_SEARCH);
    List<Located<DomainName>> search = searches ? search(call, settings, extras) : List.of();
    boolean listHidden =
        searches && (settings.searchUnknown() || (file.isUnknown() && forbidden.isEmpty()));
    if (call.dots() == 0 ? listHidden : settings.optionsUnknown() && !search.isEmpty()) {
      return call.undecided("resolv.conf does not show which name is tried first", NEED);
    }
    if (settings.has(ResolverFlag.ROTATE) && servers.size() > 1) {
      call.note(
          "each query may start at any server; this trace starts at the first",
          new Evidence(settings.optionSpan("rotate").orElseThrow(), "the servers take turns"));
    }
    Result result =
        resolver.apply(
            new StubConfig(
                settings,
                servers,
                search,
                call.lookup().isOverTcp() || settings.has(ResolverFlag.USE_VC)));
    return listHidden && result.outcome() == Outcome.DENIED
        ? call.undecided("resolv.conf does not show all of its search list", NEED)
        : result;
  }

  private static List<Upstream> servers(
      Call call, ResolvReader reader, ResolverSettings settings, Fact<ResolvConf> file) {
    if (!settings.nameservers().isEmpty()) {
      return settings.nameservers().stream()
          .map(
              server ->
                  Upstream.of(
                          Endpoint.dns(server.value()),
                          new Evidence(server.span(), reader + " asks this server"))
                      .from(file))
          .toList();
    }
    Optional<Evidence> forbidden = call.forbidden(FilePath.RESOLV_CONF);
    DefaultServers.Cause cause =
        file.isAbsent()
            ? DefaultServers.Cause.ABSENT
            : forbidden.isPresent()
                ? DefaultServers.Cause.UNREADABLE
                : DefaultServers.Cause.NO_NAMESERVER;
    Stream<Evidence> lost =
        settings.discards().stream()
            .filter(
                discard ->
                    discard.setting() == Discard.Setting.NAMESERVER && !discard.isInComment())
            .map(discard -> new Evidence(discard.word().span(), discard.explanation()));
    Stream<Evidence> link =
        Inode.at(call.place(), FilePath.RESOLV_CONF)
            .filter(inode -> file.isAbsent() && inode.target().isPresent())
            .map(inode -> new Evidence(inode.span(), "this link leads to no file"))
            .stream();
    List<Evidence> why =
        Stream.of(forbidden.stream(), lost, link, file.evidence().stream())
            .flatMap(Function.identity())
            .distinct()
            .toList();
    call.note(new DefaultServers(cause, reader.defaultNameservers()), why);
    return reader.defaultNameservers().stream()
        .map(address -> new Upstream(Endpoint.dns(address), why, file.assumptions()))
        .toList();
  }

  private static List<Located<DomainName>> search(
      Call call, ResolverSettings settings, Set<Extra> extras) {
    Optional<String> override =
        call.variable("LOCALDOMAIN").filter(value -> extras.contains(Extra.ENVIRONMENT));
    if (override.isPresent()) {
      return words("LOCALDOMAIN", override.get()).stream().map(StubConfig::domain).toList();
    }
    if (!settings.search().isEmpty() || !extras.contains(Extra.HOST_DOMAIN)) {
      return settings.search();
    }
    return call
        .hostName()
        .filter(name -> DomainName.of(name.text()).labelCount() > 1)
        .map(name -> domain(name.part(name.text().indexOf('.') + 1, name.text().length())))
        .stream()
        .toList();
  }

  private static Located<DomainName> domain(Word word) {
    return word.holding(DomainName.of(word.text()));
  }

  private static List<Word> words(String variable, String value) {
    return Source.of(variable, value).whole().words();
  }

  Question question(DomainName name, RecordType type) {
    return new Question(name, type, tcp);
  }

  boolean has(ResolverFlag flag) {
    return settings.has(flag);
  }
}
