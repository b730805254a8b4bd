package dev.whydns.simulation.coredns;

import dev.whydns.coredns.Corefile;
import dev.whydns.coredns.Directive;
import dev.whydns.coredns.instance.Zones;
import dev.whydns.net.DomainName;
import dev.whydns.net.RecordType;
import dev.whydns.simulation.Question;
import dev.whydns.source.Word;
import dev.whydns.template.Placeholders;
import dev.whydns.view.SampleNames;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One {@code rewrite} line. Names are handled as text with a final dot, as CoreDNS handles them.
 */
final class RewriteRule {
  static final int FAR_TOO_LONG = 1000;

  private final Directive line;
  private final Setting setting;
  private final boolean stops;
  private final String field;
  private final String mode;
  private final String from;
  private final String to;
  private final Optional<NamePattern> pattern;
  private final List<UnaryOperator<String>> ownerRules = new ArrayList<>();
  private final List<UnaryOperator<String>> valueRules = new ArrayList<>();
  private boolean auto;
  private boolean readable;

  RewriteRule(Directive line, Setting setting) {
    this.line = line;
    this.setting = setting;
    Stream<Word> inBlock =
        line.options().stream().flatMap(option -> option.lines().get(0).stream());
    Deque<Word> all =
        Stream.concat(line.arguments().stream(), inBlock)
            .collect(Collectors.toCollection(ArrayDeque::new));
    readable = line.gaps().isEmpty() && all.stream().noneMatch(Corefile::isUnknown);
    String first = lower(take(all));
    stops = !first.equals("continue");
    field = first.equals("continue") || first.equals("stop") ? lower(take(all)) : first;
    mode = all.size() <= 2 ? "exact" : lower(take(all));
    String source = take(all);
    from = mode.equals("regex") ? source : normal(source);
    to = normal(take(all));
    pattern = mode.equals("regex") ? NamePattern.of(from) : Optional.empty();
    readable &= !mode.equals("regex") || pattern.isPresent();
    while (field.equals("name") && !all.isEmpty()) {
      answerRule(take(all), all);
    }
  }

  private void answerRule(String kind, Deque<Word> rest) {
    auto |= kind.equals("auto");
    if (kind.equals("name") || kind.equals("value")) {
      Optional<NamePattern> match = NamePattern.of(take(rest));
      String replacement = normal(take(rest));
      readable &= match.isPresent();
      (kind.equals("name") ? ownerRules : valueRules)
          .add(name -> match.flatMap(found -> found.replace(name, replacement)).orElse(name));
    }
  }

  Directive line() {
    return line;
  }

  boolean stops() {
    return stops;
  }

  boolean isOf(String kind) {
    return field.equals(kind);
  }

  /** Tells whether the names that this rule matches, or what it makes of them, are unknown. */
  boolean isOpaque() {
    return !readable;
  }

  /** Tells whether the rule could match a name, whatever its unknown parts are. */
  boolean mayMatch(Question question) {
    return from.contains("{")
        || Placeholders.isIn(from.toUpperCase(Locale.ROOT))
        || !line.gaps().isEmpty()
        || (mode.equals("regex") && pattern.isEmpty())
        || apply(question).isPresent();
  }

  /** Returns the question after this rule, if the rule applies. Some apply and change nothing. */
  Optional<Question> apply(Question question) {
    return switch (field) {
      case "name" ->
          renamed(question.name().absolute()).map(name -> question.withName(DomainName.of(name)));
      case "type" ->
          Optional.of(question)
              .filter(asked -> from.equals(normal(asked.type().mnemonic())))
              .map(asked -> asked.withType(new RecordType(DomainName.of(to).toString())));
      case "ttl", "rcode" -> renamed(question.name().absolute()).map(name -> question);
      case "class" -> Optional.of(question).filter(asked -> from.equals("in."));
      default -> Optional.of(question);
    };
  }

  private Optional<String> renamed(String name) {
    return switch (mode) {
      case "exact" -> Optional.of(to).filter(target -> name.equals(from));
      case "prefix" ->
          name.startsWith(from)
              ? Optional.of(to + name.substring(from.length()))
              : Optional.empty();
      case "suffix" ->
          name.endsWith(from) ? Optional.of(swapSuffix(name, from, to)) : Optional.empty();
      case "substring" ->
          name.contains(from) ? Optional.of(name.replace(from, to)) : Optional.empty();
      default -> pattern.flatMap(found -> found.replace(name, to));
    };
  }

  /** Returns what becomes of a record's owner on the way back. */
  DomainName restoreOwner(DomainName owner, DomainName asked, DomainName sent) {
    return restore(
        owner, ownerRules, auto || (mode.equals("exact") && setting.since(1, 2, 5)), asked, sent);
  }

  /** Returns what becomes of the name that a record points to. */
  DomainName restoreValue(DomainName value, DomainName asked, DomainName sent) {
    return restore(
        value, valueRules, auto || (mode.equals("exact") && setting.since(1, 8, 4)), asked, sent);
  }

  private DomainName restore(
      DomainName name,
      List<UnaryOperator<String>> rules,
      boolean automatic,
      DomainName asked,
      DomainName sent) {
    String text = name.absolute();
    for (int index = rules.size() - 1; index >= 0 && text.length() < FAR_TOO_LONG; index--) {
      text = rules.get(index).apply(text);
    }
    if (automatic && mode.equals("suffix")) {
      text = swapSuffix(text, to, from);
    } else if (automatic && DomainName.of(text).isIn(sent)) {
      text = swapSuffix(text, sent.absolute(), asked.absolute());
    }
    return DomainName.of(text);
  }

  Stream<DomainName> samples() {
    Zones zones = setting.zones(List.of());
    if (!field.equals("name") || !readable) {
      return Stream.empty();
    }
    Stream<DomainName> candidates =
        switch (mode) {
          case "regex" -> pattern.flatMap(found -> found.sample(zones)).stream();
          case "exact" -> Stream.of(DomainName.of(from));
          case "suffix" ->
              Stream.of(SampleNames.LABEL + "." + from, SampleNames.LABEL + from)
                  .map(DomainName::of);
          default ->
              Stream.concat(
                  Stream.of(from, SampleNames.LABEL + from).map(DomainName::of),
                  zones.names().stream().map(zone -> DomainName.of(from).under(zone)));
        };
    return candidates.filter(name -> name.isEncodable() && zones.hold(name)).limit(1);
  }

  private static String swapSuffix(String name, String suffix, String replacement) {
    return name.endsWith(suffix)
        ? name.substring(0, name.length() - suffix.length()) + replacement
        : name;
  }

  private static String take(Deque<Word> words) {
    return words.isEmpty() ? "" : words.removeFirst().text();
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }

  private static String normal(String name) {
    return DomainName.of(name).absolute();
  }
}
