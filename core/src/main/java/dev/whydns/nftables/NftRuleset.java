package dev.whydns.nftables;

import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.source.Source;
import java.util.List;
import java.util.Optional;

/** The nftables tables that a listing shows, or that a file leaves once it is loaded. */
public interface NftRuleset {
  /** Returns the text that was read. */
  Source source();

  /** Returns the tables in the order in which they were made. */
  List<NftTable> tables();

  /** Returns the table of a family and a name. */
  default Optional<NftTable> table(NftFamily family, String name) {
    return tables().stream()
        .filter(table -> table.family() == family && table.name().equals(name))
        .findFirst();
  }

  /** Tells whether these are all tables. That is unknown after {@code nft list table}. */
  boolean showsAllTables();

  /** Returns the paths and patterns that the text includes, whether or not they were supplied. */
  List<Located<FilePath>> includes();
}
