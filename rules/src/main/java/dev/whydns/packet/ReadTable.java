package dev.whydns.packet;

import dev.whydns.nftables.NftTable;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The chains of one table of either tool. Each is read when the first packet meets it. */
final class ReadTable {
  private final String name;
  private final Optional<NftTable> nft;
  private final Function<String, Optional<ReadChain>> reader;
  private final Map<String, Optional<ReadChain>> chains = new ConcurrentHashMap<>();

  ReadTable(String name, Optional<NftTable> nft, Function<String, Optional<ReadChain>> reader) {
    this.name = name;
    this.nft = nft;
    this.reader = reader;
  }

  static ReadTable unseen(String name) {
    return new ReadTable(name, Optional.empty(), chain -> Optional.empty());
  }

  Optional<ReadChain> chain(String chain) {
    return chains.computeIfAbsent(chain, reader);
  }

  Optional<NftTable> nft() {
    return nft;
  }

  @Override
  public String toString() {
    return name;
  }
}
