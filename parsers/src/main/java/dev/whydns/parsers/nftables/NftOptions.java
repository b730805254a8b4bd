package dev.whydns.parsers.nftables;

import dev.whydns.source.FilePath;
import dev.whydns.source.Limits;
import dev.whydns.source.Source;
import dev.whydns.text.Printable;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What an nftables text is, and which files it may include. Immutable. */
public final class NftOptions {
  /** How much of the kernel's state a text shows, from most to least. */
  enum Extent {
    RULESET,
    TABLES,
    CHAINS,
    LINES
  }

  final boolean listing;
  final Extent extent;
  final boolean terse;
  final Map<FilePath, Source> files;
  final Set<FilePath> wholeFolders;
  final Limits limits;

  private NftOptions(
      boolean listing,
      Extent extent,
      boolean terse,
      Map<FilePath, Source> files,
      Set<FilePath> wholeFolders,
      Limits limits) {
    this.listing = listing;
    this.extent = extent;
    this.terse = terse;
    this.files = files;
    this.wholeFolders = wholeFolders;
    this.limits = limits;
  }

  /** A file for {@code nft -f}. A problem is an error if nft would refuse the file. */
  public static NftOptions file() {
    return new NftOptions(false, Extent.RULESET, false, Map.of(), Set.of(), Limits.standard());
  }

  /**
   * The output of {@code nft list ruleset}. These rules are loaded, so only a limit gives an error,
   * and text that is cut off gives a partial ruleset.
   */
  public static NftOptions listing() {
    return new NftOptions(true, Extent.RULESET, false, Map.of(), Set.of(), Limits.standard());
  }

  /** Says that there may be other tables, as after {@code nft list table}. */
  public NftOptions someTables() {
    return showing(Extent.TABLES);
  }

  /** Says that its tables may have other chains, as after {@code nft list chain}. */
  public NftOptions someChains() {
    return showing(Extent.CHAINS);
  }

  /** Says that any line may be missing, as after {@code grep} or {@code nft list chains}. */
  public NftOptions filtered() {
    return showing(Extent.LINES);
  }

  private NftOptions showing(Extent part) {
    Extent least = Collections.max(List.of(extent, part));
    return new NftOptions(listing, least, terse, files, wholeFolders, limits);
  }

  /** Says that the elements of sets are left out, as by {@code nft --terse}. */
  public NftOptions terse() {
    return new NftOptions(listing, extent, true, files, wholeFolders, limits);
  }

  /** Supplies files that may be included. A relative include is taken from /etc, as nft does. */
  public NftOptions withFiles(Map<FilePath, Source> more) {
    Map<FilePath, Source> all = new TreeMap<>(files);
    all.putAll(more);
    return new NftOptions(listing, extent, terse, all, wholeFolders, limits);
  }

  /** States that a folder holds no files but the supplied ones. */
  public NftOptions withWholeFolder(FilePath folder) {
    Set<FilePath> all = new HashSet<>(wholeFolders);
    all.add(folder);
    return new NftOptions(listing, extent, terse, files, all, limits);
  }

  /** States how large and how deeply nested the ruleset may be. */
  public NftOptions within(Limits stated) {
    return new NftOptions(listing, extent, terse, files, wholeFolders, stated);
  }

  @Override
  public String toString() {
    return listing ? "nft listing" : Printable.of("nft file with " + files.keySet());
  }
}
