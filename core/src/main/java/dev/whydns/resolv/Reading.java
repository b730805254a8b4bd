package dev.whydns.resolv;

import dev.whydns.net.DomainName;
import dev.whydns.resolv.Dialect.Trait;
import dev.whydns.resolv.Discard.Reason;
import dev.whydns.resolv.Discard.Setting;
import dev.whydns.source.Located;
import dev.whydns.source.Word;
import dev.whydns.template.Placeholders;
import dev.whydns.text.Prose;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** One pass of a reader over a file: decides which lines count, and hands each to its setting. */
final class Reading {
  private static final Map<String, Setting> SETTINGS =
      Map.of(
          "nameserver",
          Setting.NAMESERVER,
          "search",
          Setting.SEARCH,
          "domain",
          Setting.SEARCH,
          "options",
          Setting.OPTION);

  private final Dialect dialect;
  private final ResolvConf conf;
  private final List<Discard> discards = new ArrayList<>();
  private final ServerList servers;
  private final SearchList search;
  private final OptionSet options;

  Reading(Dialect dialect, ResolvConf conf) {
    this.dialect = dialect;
    this.conf = conf;
    servers = new ServerList(dialect, discards::add);
    search = new SearchList(dialect, discards::add);
    options = new OptionSet(dialect, discards::add);
  }

  ResolverSettings settings() {
    conf.lines().stream().filter(line -> !line.isTemplate()).forEach(this::read);
    List<Located<DomainName>> domains = search.finish();
    options.finish();
    int ndots =
        dialect.has(Trait.NDOTS_NEEDS_SEARCH) && domains.isEmpty() ? 1 : options.number("ndots", 1);
    return new Settings(
        servers.addresses(),
        domains,
        ndots,
        options.number("timeout", 5),
        options.number("attempts", 2),
        options.spans(),
        servers.words(),
        search.words(),
        options.words(),
        servers.hasPlaceholder() || conf.mayHide("nameserver 192.0.2.1", "nameserver 2001:db8::f"),
        holdsPlaceholder(search.words()) || conf.mayHide("search example.test", "search x"),
        holdsPlaceholder(options.words()) || conf.mayHide("options ndots:2", "options rotate"),
        List.copyOf(discards),
        discards.stream().filter(this::isFatal).findFirst());
  }

  private void read(ResolvLine line) {
    String keyword = line.keyword().text();
    Setting setting = SETTINGS.get(keyword);
    boolean mayBeIndented =
        !dialect.has(Trait.KEYWORD_IN_FIRST_COLUMN)
            || (setting == Setting.NAMESERVER && dialect.has(Trait.NAMESERVER_MAY_BE_INDENTED));
    if (setting == null || (keyword.equals("domain") && dialect.has(Trait.DOMAIN_IS_UNKNOWN))) {
      skip(line, setting == null ? intended(line) : Setting.OTHER, Reason.UNKNOWN_KEYWORD)
          .forEach(discards::add);
    } else if (line.isIndented() && !mayBeIndented) {
      skip(line, setting, Reason.INDENTED).forEach(discards::add);
    } else if (line.length() > dialect.limits().lineCharacters()) {
      skip(line, setting, Reason.LINE_TOO_LONG)
          .forEach(lost -> discards.add(lost.withNumber(dialect.limits().lineCharacters())));
    } else if (setting == Setting.NAMESERVER) {
      servers.read(line, arguments(line));
    } else if (setting == Setting.SEARCH) {
      search.read(line, arguments(line));
      if (keyword.equals("domain") && dialect.has(Trait.DOMAIN_ENDS_SERVERS)) {
        servers.endAt(line);
      }
    } else {
      options.read(line, arguments(line));
    }
  }

  private List<Word> arguments(ResolvLine line) {
    if (dialect.has(Trait.CARRIAGE_RETURN_IS_TEXT)) {
      return line.wordsWithCarriageReturns().stream().skip(1).toList();
    }
    return dialect.has(Trait.TRAILING_COMMENTS) ? line.argumentsBeforeComment() : line.arguments();
  }

  private static Stream<Discard> skip(ResolvLine line, Setting setting, Reason reason) {
    List<Word> values = line.argumentsBeforeComment();
    return (setting == Setting.OTHER || values.isEmpty() ? List.of(line.keyword()) : values)
        .stream().map(word -> new Discard(setting, reason, word, line));
  }

  /** Guesses the setting behind a keyword that is misspelt, or glued to something else. */
  private static Setting intended(ResolvLine line) {
    String word = line.keyword().text().replace("\ufeff", "").toLowerCase(Locale.ROOT);
    if (Stream.of("ndots:", "timeout:", "attempts:", "rotate").anyMatch(word::startsWith)) {
      return Setting.OPTION;
    }
    return Dialect.KEYWORDS.stream()
        .filter(word::startsWith)
        .findFirst()
        .or(() -> Prose.nearest(word, Dialect.KEYWORDS))
        .filter(keyword -> !word.startsWith("#") && !word.startsWith(";"))
        .map(SETTINGS::get)
        .orElse(Setting.OTHER);
  }

  private boolean isFatal(Discard discard) {
    return discard.setting() == Setting.NAMESERVER
        && ((discard.reason() == Reason.NO_VALUE && dialect.has(Trait.EMPTY_NAMESERVER_IS_FATAL))
            || ((discard.reason() == Reason.NOT_AN_ADDRESS || discard.reason() == Reason.EXTRA_WORD)
                && dialect.has(Trait.BAD_SERVER_IS_FATAL)));
  }

  private static boolean holdsPlaceholder(List<Word> words) {
    return words.stream().anyMatch(word -> Placeholders.isIn(word.text()));
  }
}
