package dev.whydns.parsers.nftables;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.whydns.nftables.NftChain;
import dev.whydns.nftables.NftFamily;
import dev.whydns.nftables.NftSet;
import dev.whydns.nftables.NftTable;
import dev.whydns.parsers.nftables.NftOptions.Extent;
import dev.whydns.source.Span;
import dev.whydns.text.Printable;
import dev.whydns.text.Prose;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A table while its block, and the commands that change it, are being read. */
final class NftTableDraft {
  static final Set<String> OBJECTS =
      Set.of("counter", "quota", "limit", "ct", "secmark", "synproxy", "flowtable", "tunnel");

  private static final Set<String> SET_CHANGES = Set.of("add", "update", "delete");

  private record Finished(
      NftFamily family,
      String name,
      Span span,
      boolean isDormant,
      ImmutableMap<String, NftChain> byName,
      List<NftSet> sets,
      boolean showsAllChains)
      implements NftTable {
    @Override
    public List<NftChain> chains() {
      return byName.values().asList();
    }

    @Override
    public Optional<NftChain> chain(String chain) {
      return Optional.ofNullable(byName.get(chain));
    }

    @Override
    public String toString() {
      return Printable.of("table " + family + " " + name);
    }
  }

  private final NftFamily family;
  private final String name;
  private final Span span;
  private final Preprocessor script;
  private final NftReading reading;
  private final Map<String, NftChainDraft> chains = new LinkedHashMap<>();
  private final Map<String, NftSetDraft> sets = new LinkedHashMap<>();
  private final Set<String> changedSets = new HashSet<>();
  private boolean dormant;
  private boolean whole;
  private boolean hasGap;

  NftTableDraft(NftFamily family, String name, Span span, Preprocessor script, NftReading reading) {
    this.family = family;
    this.name = name;
    this.span = span;
    this.script = script;
    this.reading = reading;
    whole = reading.options().extent.compareTo(Extent.TABLES) <= 0;
    hasGap = reading.options().extent == Extent.LINES;
  }

  /** Notes that something unseen may have added chains, rules or elements. */
  void noteGap() {
    hasGap = true;
  }

  void read(Lexeme block) {
    whole &= block.kind() == Lexeme.Kind.BRACES;
    dormant = false;
    script.forEach(block.lines(), this::declaration);
  }

  private void declaration(Phrase phrase) {
    if (phrase.take("chain")) {
      chainCommand("add", phrase, false);
    } else if (phrase.take("set") || phrase.take("map")) {
      setCommand("add", phrase);
    } else if (phrase.take("flags")) {
      dormant |= phrase.rest().stream().anyMatch(flag -> flag.is("dormant"));
    } else if (!phrase.takeAny(OBJECTS) && !phrase.take("comment")) {
      whole = false;
      hasGap |= !reading.options().listing;
      if (phrase.peek().kind() != Lexeme.Kind.HOLE) {
        reading.refuse(
            phrase.peek().span(),
            Prose.quote(phrase.peek().text())
                + " cannot stand in a table; a rule belongs in a chain");
      }
    }
  }

  void flush() {
    reading.countWords(chains.size(), span);
    chains.values().forEach(NftChainDraft::flush);
  }

  void chainCommand(String verb, Phrase phrase, boolean mustExist) {
    boolean deletes = verb.equals("delete") || verb.equals("destroy");
    if (deletes && phrase.take("handle")) {
      noteGap();
      return;
    }
    String chain = phrase.name();
    if (deletes) {
      // With a block, the command takes only some devices from the chain.
      hasGap |= phrase.hasMore();
      chains.remove(chain);
    } else if (verb.equals("flush")) {
      existing(chain, phrase.since(0), mustExist).flush();
    } else if (verb.equals("rename")) {
      NftChainDraft renamed = existing(chain, phrase.since(0), mustExist);
      chains.remove(chain);
      chains.put(phrase.name(), renamed);
    } else {
      NftChainDraft draft = declare(chain, phrase.since(0));
      if (phrase.peek().isBraces()) {
        fill(draft, phrase.next());
      } else if (reading.options().listing) {
        draft.noteGap();
      }
    }
  }

  private NftChainDraft declare(String chain, Span where) {
    return chains.computeIfAbsent(chain, key -> new NftChainDraft(family, where, reading));
  }

  private NftChainDraft existing(String chain, Span where, boolean mustExist) {
    if (!chains.containsKey(chain)) {
      whole = false;
      declare(chain, where).noteGap();
      if (mustExist) {
        reading.refuse(where, this + " has no chain " + Prose.quote(chain));
      }
    }
    return declare(chain, where);
  }

  private void fill(NftChainDraft chain, Lexeme block) {
    if (block.kind() == Lexeme.Kind.OPEN_BRACES) {
      chain.noteGap();
    }
    script.forEach(
        block.lines(),
        phrase -> {
          Phrase filled = new Phrase(rule(phrase.rest()));
          if (!chain.readSetting(filled)) {
            chain.append(filled.rest());
          }
        });
  }

  void ruleCommand(String verb, Phrase phrase, boolean mustExist) {
    int start = phrase.position();
    NftChainDraft chain = existing(phrase.name(), phrase.since(start), mustExist);
    chain.command(verb, phrase, this::rule);
  }

  /** Fills in a rule's variables, and makes a chain of the block in {@code jump { ... }}. */
  private List<Lexeme> rule(List<Lexeme> written) {
    List<Lexeme> words = new ArrayList<>(written);
    for (int at = 1; at < words.size(); at++) {
      Lexeme block = words.get(at);
      if (block.isBraces() && (words.get(at - 1).is("jump") || words.get(at - 1).is("goto"))) {
        reading.countWords(block.span().length(), block.span());
        String chain = "the chain at " + block.span();
        fill(declare(chain, block.span().part(0, 1)), block);
        words.set(at, Lexeme.of(Lexeme.Kind.QUOTED, chain, block.span()));
      } else if (block.keyword().startsWith("@")
          && SET_CHANGES.contains(words.get(at - 1).keyword())) {
        changedSets.add(block.text().substring(1));
      }
    }
    return script.expand(words);
  }

  void setCommand(String verb, Phrase phrase) {
    String set = phrase.name();
    if (verb.equals("delete") || verb.equals("destroy")) {
      sets.remove(set);
      return;
    }
    NftSetDraft draft =
        sets.computeIfAbsent(set, key -> new NftSetDraft(key, phrase.since(0), reading));
    if (verb.equals("flush")) {
      draft.flush();
      return;
    }
    Lexeme block = phrase.next();
    if (block.kind() != Lexeme.Kind.BRACES) {
      draft.noteGap();
    }
    script.forEach(
        block.lines(), line -> draft.readSetting(new Phrase(script.expand(line.rest()))));
  }

  void elementCommand(String verb, Phrase phrase, boolean mustExist) {
    String set = phrase.name();
    NftSetDraft draft = sets.get(set);
    if (draft != null && phrase.hasMore()) {
      Phrase elements = new Phrase(script.expand(phrase.rest()));
      if (verb.equals("delete") || verb.equals("destroy")) {
        draft.delete(elements);
      } else {
        draft.add(elements);
      }
    } else if (draft == null && mustExist) {
      reading.refuse(phrase.since(0), this + " has no set " + Prose.quote(set));
    }
  }

  /**
   * Reads the rules, now that every chain and set is known.
   *
   * @param startedEmpty whether nothing can have been loaded before the text
   */
  NftTable finish(boolean startedEmpty) {
    if (hasGap) {
      chains.values().forEach(NftChainDraft::noteGap);
      sets.values().forEach(NftSetDraft::noteGap);
    }
    Maps.filterKeys(sets, changedSets::contains).values().forEach(NftSetDraft::noteGap);
    TableScope scope =
        new TableScope(family, chains.keySet(), sets, startedEmpty && whole && !hasGap, reading);
    ImmutableMap.Builder<String, NftChain> finished = ImmutableMap.builder();
    chains.forEach((chain, draft) -> finished.put(chain, draft.finish(chain, scope)));
    return new Finished(
        family,
        name,
        span,
        dormant,
        finished.buildOrThrow(),
        sets.values().stream().map(NftSetDraft::finish).toList(),
        whole && !hasGap);
  }

  @Override
  public String toString() {
    return Printable.of("table " + family + " " + name);
  }
}
