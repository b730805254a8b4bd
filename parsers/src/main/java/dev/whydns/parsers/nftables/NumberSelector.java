package dev.whydns.parsers.nftables;

import com.google.common.collect.Maps;
import dev.whydns.netfilter.Match;
import dev.whydns.text.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * A property that is a number, after any operations on its bits: {@code (number & keep) ^ flip}.
 *
 * @param flags whether a value with no operator asks for any of its bits
 */
record NumberSelector(
    Scale scale, Function<String, Optional<Long>> names, boolean flags, long keep, long flip)
    implements Selector {
  static final long ALL_BITS = 0xffffffffL;

  /** Says as a {@link Match} that a number is in a range, or has certain bits. */
  interface Scale {
    Optional<Match> between(long first, long last);

    Optional<Match> masked(long value, long mask);
  }

  /** A number with few values, each of which has its own condition. */
  record Listed(NavigableMap<Long, Match> values, Function<List<Match>, Match> join)
      implements Scale {
    @Override
    public Optional<Match> between(long first, long last) {
      return Optional.of(join.apply(List.copyOf(values.subMap(first, true, last, true).values())));
    }

    @Override
    public Optional<Match> masked(long value, long mask) {
      return Optional.of(
          join.apply(List.copyOf(Maps.filterKeys(values, key -> (key & mask) == value).values())));
    }
  }

  /** A number that can be tested under any mask. A range is a choice among prefixes. */
  record Maskable(BiFunction<Integer, Integer, Match> test) implements Scale {
    @Override
    public Optional<Match> between(long first, long last) {
      List<Match> prefixes = new ArrayList<>();
      for (long from = first; from <= last; ) {
        long size = Long.highestOneBit(last - from + 1);
        size = from == 0 ? size : Math.min(size, Long.lowestOneBit(from));
        prefixes.add(test.apply((int) from, (int) -size));
        from += size;
      }
      return Optional.of(Selector.anyOf(prefixes));
    }

    @Override
    public Optional<Match> masked(long value, long mask) {
      return Optional.of(test.apply((int) value, (int) mask));
    }
  }

  /** A number up to {@code most} that can be tested only for a range. */
  record Ranged(long most, BiFunction<Long, Long, Match> test) implements Scale {
    @Override
    public Optional<Match> between(long first, long last) {
      return first > most ? Optional.empty() : Optional.of(test.apply(first, Math.min(last, most)));
    }

    @Override
    public Optional<Match> masked(long value, long mask) {
      return Optional.empty();
    }
  }

  static NumberSelector of(Scale scale, Function<String, Optional<Long>> names) {
    return new NumberSelector(scale, names, false, ALL_BITS, 0);
  }

  static NumberSelector of(Scale scale) {
    return of(scale, name -> Optional.empty());
  }

  NumberSelector asFlags() {
    return new NumberSelector(scale, names, true, keep, flip);
  }

  /** Works out a constant such as {@code syn | ack}. */
  Optional<Long> number(Term term) {
    if (term instanceof Term.Symbol symbol) {
      return Numbers.cStyle(symbol.text(), ALL_BITS).or(() -> names.apply(symbol.text()));
    }
    return term instanceof Term.Binary pair
        ? number(pair.left())
            .flatMap(a -> number(pair.right()).flatMap(b -> calculate(pair.sign(), a, b)))
        : Optional.empty();
  }

  private static Optional<Long> calculate(String sign, long a, long b) {
    return switch (sign) {
      case "|", "," -> Optional.of(a | b);
      case "&" -> Optional.of(a & b);
      case "^" -> Optional.of(a ^ b);
      case "<<" -> Optional.of((a << b) & ALL_BITS);
      case ">>" -> Optional.of(a >> b);
      default -> Optional.empty();
    };
  }

  @Override
  public Optional<Match> is(Term value) {
    if (value instanceof Term.Binary pair && pair.sign().equals("-")) {
      return number(pair.left())
          .flatMap(first -> number(pair.right()).flatMap(last -> between(first, last)));
    }
    if (value instanceof Term.Binary pair && pair.sign().equals("/")) {
      // Flags are written 'value / mask', and other numbers 'value / length of the prefix'.
      return number(pair.right())
          .map(right -> flags ? right : ~(ALL_BITS >> Math.min(right, Integer.SIZE)))
          .flatMap(
              mask ->
                  number(pair.left())
                      .flatMap(left -> keeping(mask).equalTo(flags ? left : left & mask)));
    }
    return number(value).flatMap(this::equalTo);
  }

  @Override
  public Optional<Match> has(Term value) {
    Optional<Long> bits = flags ? number(value) : Optional.empty();
    return bits.isPresent() ? keeping(bits.get()).equalTo(0).map(Selector::not) : is(value);
  }

  @Override
  public Optional<Match> atMost(Term value) {
    return number(value).flatMap(last -> between(0, last));
  }

  private Optional<Match> equalTo(long value) {
    long wanted = value ^ flip;
    if ((wanted & ~keep) != 0) {
      return Optional.of(NEVER);
    }
    return keep == ALL_BITS ? scale.between(wanted, wanted) : scale.masked(wanted, keep);
  }

  private Optional<Match> between(long first, long last) {
    return keep == ALL_BITS && flip == 0 && first <= last
        ? scale.between(first, last)
        : Optional.empty();
  }

  @Override
  public Optional<Selector> combined(String sign, Term operand) {
    return changed(sign, operand).map(Selector.class::cast);
  }

  Optional<NumberSelector> changed(String sign, Term operand) {
    return number(operand)
        .flatMap(
            bits ->
                switch (sign) {
                  case "&" -> Optional.of(keeping(bits));
                  case "|" -> Optional.of(keeping(~bits).flipping(bits));
                  case "^" -> Optional.of(flipping(bits));
                  default -> Optional.empty();
                });
  }

  private NumberSelector keeping(long bits) {
    return new NumberSelector(scale, names, flags, keep & bits, flip & bits);
  }

  private NumberSelector flipping(long bits) {
    return new NumberSelector(scale, names, flags, keep, flip ^ bits);
  }
}
