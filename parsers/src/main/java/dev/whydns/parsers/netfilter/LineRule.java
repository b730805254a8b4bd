package dev.whydns.parsers.netfilter;

import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.Counters;
import dev.whydns.netfilter.FirewallRule;
import dev.whydns.netfilter.Match;
import dev.whydns.netfilter.Target;
import dev.whydns.parsers.lines.Excerpts;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A rule as its line. What was read of it is kept only in a small text, which can afford that. */
final class LineRule implements FirewallRule {
  private static final Function<Span, RuleLine> SAVED = RuleLineReader::readOnce;
  private static final Pattern TO_ONE_ADDRESS =
      Pattern.compile("-A KUBE-SERVICES (?:! -s [\\d./]++ )?-d ([\\d.]++)/32 ");

  private final Span line;
  private final Function<Span, RuleLine> syntax;
  private final boolean shared;
  private volatile @Nullable RuleLine kept;

  /** Returns the rule on a line in the syntax of iptables-save. */
  static LineRule saved(Span line) {
    return new LineRule(line, SAVED, !Excerpts.isLong(line.source()));
  }

  LineRule(Span line, Function<Span, RuleLine> syntax) {
    this(line, syntax, false);
  }

  /**
   * Makes a rule whose reading other machines may share.
   *
   * @param shared whether the syntax gives spans in a copy of the line by itself
   */
  private LineRule(Span line, Function<Span, RuleLine> syntax, boolean shared) {
    this.shared = shared;
    this.line = line;
    this.syntax = syntax;
  }

  RuleLine read() {
    return shared ? reading().movedTo(line) : reading();
  }

  private RuleLine reading() {
    RuleLine read = kept;
    if (read == null) {
      read = syntax.apply(line);
      kept = Excerpts.isLong(line.source()) ? null : read;
    }
    return read;
  }

  @Override
  public Span span() {
    return line;
  }

  @Override
  public List<Located<Match>> matches() {
    return shared ? reading().matchesAt(line) : reading().matches();
  }

  @Override
  public Optional<Located<Target>> target() {
    return shared ? reading().targetAt(line) : reading().target();
  }

  /** kube-proxy writes a rule for each service, so those are told without being read in full. */
  @Override
  public Optional<IpAddress> onlyDestination() {
    if (!Excerpts.isLong(line.source())) {
      return FirewallRule.super.onlyDestination();
    }
    Matcher saved = TO_ONE_ADDRESS.matcher(line.source().text()).region(line.start(), line.end());
    return saved.lookingAt()
        ? IpAddress.parse(saved.group(1)).or(FirewallRule.super::onlyDestination)
        : FirewallRule.super.onlyDestination();
  }

  @Override
  public Optional<Counters> counters() {
    return reading().counters();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof LineRule that && line.equals(that.line) && syntax.equals(that.syntax);
  }

  @Override
  public int hashCode() {
    return line.hashCode();
  }

  @Override
  public String toString() {
    return span().text();
  }
}
