package dev.whydns.simulation.coredns.release;

import static java.util.stream.Collectors.groupingBy;

import dev.whydns.coredns.Corefile;
import dev.whydns.coredns.Directive;
import dev.whydns.coredns.ServerBlock;
import dev.whydns.coredns.instance.CoreDnsInstance;
import dev.whydns.coredns.instance.CoreDnsInstance.Build;
import dev.whydns.simulation.coredns.release.LineFault.Kind;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Span;
import dev.whydns.source.Version;
import dev.whydns.source.Word;
import dev.whydns.text.Prose;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Whether the plugins of an instance accept their settings. The file's syntax, its zones and the
 * files that it names are checked elsewhere.
 */
public final class StartUp {
  private static final Need PLUGIN_LIST = new Need("coredns -plugins");
  private static final Need RENDERED = new Need("the rendered Corefile");

  private final CoreDnsInstance instance;
  private final Version release;
  private final List<LineFault> faults;

  private StartUp(CoreDnsInstance instance) {
    this.instance = instance;
    this.release = instance.release();
    // After a syntax error the words may belong to other blocks than they seem to.
    boolean judged = !instance.corefile().isMalformed() && release.isAtLeast(KnownReleases.OLDEST);
    this.faults =
        Stream.concat(instance.corefile().blocks().stream().flatMap(this::faults), listeners())
            .filter(fault -> judged)
            .distinct()
            .sorted(Comparator.comparing(fault -> fault.word().span(), Span.READING_ORDER))
            .toList();
  }

  public static StartUp of(CoreDnsInstance instance) {
    return new StartUp(instance);
  }

  /** Returns the faults in reading order. One in a snippet counts once. */
  public List<LineFault> faults() {
    return faults;
  }

  /** Returns the first fault that stops the instance whatever is unknown about it. */
  public Optional<LineFault> refusal() {
    return faults.stream().filter(LineFault::isCertain).findFirst();
  }

  private Stream<LineFault> faults(ServerBlock block) {
    return block.directives().stream()
        .filter(directive -> !Corefile.isUnknown(directive.name()))
        .collect(
            groupingBy(
                directive -> directive.name().text(), LinkedHashMap::new, Collectors.toList()))
        .entrySet()
        .stream()
        .flatMap(plugin -> faults(block, plugin.getKey(), plugin.getValue()));
  }

  private Stream<LineFault> faults(ServerBlock block, String name, List<Directive> lines) {
    Optional<PluginSyntax> syntax = PluginSyntax.of(name);
    if (syntax.isEmpty()
        || (instance.build() == Build.NODE_LOCAL && !PluginNames.isInNodeCache(name, release))) {
      return lines.stream().flatMap(line -> foreign(line.name()).stream());
    }
    if (syntax.get().in(release).exists()) {
      return settings(name, new PluginLines(block, syntax.get(), lines));
    }
    List<Version> having =
        KnownReleases.ALL.stream().filter(other -> syntax.get().in(other).exists()).toList();
    return lines.stream()
        .map(line -> fault(name, missing(line.name(), ""), having, Optional.empty()));
  }

  private Stream<LineFault> listeners() {
    return Transports.withoutCertificate(instance.corefile())
        .filter(key -> Transports.needsTls(key, release))
        .map(
            key ->
                fault(
                    "tls",
                    new Objection(
                        Kind.INVALID,
                        key.word(),
                        key.word(),
                        key.scheme() + ":// needs the tls plugin in its block"),
                    KnownReleases.ALL.stream()
                        .filter(other -> !Transports.needsTls(key, other))
                        .toList(),
                    Optional.empty()));
  }

  private Optional<LineFault> foreign(Word name) {
    boolean external = PluginNames.EXTERNAL.contains(name.text());
    if (external && instance.build() == Build.UNKNOWN) {
      return Optional.empty();
    }
    boolean listed = external || PluginSyntax.names().contains(name.text());
    Optional<String> slip = listed ? Optional.empty() : PluginNames.slip(name.text());
    if (isNewerThanKnown() && !listed && slip.isEmpty()) {
      return Optional.empty();
    }
    Optional<Need> doubt =
        slip.isEmpty() && instance.build() == Build.UNKNOWN
            ? Optional.of(PLUGIN_LIST)
            : Optional.empty();
    Objection objection = missing(name, slip.orElse(""));
    boolean unexplained = !listed && slip.isEmpty();
    return Optional.of(
        fault(
            name.text(),
            unexplained ? objection.suggesting(PluginSyntax.names()) : objection,
            List.of(),
            doubt));
  }

  private Stream<LineFault> settings(String plugin, PluginLines lines) {
    List<Objection> objections = lines.in(release).objections();
    if (objections.isEmpty()) {
      return Stream.empty();
    }
    PluginLines concerned = lines.concerning(objections);
    Map<Version, PluginLines.Verdict> verdicts = new LinkedHashMap<>();
    KnownReleases.ALL.forEach(other -> verdicts.put(other, concerned.in(other)));
    return objections.stream()
        .filter(objection -> objection.kind() != Kind.REPEATED || !instance.corefile().isTemplate())
        .filter(objection -> !mayBeNew(objection, lines.syntax()))
        .map(
            objection ->
                fault(plugin, objection, accepting(verdicts, objection), laterChange(objection)));
  }

  private static List<Version> accepting(
      Map<Version, PluginLines.Verdict> verdicts, Objection objection) {
    return verdicts.entrySet().stream()
        .filter(verdict -> verdict.getValue().accepts().test(objection.setting()))
        .map(Map.Entry::getKey)
        .toList();
  }

  /**
   * A release that is newer than the tables may have added any option that is not a misspelling.
   */
  private boolean mayBeNew(Objection objection, PluginSyntax syntax) {
    String setting = objection.setting().text();
    return isNewerThanKnown()
        && !PluginSyntax.names().contains(setting)
        && Prose.nearest(setting, syntax.optionNames()).isEmpty();
  }

  private Optional<Need> laterChange(Objection objection) {
    return isNewerThanKnown() && objection.kind() != Kind.OPTION
        ? Optional.of(
            new Need("the log of CoreDNS " + release + ", which is newer than whydns knows"))
        : Optional.empty();
  }

  private LineFault fault(
      String plugin, Objection objection, List<Version> acceptedBy, Optional<Need> doubt) {
    boolean dependsOnRelease = !acceptedBy.isEmpty();
    List<Assumption> assumed =
        instance.version().isUnknown()
            ? List.of(Assumption.CURRENT_COREDNS)
            : instance.version().assumptions();
    return new LineFault(
        objection.kind(),
        plugin,
        objection.setting(),
        objection.word(),
        objection.complaint(),
        objection.correction(),
        acceptedBy,
        dependsOnRelease ? assumed : List.of(),
        dependsOnRelease && instance.corefile().isTemplate() ? Optional.of(RENDERED) : doubt,
        List.of());
  }

  private static Objection missing(Word name, String hint) {
    return new Objection(
        Kind.PLUGIN, name, name, "there is no plugin " + Prose.quote(name.text()) + hint);
  }

  private boolean isNewerThanKnown() {
    return !KnownReleases.CURRENT.isAtLeast(release);
  }
}
