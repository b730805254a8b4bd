package dev.whydns.forwarder;

import dev.whydns.net.DomainName;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The names to which a setting applies. */
public record NameGroup(Shape shape, String text) {
  public static final NameGroup ALL = zone(DomainName.ROOT);
  public static final NameGroup DOTLESS = new NameGroup(Shape.DOTLESS, "");

  /** How the text is compared with a name. */
  public enum Shape {
    /** A name and all below it. */
    ZONE,
    EXACT,
    /** Names that end so, even in the middle of a label. */
    ENDING,
    DOTLESS
  }

  public static NameGroup zone(DomainName zone) {
    return new NameGroup(Shape.ZONE, zone.isRoot() ? "" : zone.toString());
  }

  public static NameGroup zone(String zone) {
    return zone(DomainName.of(zone));
  }

  public static List<NameGroup> zones(List<DomainName> zones) {
    return zones.stream().map(NameGroup::zone).toList();
  }

  public static NameGroup exact(DomainName name) {
    return new NameGroup(Shape.EXACT, name.toString());
  }

  /** Returns those of some settings that apply to a name, the closest first. */
  public static <T> List<T> fitting(
      DomainName name, List<T> settings, Function<T, NameGroup> patternOf) {
    return settings.stream()
        .filter(setting -> patternOf.apply(setting).matches(name))
        .sorted(Comparator.comparingInt(setting -> -patternOf.apply(setting).closeness()))
        .toList();
  }

  public boolean matches(DomainName name) {
    return switch (shape) {
      case ZONE -> name.toString().endsWith(text) && name.isIn(DomainName.of(text));
      case EXACT -> name.toString().equals(text);
      case ENDING -> name.toString().endsWith(text);
      case DOTLESS -> name.labelCount() == 1;
    };
  }

  /** Returns the domain that the pattern names, which the dotless one does not. */
  public Optional<DomainName> domain() {
    return shape == Shape.DOTLESS
        ? Optional.empty()
        : Optional.of(DomainName.of(text.startsWith(".") ? text.substring(1) : text));
  }

  private int closeness() {
    return shape == Shape.DOTLESS ? 1 : 2 * text.length();
  }
}
