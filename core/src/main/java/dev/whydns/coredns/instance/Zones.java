package dev.whydns.coredns.instance;

import com.google.common.collect.Iterables;
import dev.whydns.coredns.Corefile;
import dev.whydns.coredns.ServerBlock;
import dev.whydns.coredns.ServerKey;
import dev.whydns.net.DomainName;
import dev.whydns.source.Version;
import dev.whydns.source.Word;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The zones that a plugin works on.
 *
 * @param partial whether an unknown value stands for more
 */
public record Zones(List<DomainName> names, boolean partial) {
  public static final Zones NONE = new Zones(List.of(), false);
  public static final Zones ALL = new Zones(List.of(DomainName.ROOT), false);

  public static Zones of(List<Word> words, Version release) {
    List<DomainName> names = new ArrayList<>();
    for (Word word : words) {
      if (!Corefile.isUnknown(word)) {
        names.addAll(ZoneSyntax.of(word.text()).zones(release));
      }
    }
    return new Zones(List.copyOf(names), Iterables.any(words, Corefile::isUnknown));
  }

  /** Reads a plugin's zone arguments, which default to the zones of its block. */
  public static Zones of(List<Word> words, ServerBlock block, Version release) {
    return words.isEmpty() ? of(block.keys(), release, key -> true) : of(words, release);
  }

  /** Returns the zones of the keys that pass a test. */
  public static Zones of(List<ServerKey> keys, Version release, Predicate<ServerKey> which) {
    Set<DomainName> names = new LinkedHashSet<>();
    boolean partial = false;
    for (ServerKey key : keys) {
      if (which.test(key)) {
        names.addAll(
            key.range().isPresent()
                ? ZoneSyntax.of(key.word().text()).zones(release)
                : key.zones());
        partial |= key.zones().isEmpty();
      }
    }
    return new Zones(List.copyOf(names), partial);
  }

  /** Returns the longest zone that holds a name. */
  public Optional<DomainName> match(DomainName name) {
    return names.stream().filter(name::isIn).max(Comparator.comparingInt(DomainName::labelCount));
  }

  public boolean hold(DomainName name) {
    return Iterables.any(names, name::isIn);
  }
}
