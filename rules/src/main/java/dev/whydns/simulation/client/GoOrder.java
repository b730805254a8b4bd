package dev.whydns.simulation.client;

import dev.whydns.net.DomainName;
import dev.whydns.nss.NssAction;
import dev.whydns.nss.NssCriterion;
import dev.whydns.nss.NssLine;
import dev.whydns.nss.NssSource;
import dev.whydns.nss.NssStatus;
import dev.whydns.nss.NsswitchConf;
import dev.whydns.resolv.Discard;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.simulation.files.EffectiveFiles;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Fact;
import dev.whydns.source.FilePath;
import dev.whydns.source.Version;
import dev.whydns.text.Prose;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Which sources Go's {@code net} package consults for a name, or that it leaves the name to libc.
 */
record GoOrder(Call call, Version version, boolean hasCgo) {
  /** The plans that Go can follow. */
  enum Plan {
    LIBC,
    FILES_DNS,
    DNS_FILES,
    FILES,
    DNS
  }

  /**
   * From this release Go reads nsswitch.conf even when it cannot call libc, and for addresses too.
   */
  static final Version READS_NSSWITCH_ALONE = Version.of("1.21");

  private static final Version FILES_FIRST_BY_DEFAULT = Version.of("1.16");

  /** Before this release every {@code .local} name goes to libc. */
  private static final Version LOCAL_ONLY_FOR_MDNS = Version.of("1.23");

  Plan plan() {
    String debug = call.variable("GODEBUG").orElse("");
    boolean canCallLibc = hasCgo && !debug.contains("netdns=go");
    boolean old = !version.isAtLeast(READS_NSSWITCH_ALONE);
    Optional<String> obstacle = canCallLibc || old ? obstacle(debug) : Optional.empty();
    if (obstacle.isPresent()) {
      call.note(
          (canCallLibc ? "calls libc" : "uses /etc/hosts and then DNS, having no libc to call")
              + ": "
              + obstacle.get());
      return canCallLibc ? Plan.LIBC : Plan.FILES_DNS;
    }

    if (sources().isEmpty()) {
      return version.isAtLeast(FILES_FIRST_BY_DEFAULT)
              || call.reversed().isPresent()
              || file().isUnknown()
          ? Plan.FILES_DNS
          : Plan.DNS_FILES;
    }
    boolean othersAreDns =
        !old && !canCallLibc && sources().stream().noneMatch(source -> source.is("dns"));
    List<Boolean> isFiles =
        sources().stream()
            .filter(source -> othersAreDns || isBuiltIn(source))
            .map(source -> source.is("files"))
            .distinct()
            .toList();
    if (old && call.reversed().isPresent() && !isFiles.isEmpty()) {
      return Plan.FILES_DNS;
    }
    return switch (isFiles.size()) {
      case 0 -> canCallLibc ? Plan.LIBC : Plan.FILES_DNS;
      case 1 -> isFiles.get(0) ? Plan.FILES : Plan.DNS;
      default -> isFiles.get(0) ? Plan.FILES_DNS : Plan.DNS_FILES;
    };
  }

  /** Returns what Go's own resolver cannot do as libc would. */
  private Optional<String> obstacle(String debug) {
    if (debug.contains("netdns=cgo")
        || call.variable("LOCALDOMAIN").isPresent()
        || Stream.of("RES_OPTIONS", "HOSTALIASES")
            .anyMatch(name -> !call.variable(name).orElse("").isEmpty())) {
      return Optional.of("the environment holds settings for libc");
    }
    Optional<Discard> unknown =
        EffectiveFiles.resolvConf(call.walk().snapshot(), call.place())
            .value()
            .filter(conf -> call.forbidden(FilePath.RESOLV_CONF).isEmpty())
            .stream()
            .flatMap(conf -> ResolvReader.go(version).read(conf).discards().stream())
            .filter(
                discard ->
                    !discard.line().isComment()
                        && (discard.reason() == Discard.Reason.UNKNOWN_KEYWORD
                            || discard.reason() == Discard.Reason.UNKNOWN_OPTION))
            .findFirst();
    if (unknown.isPresent()) {
      return Optional.of(
          "Go does not know " + Prose.quote(unknown.get().word()) + " in resolv.conf");
    }
    if (call.text().contains("\\")
        || call.text().contains("%")
        || (isLocal() && !version.isAtLeast(LOCAL_ONLY_FOR_MDNS))) {
      return Optional.of("Go leaves names such as " + call.name() + " to it");
    }
    if (lines().anyMatch(line -> line.syntaxError().isPresent())) {
      return Optional.of("Go cannot read the hosts line of nsswitch.conf");
    }
    return sources().stream()
        .filter(this::needsLibc)
        .findFirst()
        .map(source -> "nsswitch.conf lists " + Prose.quote(source));
  }

  private boolean needsLibc(NssSource source) {
    if (isBuiltIn(source)) {
      return !hasStandardActions(source);
    }
    if (call.reversed().isPresent() && version.isAtLeast(READS_NSSWITCH_ALONE)) {
      return true;
    }
    if (source.is("myhostname")) {
      DomainName name = call.name();
      return MyHostname.isLocalhost(name)
          || MyHostname.isRoute(name)
          || call.hostName().filter(own -> DomainName.of(own.text()).equals(name)).isPresent();
    }
    return !source.name().text().startsWith("mdns")
        || isLocal()
        || call.place().file(Mdns.ALLOW_FILE).isKnown();
  }

  private static boolean isBuiltIn(NssSource source) {
    return source.is("files") || source.is("dns");
  }

  /** Go lets "return" pass as standard in the last criterion of any source, and then ignores it. */
  private static boolean hasStandardActions(NssSource source) {
    List<NssCriterion> criteria = source.criteria();
    return IntStream.range(0, criteria.size())
        .allMatch(
            index -> {
              NssCriterion criterion = criteria.get(index);
              NssAction usual =
                  criterion.status() == NssStatus.SUCCESS ? NssAction.RETURN : NssAction.CONTINUE;
              return !criterion.negated()
                  && (criterion.action() == usual
                      || (criterion.action() == NssAction.RETURN && index == criteria.size() - 1));
            });
  }

  private boolean isLocal() {
    return call.name().parent().isIn(Mdns.LOCAL);
  }

  private List<NssSource> sources() {
    return lines().flatMap(line -> line.sources().stream()).toList();
  }

  private Stream<NssLine> lines() {
    if (file().isUnknown()) {
      call.walk().assume(Assumption.PLAIN_NSSWITCH);
    }
    return file().value().filter(conf -> call.forbidden(FilePath.NSSWITCH_CONF).isEmpty()).stream()
        .flatMap(conf -> conf.lines("hosts").stream());
  }

  private Fact<NsswitchConf> file() {
    return call.place().file(FilePath.NSSWITCH_CONF, NsswitchConf.class);
  }
}
