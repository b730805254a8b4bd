package dev.whydns.packet;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The values that something can take, each with bounds on its probability and one way to it. Ways
 * that lead to the same value merge, which keeps forks from multiplying.
 */
final class Spread<T> {
  record Way(Share share, StepChain steps) {}

  /** A value's own share, and the share of it that goes on to some later value. */
  private record Part(Way first, Way rest) {
    double room() {
      return first.share().most() - first.share().least();
    }
  }

  private final Map<T, Way> ways;

  private Spread(Map<T, Way> ways) {
    this.ways = ways;
  }

  static <T> Spread<T> of(T value) {
    return new Spread<>(Map.of(value, new Way(Share.ALL, StepChain.NONE)));
  }

  static <T> Spread<T> chance(double probability, Spread<T> hit, Spread<T> miss) {
    if (probability <= 0 || probability >= 1) {
      return probability <= 0 ? miss : hit;
    }
    Map<Boolean, Way> sides = new LinkedHashMap<>();
    sides.put(true, new Way(new Share(probability, probability), StepChain.NONE));
    sides.put(false, new Way(new Share(1 - probability, 1 - probability), StepChain.NONE));
    return new Spread<>(sides).then(side -> side ? hit : miss);
  }

  /** One of two holds, and nobody knows which. The doubt is noted where it makes a difference. */
  static <T> Spread<T> either(PacketStep doubt, Spread<T> first, Spread<T> second) {
    Way never = new Way(Share.NONE, StepChain.NONE);
    Map<T, Way> ways = new LinkedHashMap<>();
    for (Spread<T> side : List.of(first, second)) {
      for (T value : side.values()) {
        Share a = first.ways.getOrDefault(value, never).share();
        Share b = second.ways.getOrDefault(value, never).share();
        StepChain steps =
            second.ways.getOrDefault(value, first.ways.getOrDefault(value, never)).steps();
        ways.put(
            value,
            new Way(
                new Share(Math.min(a.least(), b.least()), Math.max(a.most(), b.most())),
                a.equals(b) ? steps : StepChain.of(doubt).then(steps)));
      }
    }
    return new Spread<>(ways);
  }

  static <T> Spread<T> decide(
      Truth truth, PacketStep doubt, Supplier<Spread<T>> yes, Supplier<Spread<T>> no) {
    return switch (truth) {
      case YES -> yes.get();
      case NO -> no.get();
      case MAYBE -> either(doubt, yes.get(), no.get());
    };
  }

  Set<T> values() {
    return ways.keySet();
  }

  Map<T, Way> ways() {
    return ways;
  }

  Spread<T> after(PacketStep step) {
    return after(StepChain.of(step));
  }

  private Spread<T> after(StepChain before) {
    if (before.equals(StepChain.NONE)) {
      return this;
    }
    // Most spreads have one value, and to hash it is dearer than all else here.
    if (ways.size() == 1) {
      Map.Entry<T, Way> only = ways.entrySet().iterator().next();
      Way way = only.getValue();
      return new Spread<>(Map.of(only.getKey(), new Way(way.share(), before.then(way.steps()))));
    }
    Map<T, Way> longer = new LinkedHashMap<>();
    ways.forEach((value, way) -> longer.put(value, new Way(way.share(), before.then(way.steps()))));
    return new Spread<>(longer);
  }

  <R> Spread<R> map(Function<T, R> change) {
    return then(value -> of(change.apply(value)));
  }

  <R> Spread<R> then(Function<T, Spread<R>> next) {
    if (ways.size() == 1) {
      Map.Entry<T, Way> only = ways.entrySet().iterator().next();
      return next.apply(only.getKey()).after(only.getValue().steps());
    }
    Map<R, List<Part>> parts = new LinkedHashMap<>();
    ways.forEach(
        (value, first) ->
            next.apply(value)
                .ways
                .forEach(
                    (result, rest) ->
                        parts
                            .computeIfAbsent(result, key -> new ArrayList<>(2))
                            .add(new Part(first, rest))));
    double settled = ways.values().stream().mapToDouble(way -> way.share().least()).sum();
    double possible = ways.values().stream().mapToDouble(way -> way.share().most()).sum();
    Map<R, Way> joined = new LinkedHashMap<>();
    parts.forEach(
        (result, list) -> joined.put(result, join(list, 1 - settled, possible - settled)));
    return new Spread<>(joined);
  }

  /** The shares add up to one, so what is not settled goes where it helps most, or least. */
  private static Way join(List<Part> parts, double unsettled, double allRoom) {
    double least = 0;
    double most = 0;
    double roomElsewhere = allRoom;
    Part likeliest = parts.get(0);
    for (Part part : parts) {
      least += part.first().share().least() * part.rest().share().least();
      most += part.first().share().least() * part.rest().share().most();
      roomElsewhere -= part.room();
      likeliest = part.first().share().most() > likeliest.first().share().most() ? part : likeliest;
    }
    least += fill(parts, unsettled - roomElsewhere, Comparator.naturalOrder(), Share::least);
    most += fill(parts, unsettled, Comparator.reverseOrder(), Share::most);
    return new Way(
        new Share(Math.min(least, 1), Math.min(most, 1)),
        likeliest.first().steps().then(likeliest.rest().steps()));
  }

  private static double fill(
      List<Part> parts, double amount, Comparator<Double> order, Function<Share, Double> bound) {
    parts.sort(Comparator.comparing(part -> bound.apply(part.rest().share()), order));
    double left = Math.max(amount, 0);
    double sum = 0;
    for (Part part : parts) {
      double taken = Math.min(left, part.room());
      sum += taken * bound.apply(part.rest().share());
      left -= taken;
    }
    return sum;
  }
}
