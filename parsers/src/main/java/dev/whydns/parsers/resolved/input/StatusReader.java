package dev.whydns.parsers.resolved.input;

import dev.whydns.netconfig.LinkProfile;
import dev.whydns.resolved.ResolvConfMode;
import dev.whydns.resolved.RoutingDomain;
import dev.whydns.resolved.ServerAddress;
import dev.whydns.resolved.state.ResolvedStatus;
import dev.whydns.resolved.state.ScopeReport;
import dev.whydns.source.Limits;
import dev.whydns.source.Located;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.template.Placeholders;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads {@code resolvectl status} and {@code systemd-resolve --status} in all their layouts, and
 * the listings of one field.
 */
final class StatusReader {
  static final String SERVERS = "DNS Servers";
  static final String DOMAINS = "DNS Domain";
  static final String DEFAULT_ROUTE = "Default Route";
  static final String TLS = "DNSOverTLS setting";
  static final String CURRENT = "Current DNS Server";
  static final String SCOPES = "Current Scopes";
  static final String MODE = "resolv.conf mode";
  static final String FALLBACK = "Fallback DNS Servers";
  private static final Pattern HEADER =
      Pattern.compile("(?:Global|Link \\d{1,9} \\((\\S{1,127})\\)|Delegate (\\S{1,127}))(?:$|:)");
  // Releases 251 and 252 print no colon after the name of a list.
  private static final Pattern FIELD =
      Pattern.compile(
          "((?:Fallback )?DNS Servers|DNS Domain|DNSSEC NTA):?(?: |$)|([A-Za-z][A-Za-z."
              + " ]{3,30}):(?: |$)");
  private static final Pattern CUT =
      Pattern.compile("lines \\d++-\\d++(?!.*END).*+|\\W{0,3}(?:\\.{3}|…|snip).*+|--");

  /** The lines under one header. */
  record Block(Optional<String> link, Span span, Map<String, List<Word>> fields) {
    Optional<List<Word>> field(String name) {
      return Optional.ofNullable(fields.get(name));
    }

    Stream<Word> words(String... names) {
      return Stream.of(names).flatMap(name -> fields.getOrDefault(name, List.of()).stream());
    }
  }

  private final List<Block> blocks = new ArrayList<>();
  private final Optional<String> listed;
  private boolean whole;

  private StatusReader(Optional<String> listed, boolean whole) {
    this.listed = listed;
    this.whole = whole;
  }

  /**
   * Reads the output of a command.
   *
   * @param listed the field that stands after each header, if the command lists only one
   */
  static Optional<ResolvedStatus> read(Source output, Optional<String> listed, boolean whole) {
    StatusReader reader = new StatusReader(listed, whole);
    reader.split(output);
    return reader.status();
  }

  static Optional<ResolvedStatus> readJson(Source output, boolean whole, Limits limits) {
    StatusReader reader = new StatusReader(Optional.empty(), whole);
    reader.blocks.addAll(JsonStatus.blocks(output, limits));
    return reader.status();
  }

  /** Tells whether a text holds a status, whatever else is in it. */
  static boolean isIn(Source text) {
    return (text.text().contains("Current Scopes:")
            || text.text().contains("resolv.conf mode:")
            || text.text().contains(SERVERS))
        && text.lines().stream().anyMatch(line -> HEADER.matcher(line.trim().text()).matches());
  }

  private void split(Source output) {
    List<Word> open = new ArrayList<>();
    for (Span raw : output.lines()) {
      Word line = plain(raw);
      Matcher header = HEADER.matcher(line.text());
      Matcher field = FIELD.matcher(line.text());
      int start = 0;
      if (header.lookingAt()) {
        Optional<String> link =
            Optional.ofNullable(header.group(1))
                .or(() -> Optional.ofNullable(header.group(2)).map(LinkProfile::delegate));
        blocks.add(new Block(link, line.span().part(0, header.end()), new HashMap<>()));
        open = listed.isPresent() ? open(listed.get()) : new ArrayList<>();
        start = header.end();
      } else if (CUT.matcher(line.text()).matches()) {
        whole = false;
        open = new ArrayList<>();
      } else if (field.lookingAt()) {
        if (blocks.isEmpty()) {
          blocks.add(new Block(Optional.of(""), line.span(), new HashMap<>()));
        }
        open = open(Objects.requireNonNullElse(field.group(1), field.group(2)));
        start = field.end();
      } else if (line.text().isEmpty()
          || line.is("~")
          || line.text().startsWith("lines ")
          || line.is("(END)")) {
        open = new ArrayList<>();
      }
      open.addAll(line.span().part(start, line.text().length()).split(" \t\u00a0"));
    }
  }

  /** A paste from a web page has no-break spaces for the padding. */
  private static Word plain(Span line) {
    String text = line.text().replace('\u00a0', ' ').replace('\t', ' ');
    int from = text.length() - text.stripLeading().length();
    return new Word(text.strip(), line.part(from, from + text.strip().length()));
  }

  private List<Word> open(String field) {
    return blocks
        .get(blocks.size() - 1)
        .fields()
        .computeIfAbsent(field, unused -> new ArrayList<>());
  }

  private Optional<ResolvedStatus> status() {
    if (blocks.stream()
        .allMatch(
            block -> block.link().equals(Optional.of("")) && block.field(SERVERS).isEmpty())) {
      return Optional.empty();
    }
    Optional<Block> global = blocks.stream().filter(block -> block.link().isEmpty()).findFirst();
    // The fallback servers are shown since the release that began to show the global protocols.
    Optional<List<ServerAddress>> fallback =
        global
            .filter(
                block ->
                    Stream.of(FALLBACK, "Protocols", "LLMNR setting", TLS)
                        .anyMatch(block.fields()::containsKey))
            .flatMap(block -> list(block, FALLBACK, ServerAddress::parse));
    Optional<Located<ResolvConfMode>> mode =
        global.stream()
            .flatMap(block -> block.words(MODE))
            .flatMap(word -> ResolvConfMode.named(word.text()).map(word::holding).stream())
            .findFirst();
    return Optional.of(
        new ResolvedStatus(
            blocks.stream().map(this::report).toList(),
            whole && global.isPresent() && blocks.size() > 1,
            fallback,
            mode,
            blocks.get(0).span()));
  }

  private ScopeReport report(Block block) {
    Optional<Set<ScopeReport.Protocol>> protocols =
        block
            .field(SCOPES)
            .map(
                words ->
                    Stream.of(ScopeReport.Protocol.values())
                        .filter(
                            protocol ->
                                words.stream()
                                    .anyMatch(
                                        word ->
                                            word.text()
                                                .toUpperCase(Locale.ROOT)
                                                .startsWith(protocol.name())))
                        .collect(Collectors.toUnmodifiableSet()));
    Optional<ServerAddress> current =
        block.words(CURRENT).findFirst().flatMap(ServerAddress::parse);
    // A link that has a DNS scope has servers, so a paste without them was trimmed.
    boolean trimmed =
        block.link().isPresent()
            && (current.isPresent()
                || protocols.filter(set -> set.contains(ScopeReport.Protocol.DNS)).isPresent());
    return new ScopeReport(
        block.link(),
        block.span(),
        list(block, SERVERS, ServerAddress::parse)
            .filter(servers -> !servers.isEmpty() || !trimmed),
        current,
        list(block, DOMAINS, RoutingDomain::parse),
        flag(block, "DefaultRoute", DEFAULT_ROUTE, "DefaultRoute setting"),
        flag(block, "DNSOverTLS", TLS),
        protocols);
  }

  /** A switch has a field of its own, or stands among the protocols with a sign or a mode. */
  private static Optional<Located<Boolean>> flag(Block block, String protocol, String... fields) {
    return Stream.concat(
            block
                .words(fields)
                .filter(word -> word.text().matches("yes|no|true|false|opportunistic")),
            block.words("Protocols").filter(word -> word.text().contains(protocol)))
        .findFirst()
        .map(
            word -> word.holding(word.is("yes") || word.is("true") || word.text().startsWith("+")));
  }

  /**
   * An empty list is not printed. One with a word that cannot be read, such as a redacted address,
   * is unknown.
   */
  private <T> Optional<List<T>> list(Block block, String name, Function<Word, Optional<T>> parser) {
    return block
        .field(name)
        .or(
            () ->
                Optional.of(List.<Word>of())
                    .filter(
                        unused ->
                            whole && listed.isEmpty() && !block.link().equals(Optional.of(""))))
        .filter(
            words ->
                words.stream()
                    .allMatch(
                        word -> !Placeholders.isIn(word.text()) && parser.apply(word).isPresent()))
        .map(words -> words.stream().flatMap(word -> parser.apply(word).stream()).toList());
  }
}
