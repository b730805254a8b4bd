package dev.whydns.nss;

import static java.util.stream.Collectors.joining;

import dev.whydns.source.Problem;
import dev.whydns.source.Source;
import dev.whydns.source.Version;
import dev.whydns.template.Placeholders;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An nsswitch.conf as written, and the sources that each release of glibc takes from it. */
public final class NsswitchConf {
  /** A file with no lines. glibc treats a missing or forbidden file the same way. */
  public static final NsswitchConf EMPTY = of(Source.of("nsswitch.conf", ""), List.of());

  /** The databases that glibc reads. Others, such as {@code sudoers}, belong to other programs. */
  public static final List<String> GLIBC_DATABASES =
      List.of(
          "aliases",
          "ethers",
          "group",
          "group_compat",
          "gshadow",
          "hosts",
          "initgroups",
          "netgroup",
          "networks",
          "passwd",
          "passwd_compat",
          "protocols",
          "publickey",
          "rpc",
          "services",
          "shadow",
          "shadow_compat");

  private static final Version NEW_PARSER = Version.of("2.33");
  private static final Map<String, String> BORROWS_FROM =
      Map.of(
          "shadow",
          "passwd",
          "gshadow",
          "group",
          "initgroups",
          "group",
          "shadow_compat",
          "passwd_compat");
  private static final List<Default> DEFAULTS =
      List.of(
          new Default("2.34", "files dns", "hosts", "networks"),
          new Default("0", "dns [!UNAVAIL=return] files", "hosts", "networks"),
          new Default("0", "nis", "group_compat", "passwd_compat", "shadow_compat"),
          new Default("0", "nis nisplus", "publickey"),
          new Default("2.32", "files", GLIBC_DATABASES.toArray(String[]::new)),
          new Default(
              "0", "compat [NOTFOUND=return] files", "passwd", "group", "shadow", "initgroups"),
          new Default("0", "files", "gshadow"),
          new Default("0", "nis [NOTFOUND=return] files", GLIBC_DATABASES.toArray(String[]::new)));

  private record Default(Version since, List<NssSource> sources, List<String> databases) {
    Default(String since, String line, String... databases) {
      this(
          Version.of(since),
          new SourceListReader(Source.of("glibc's built-in nsswitch.conf", line).whole()).sources(),
          List.of(databases));
    }
  }

  private record Chain(
      List<NssSource> sources,
      Optional<NssLine> line,
      Optional<Problem> loadFailure,
      boolean isUnknown)
      implements NssChain {
    @Override
    public String toString() {
      return sources.stream().map(NssSource::toString).collect(joining(" "));
    }
  }

  private final Source source;
  private final List<NssLine> lines;

  private NsswitchConf(Source source, List<NssLine> lines) {
    this.source = source;
    this.lines = List.copyOf(lines);
  }

  /** Holds the lines that were read from a source. */
  public static NsswitchConf of(Source source, List<NssLine> lines) {
    return new NsswitchConf(source, lines);
  }

  public Source source() {
    return source;
  }

  /** Returns every line but blank ones and comments. */
  public List<NssLine> lines() {
    return lines;
  }

  public List<NssLine> lines(String database) {
    return lines.stream().filter(line -> line.database().is(database)).toList();
  }

  /** Returns the sources for host names. */
  public NssChain hosts(Version glibc) {
    return chain("hosts", glibc);
  }

  /** Returns the sources that a release of glibc consults for a database. */
  public NssChain chain(String database, Version glibc) {
    boolean strict = glibc.isAtLeast(NEW_PARSER);
    List<NssLine> read = lines.stream().filter(line -> !(strict && line.lacksLineFeed())).toList();
    Optional<NssLine> last =
        lastOf(read, database)
            .or(
                () ->
                    Optional.ofNullable(BORROWS_FROM.get(database))
                        .flatMap(other -> lastOf(read, other)));
    Optional<Problem> failure =
        read.stream()
            .filter(
                line ->
                    strict
                        && GLIBC_DATABASES.contains(line.database().text())
                        && !line.hasPlaceholder())
            .flatMap(line -> line.read(false).error().stream())
            .findFirst();
    if (failure.isPresent()) {
      return new Chain(List.of(), last, failure, false);
    }
    boolean unknown =
        lines.stream().anyMatch(line -> Placeholders.isTemplateLine(line.span().text()))
            || last.map(NssLine::hasPlaceholder)
                .orElseGet(() -> !source.wouldShow(database + ": x"));
    List<NssSource> sources = last.map(line -> line.read(!strict).sources()).orElse(List.of());
    if (last.isPresent() && (strict || !sources.isEmpty())) {
      return new Chain(sources, last, failure, unknown);
    }
    return new Chain(
        DEFAULTS.stream()
            .filter(row -> glibc.isAtLeast(row.since()) && row.databases().contains(database))
            .findFirst()
            .map(Default::sources)
            .orElse(List.of()),
        Optional.empty(),
        failure,
        unknown);
  }

  private static Optional<NssLine> lastOf(List<NssLine> lines, String database) {
    return lines.stream()
        .filter(line -> line.database().is(database))
        .reduce((earlier, later) -> later);
  }

  @Override
  public String toString() {
    return lines.stream().map(line -> line + "\n").collect(joining());
  }
}
