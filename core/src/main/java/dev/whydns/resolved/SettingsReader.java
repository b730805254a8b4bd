package dev.whydns.resolved;

import dev.whydns.net.IpAddress;
import dev.whydns.net.RecordType;
import dev.whydns.resolved.IgnoredSetting.Reason;
import dev.whydns.source.Span;
import dev.whydns.source.Version;
import dev.whydns.source.Word;
import dev.whydns.template.Placeholders;
import dev.whydns.text.Prose;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Applies assignments in order, as systemd-resolved does, and notes each that has no effect. */
final class SettingsReader {
  private static final String SECTION = "Resolve";
  private static final int TLS_NAME_SINCE = 245;
  private static final int PORT_SINCE = 246;
  private static final int PROXY_SINCE = 250;
  private static final Set<String> LINK_KEYS =
      Set.of(
          "DefaultRoute", "DNSDefaultRoute", "DNSSECNegativeTrustAnchors", "UseDNS", "UseDomains");
  private static final Map<String, String> BORROWED_KEYS =
      Map.of(
          "nameserver", "DNS", "nameservers", "DNS", "search", "Domains", "mdns", "MulticastDNS");
  private static final Pattern KEY_STYLE = Pattern.compile("[A-Z][A-Za-z0-9]*+");
  private static final Pattern DURATION =
      Pattern.compile(
          "infinity|(?:\\d++(?:\\.\\d++)?+"
              + " *+(?:[uµμ]s|usec|msec|ms|seconds?|sec|s|minutes?|min|months?|m|M|hours?|hr|h|days?|d|weeks?|w|years?|y)?+"
              + " *+){1,20}");

  /** One member of a list, under the name by which systemd tells duplicates. */
  private record Member<T>(T value, Object identity, Span span) {}

  private record Cleared(ResolveKey key, Object identity, Ignored notice) {}

  final Map<ResolveKey, Assignment> last = new EnumMap<>(ResolveKey.class);
  final List<Span> unknownValues = new ArrayList<>();
  boolean aborted;
  private final int release;
  private final Map<ResolveKey, Map<Object, Member<?>>> lists = new EnumMap<>(ResolveKey.class);
  private final List<Ignored> ignored = new ArrayList<>();
  private final List<Cleared> cleared = new ArrayList<>();

  SettingsReader(Version release) {
    this.release = release.major();
  }

  void read(ResolvedConf file) {
    if (aborted) {
      return;
    }
    int end = file.brokenHeader().map(Span::start).orElse(Integer.MAX_VALUE);
    for (Span line : file.malformedLines()) {
      if (line.start() < end) {
        ignored.add(
            new Ignored(
                Reason.SYNTAX,
                line,
                "systemd-resolved ignores "
                    + Prose.quote(line.text())
                    + ", which is not of the form Key=value"));
      }
    }
    boolean headerMayBeHidden = file.isTemplate() || !file.source().wouldShow("[Resolve]");
    Set<Optional<Word>> wrongSections = new HashSet<>();
    for (Assignment line : file.assignments()) {
      if (line.span().start() > end) {
        break;
      }
      if (line.isIn(SECTION) || (line.section().isEmpty() && headerMayBeHidden)) {
        apply(line, file.isTemplate());
      } else if (wrongSections.add(line.section())) {
        misplaced(line);
      }
    }
    if (file.isTemplate()) {
      unknownValues.add(file.source().whole());
    }
    file.brokenHeader()
        .ifPresent(
            header -> {
              aborted = true;
              ignored.add(
                  new Ignored(
                          Reason.SYNTAX,
                          header,
                          "systemd-resolved stops reading its configuration at "
                              + Prose.quote(header.text())
                              + ", which is not a valid section header, so all later lines and"
                              + " drop-ins are ignored")
                      .correctedTo(
                          Optional.of("[Resolve]")
                              .filter(unused -> header.text().startsWith("[Resolve"))));
            });
  }

  <T> List<T> list(ResolveKey key, Class<T> type) {
    return members(key).values().stream().map(member -> type.cast(member.value())).toList();
  }

  List<IgnoredSetting> ignored() {
    return Stream.<IgnoredSetting>concat(
            ignored.stream(),
            cleared.stream()
                .filter(lost -> !members(lost.key()).containsKey(lost.identity()))
                .map(Cleared::notice))
        .sorted(Comparator.comparing(IgnoredSetting::span, Span.READING_ORDER))
        .toList();
  }

  private void misplaced(Assignment line) {
    String what = "systemd-resolved ignores " + Prose.quote(line);
    if (line.section().isEmpty()) {
      ignored.add(
          new Ignored(
                  Reason.SECTION, line.span(), what + ", because no [Resolve] line comes before it")
              .correctedTo(Optional.of("[Resolve]\n" + line.span().text())));
    } else if (!line.section().get().text().startsWith("X-")) {
      Word section = line.section().get();
      ignored.add(
          new Ignored(
                  Reason.SECTION,
                  section.span(),
                  what
                      + " and all else in section "
                      + Prose.quote(section)
                      + ": it reads only [Resolve]")
              .correctedTo(
                  Optional.of(SECTION)
                      .filter(unused -> ResolveKey.named(line.key().text()).isPresent())));
    }
  }

  private void apply(Assignment line, boolean template) {
    ResolveKey key = ResolveKey.named(line.key().text()).orElse(null);
    if (key == null) {
      unknownKey(line.key());
    } else if (release < key.since) {
      ignored.add(
          new Ignored(
              Reason.KEY,
              line.key().span(),
              "systemd "
                  + release
                  + " ignores "
                  + key.spelling
                  + "=, which came with release "
                  + key.since));
    } else if (key.type == ResolveKey.Type.SWITCH || key.type == ResolveKey.Type.DURATION) {
      set(key, line, template);
    } else {
      last.put(key, line);
      if (line.value().text().isEmpty()) {
        clear(key, line);
      } else {
        append(key, line);
      }
    }
  }

  private void unknownKey(Word key) {
    if (key.text().startsWith("X-") || Placeholders.isIn(key.text())) {
      return;
    }
    Optional<String> meant =
        Optional.ofNullable(BORROWED_KEYS.get(key.text().toLowerCase(Locale.ROOT)))
            .or(() -> Prose.nearest(key.text(), ResolveKey.spellings()));
    if (meant.isEmpty()
        && !LINK_KEYS.contains(key.text())
        && KEY_STYLE.matcher(key.text()).matches()
        && release >= ResolvedSettings.CURRENT_RELEASE.major()) {
      return; // It may be newer than the table.
    }
    String hint =
        LINK_KEYS.contains(key.text())
            ? ", which can only be set for a link"
            : meant.map(name -> " (did you mean " + Prose.quote(name) + "?)").orElse("");
    ignored.add(
        new Ignored(
                Reason.KEY,
                key.span(),
                "systemd-resolved ignores the unknown key " + Prose.quote(key) + hint)
            .correctedTo(meant));
  }

  private void set(ResolveKey key, Assignment line, boolean template) {
    String value = line.value().text();
    if (Placeholders.isIn(value)) {
      unknownValues.add(line.value().span());
      last.remove(key);
    } else if (accepts(key, line)) {
      Assignment earlier = last.put(key, line);
      if (earlier != null && !template && !meaning(earlier).equals(meaning(line))) {
        ignored.add(
            Ignored.overridden(
                earlier.span(),
                Prose.quote(earlier)
                    + " has no effect, because "
                    + Prose.quote(line)
                    + " is read later",
                line.span()));
      }
    } else {
      Word bare =
          new Word(value.split("[#;]", 2)[0].replaceAll("[\"'“”‘’\\h]", ""), line.value().span());
      List<String> choices = Stream.concat(Stream.of("yes", "no"), key.modes.stream()).toList();
      String why =
          value.contains("#") || value.contains(";")
              ? "a comment must have a line of its own"
              : key.type == ResolveKey.Type.DURATION
                  ? "the value is not a time span"
                  : "its values are " + Prose.list(choices);
      Optional<String> meant =
          accepts(key, new Assignment(line.section(), line.key(), bare))
              ? Optional.of(bare.text())
              : Prose.nearest(bare.text(), key.modes);
      ignored.add(
          new Ignored(
                  Reason.VALUE,
                  line.value().span(),
                  "systemd-resolved ignores " + Prose.quote(line) + ": " + why)
              .correctedTo(meant));
    }
  }

  private static boolean accepts(ResolveKey key, Assignment line) {
    return key.type == ResolveKey.Type.DURATION
        ? DURATION.matcher(line.value().text()).matches()
        : line.asBoolean().isPresent() || key.modes.contains(line.value().text());
  }

  private static String meaning(Assignment line) {
    return line.asBoolean().map(String::valueOf).orElse(line.value().text());
  }

  private void clear(ResolveKey key, Assignment reset) {
    for (Member<?> member : members(key).values()) {
      cleared.add(
          new Cleared(
              key,
              member.identity(),
              Ignored.overridden(
                  member.span(),
                  key.spelling
                      + "="
                      + member.value()
                      + " has no effect, because an empty "
                      + key.spelling
                      + "= is read later and clears the list",
                  reset.span())));
    }
    lists.remove(key);
  }

  private void append(ResolveKey key, Assignment line) {
    boolean inComment = false;
    for (Word word : key.type == ResolveKey.Type.LISTENER ? List.of(line.value()) : line.words()) {
      if (!inComment && (word.text().startsWith("#") || word.text().startsWith(";"))) {
        inComment = true;
        ignored.add(
            new Ignored(
                    Reason.VALUE,
                    word.span().through(line.value().span()),
                    "a comment must have a line of its own: systemd-resolved reads each word here"
                        + " as one more value of "
                        + key.spelling
                        + "=")
                .correctedTo(Optional.of("")));
      }
      if (Placeholders.isIn(word.text().split("#", 2)[0])) {
        unknownValues.add(word.span());
        continue;
      }
      Optional<String> fault =
          switch (key.type) {
            case SERVERS -> addServer(key, word);
            case DOMAINS -> addDomain(word);
            case LISTENER -> addListener(word);
            case RECORD_TYPES -> addRecordType(key, word);
            default -> Optional.empty();
          };
      if (fault.isPresent() && !inComment) {
        ignored.add(
            new Ignored(
                    Reason.VALUE,
                    word.span(),
                    Prose.quote(word) + " in " + key.spelling + "= has no effect: " + fault.get())
                .correctedTo(respelt(key, word)));
      }
    }
  }

  private Optional<String> addServer(ResolveKey key, Word word) {
    ServerAddress server = ServerAddress.parse(word).orElse(null);
    if (server == null) {
      return Optional.of(
          hasWrongSeparator(word)
              ? "servers are separated by plain spaces, without commas or quotes"
              : "it is not an IP address in the form address:port%link#name");
    }
    IpAddress address = server.endpoint().address();
    if (address.isUnspecified()
        || address.equals(StubListener.STUB.address())
        || (release >= PROXY_SINCE && address.equals(StubListener.PROXY.address()))) {
      return Optional.of(
          "systemd-resolved drops its own stub's address and the unspecified one without a word");
    }
    if (release < TLS_NAME_SINCE && server.tlsName().isPresent()) {
      return Optional.of("systemd takes a #name only from release " + TLS_NAME_SINCE);
    }
    if (release < PORT_SINCE && IpAddress.parse(word.text().split("[%#]", 2)[0]).isEmpty()) {
      return Optional.of("systemd takes a port only from release " + PORT_SINCE);
    }
    add(key, new Member<>(server, server.toString(), word.span()));
    return Optional.empty();
  }

  private Optional<String> addDomain(Word word) {
    RoutingDomain domain = RoutingDomain.parse(word).orElse(null);
    if (domain == null) {
      return Optional.of("it is not a valid domain name");
    }
    add(ResolveKey.DOMAINS, new Member<>(domain, domain.name(), word.span()));
    if (domain.name().toString().startsWith("*.")) {
      return Optional.of("'*' is no wildcard here, and a domain covers its subdomains anyway");
    }
    return hasWrongSeparator(new Word(domain.name().toString(), word.span()))
        ? Optional.of("it is read as one odd domain, since domains are separated by plain spaces")
        : Optional.empty();
  }

  private Optional<String> addRecordType(ResolveKey key, Word word) {
    RecordType type = new RecordType(word.text());
    add(key, new Member<>(type, type, word.span()));
    return Optional.empty();
  }

  private Optional<String> addListener(Word word) {
    Optional<StubListener> listener = StubListener.parse(word);
    listener.ifPresent(
        found ->
            add(
                ResolveKey.STUB_LISTENER_EXTRA,
                new Member<>(found, found.toString(), word.span())));
    return listener.isPresent()
        ? Optional.empty()
        : Optional.of("each line takes one [udp:|tcp:]address[:port]");
  }

  private static boolean hasWrongSeparator(Word word) {
    return word.text().chars().anyMatch(c -> ",;\"'“”‘’\u00a0".indexOf(c) >= 0);
  }

  private static Optional<String> respelt(ResolveKey key, Word word) {
    String spaced =
        word.text().replaceAll("[,;\u00a0]", " ").replaceAll("[\"'“”‘’]|\\*\\.", "").strip();
    return Optional.of(spaced)
        .filter(text -> key.type != ResolveKey.Type.LISTENER && !word.is(text));
  }

  /** A repeated member keeps its place, and a domain takes the later ~. */
  private void add(ResolveKey key, Member<?> member) {

    members(key).put(member.identity(), member);
  }

  private Map<Object, Member<?>> members(ResolveKey key) {
    return lists.computeIfAbsent(key, unused -> new LinkedHashMap<>());
  }
}
