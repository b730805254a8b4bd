package dev.whydns.simulation.coredns.release;

import dev.whydns.simulation.coredns.release.LineFault.Kind;
import dev.whydns.simulation.coredns.release.SyntaxRow.Mark;
import dev.whydns.source.Version;
import dev.whydns.source.Word;
import dev.whydns.text.Prose;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads one plugin's lines of a server block as a release's set-up code does: as one stream of
 * words, in which a brace counts only where the code looks for one. CoreDNS stops at the first
 * objection; this goes on at the next line.
 */
final class SetupReader {
  private static final int MOST_OBJECTIONS = 50;

  private final String plugin;
  private final PluginSyntax anyRelease;
  private final PluginSyntax syntax;
  private final Version release;
  private final List<SetupWord> tokens;
  private final List<Objection> objections = new ArrayList<>();
  private final Set<Word> refused = new HashSet<>();
  private final List<Stanza> stanzas = new ArrayList<>();
  private int at;

  /** The first word since the plugin's name that the code takes for that name again. */
  private @Nullable SetupWord stray;

  /** Reads the tokens of a plugin that the release has. */
  SetupReader(PluginSyntax anyRelease, Version release, List<SetupWord> tokens) {
    this.plugin = tokens.get(0).text();
    this.anyRelease = anyRelease;
    this.syntax = anyRelease.in(release);
    this.release = release;
    this.tokens = tokens;
    boolean readsOn = true;
    while (readsOn && hasMore()) {
      readsOn = readStanza();
    }
  }

  List<Objection> objections() {
    return objections;
  }

  List<Stanza> stanzas() {
    return stanzas;
  }

  /** Tells whether the line that starts with this word is let through. */
  boolean accepts(Word setting) {
    return !refused.contains(setting);
  }

  private boolean readStanza() {
    SetupWord name = tokens.get(at++);
    if (name.is(plugin)) {
      stray = null;
    } else if (stray == null) {
      stray = name;
    }
    List<SetupWord> arguments = restOfLine();
    SyntaxRow form = match(name, plugin, syntax.forms(), arguments).orElse(syntax.forms().get(0));
    at += arguments.size();
    if (form.has(Mark.ONCE) && !stanzas.isEmpty()) {
      object(Kind.REPEATED, name, name, plugin + " may be used only once in a server block");
    }
    Stanza stanza = new Stanza(name, arguments, new ArrayList<>());
    stanzas.add(stanza);
    int before = refused.size();
    if (hasMore() && tokens.get(at).is("{") && !tokens.get(at).startsLine()) {
      readBlock(form, stanza);
    }
    if (refused.size() == before && accepts(name.word())) {
      checkNeeds(form, name, plugin, stanza);
    }
    return !form.has(Mark.FIRST);
  }

  private void readBlock(SyntaxRow form, Stanza stanza) {
    SetupWord brace = tokens.get(at++);
    boolean readsBlock = !syntax.options().isEmpty() || form.has(Mark.LAX) || form.has(Mark.BLOCK);
    if (!readsBlock && hasMore() && tokens.get(at).is("}")) {
      object(Kind.INVALID, stanza.name(), brace, plugin + " takes no block, not even an empty one");
    }
    Map<SetupWord, SyntaxRow> accepted = new LinkedHashMap<>();
    while (hasMore() && !tokens.get(at).is("}")) {
      SetupWord name = tokens.get(at++);
      readOption(form, stanza, name).ifPresent(row -> accepted.put(name, row));
    }
    at++;
    accepted.forEach((name, row) -> checkNeeds(row, name, title(name), stanza));
  }

  private Optional<SyntaxRow> readOption(SyntaxRow form, Stanza stanza, SetupWord name) {
    List<SetupWord> arguments = restOfLine();
    List<SyntaxRow> named = syntax.option(name.text());
    List<SyntaxRow> rows = named.isEmpty() ? syntax.option("*") : named;
    if (name.unknown() || name.is("import")) {
      stanza.options().add(new Stanza.Option(new SetupWord(name.word(), true, true), arguments));
      skipLine();
      return Optional.empty();
    }
    if (rows.isEmpty()) {
      if (!form.has(Mark.LAX)) {
        objectToName(name, stanza);
      }
      skipLine();
      return Optional.empty();
    }
    Optional<SyntaxRow> row = match(name, title(name), rows, arguments);
    if (row.isEmpty() || arguments.stream().anyMatch(SetupWord::unknown)) {
      skipLine();
    } else {
      at += row.get().takes(arguments.size());
    }
    row.ifPresent(matched -> checkOrder(matched, name, stanza));
    stanza.options().add(new Stanza.Option(name, arguments));
    return row;
  }

  private Optional<SyntaxRow> match(
      SetupWord name, String title, List<SyntaxRow> rows, List<SetupWord> arguments) {
    LineMatch match = LineMatch.of(rows, arguments, release);
    match.mismatch().ifPresent(mismatch -> objectToArguments(name, title, arguments, mismatch));
    if (match.row().filter(row -> row.isDeprecatedIn(release)).isPresent()) {
      objections.add(
          new Objection(Kind.DEPRECATED, name.word(), name.word(), title + " is deprecated"));
    }
    return match.row();
  }

  private void objectToArguments(
      SetupWord name, String title, List<SetupWord> arguments, Mismatch mismatch) {
    SetupWord blamed = mismatch.index() < arguments.size() ? arguments.get(mismatch.index()) : name;
    String complaint =
        blamed.is("}")
            ? "reads the closing brace as an argument, because it is on the same line"
            : mismatch.complaint();
    object(Kind.INVALID, name, blamed, title + " " + complaint);
  }

  private void objectToName(SetupWord name, Stanza stanza) {
    SetupWord previous = tokens.get(at - 2);
    String option = Prose.quote(name.text());
    if (anyRelease.everHas(name.text())) {
      object(Kind.OPTION, name, name, plugin + " has no option " + option);
    } else if (!name.startsLine() && !previous.is("{") && !stanza.options().isEmpty()) {
      SetupWord owner = stanza.options().get(stanza.options().size() - 1).name();
      object(Kind.INVALID, owner, name, title(owner) + " has an extra argument, " + option);
    } else if (PluginSyntax.names().contains(name.text())) {
      String hint = ", which is a plugin and belongs outside these braces";
      object(Kind.INVALID, name, name, plugin + " has no option " + option + hint);
    } else {
      Objection unknown =
          new Objection(
              Kind.INVALID, name.word(), name.word(), plugin + " has no option " + option);
      object(unknown.suggesting(syntax.optionNames()));
    }
  }

  private void checkOrder(SyntaxRow row, SetupWord name, Stanza earlier) {
    if (row.has(Mark.ONCE) && earlier.has(name.text())) {
      object(Kind.INVALID, name, name, title(name) + " may be given only once");
    }
    for (String option : row.named(Mark.BEFORE)) {
      if (earlier.has(option)) {
        object(
            Kind.INVALID,
            name,
            name,
            plugin
                + " accepts no entry after "
                + option
                + ", but has "
                + Prose.quote(name.text())
                + " there");
      }
    }
  }

  private void checkNeeds(SyntaxRow row, SetupWord name, String title, Stanza stanza) {
    List<String> needed = row.named(Mark.NEEDS);
    if (!needed.isEmpty() && stanza.isComplete() && needed.stream().noneMatch(stanza::has)) {
      List<String> available = needed.stream().filter(syntax::everHas).toList();
      object(Kind.INVALID, name, name, title + " needs " + String.join(" or ", available));
    }
    for (String option : row.named(Mark.EXCLUDES)) {
      if (stanza.isComplete() && stanza.has(option)) {
        object(Kind.INVALID, name, name, title + " cannot be combined with " + option);
      }
    }
  }

  private List<SetupWord> restOfLine() {
    int end = at;
    while (end < tokens.size() && !tokens.get(end).startsLine() && !tokens.get(end).is("{")) {
      end++;
    }
    return tokens.subList(at, end);
  }

  /** Passes the rest of a line and any block that it opens, but not its own block's brace. */
  private void skipLine() {
    for (int depth = 0; at < tokens.size(); at++) {
      SetupWord token = tokens.get(at);
      if (depth == 0 && (token.startsLine() || token.is("}"))) {
        return;
      }
      depth += token.is("{") ? 1 : token.is("}") ? -1 : 0;
    }
  }

  private boolean hasMore() {
    return at < tokens.size() && objections.size() < MOST_OBJECTIONS;
  }

  private String title(SetupWord option) {
    return plugin + " " + option.text();
  }

  private void object(Kind kind, SetupWord setting, SetupWord word, String complaint) {
    object(new Objection(kind, setting.word(), word.word(), complaint));
  }

  private void object(Objection objection) {
    if (stray != null) {
      if (refused.add(stray.word())) {
        String advice = stray.is("{") ? ": the brace must be on the line of " + plugin : "";
        objections.add(
            new Objection(
                Kind.INVALID,
                stray.word(),
                stray.word(),
                plugin + " does not expect " + Prose.quote(stray.text()) + " here" + advice));
      }
    } else if (refused.add(objection.setting())) {
      objections.add(objection);
    }
  }
}
