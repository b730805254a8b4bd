package dev.whydns.netfilter.state;

import dev.whydns.nftables.NftRuleset;
import dev.whydns.snapshot.Observation;
import dev.whydns.snapshot.Place;
import dev.whydns.source.FilePath;
import java.util.List;

/** A file that nft would accept, with the files that it includes. It may not be loaded. */
public record NftablesFile(FilePath path, NftRuleset ruleset) implements Observation {
  @Override
  public Object subject() {
    return List.of(NftablesFile.class, path);
  }

  /** Returns what the files of a place would load. */
  public static List<NftRuleset> at(Place place) {
    return place.all(NftablesFile.class).stream().map(NftablesFile::ruleset).toList();
  }
}
