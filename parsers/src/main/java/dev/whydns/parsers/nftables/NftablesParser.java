package dev.whydns.parsers.nftables;

import dev.whydns.nftables.NftRuleset;
import dev.whydns.source.Parsed;
import dev.whydns.source.Source;
import java.util.List;

/** Reads nftables rules. What it does not know is kept as an unknown match or target. */
public final class NftablesParser {
  private NftablesParser() {}

  /** Reads a file alone, as {@code nft -f} would. The files that it includes are unknown. */
  public static Parsed<NftRuleset> parse(Source source) {
    return parse(source, NftOptions.file());
  }

  /** Reads a file with those that it includes, or what {@code nft list} printed. */
  public static Parsed<NftRuleset> parse(Source source, NftOptions options) {
    NftReading reading = new NftReading(options);
    try {
      NftRuleset ruleset = new NftCommands(reading).read(source);
      return new Parsed<>(ruleset, reading.problems());
    } catch (NftReading.PastLimit refusal) {
      return new Parsed<>(
          new NftCommands.Tables(source, List.of(), false, List.of()), List.of(refusal.problem()));
    }
  }
}
