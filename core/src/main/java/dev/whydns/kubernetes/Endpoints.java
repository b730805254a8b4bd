package dev.whydns.kubernetes;

import dev.whydns.net.IpAddress;
import dev.whydns.source.Located;
import dev.whydns.source.Word;
import java.util.List;
import java.util.Optional;

/**
 * An Endpoints object or an EndpointSlice.
 *
 * @param service the name of the service that it belongs to
 * @param complete false if a table left addresses out
 */
public record Endpoints(Metadata metadata, String service, List<Subset> subsets, boolean complete)
    implements ClusterObject {
  /**
   * Addresses that share ports.
   *
   * @param detailed false for a table, which shows port numbers but no names or protocols
   */
  public record Subset(List<Address> addresses, List<Port> ports, boolean detailed) {}

  /**
   * One backend, with the name of its pod if that is shown.
   *
   * @param ready whether DNS publishes it
   * @param serving whether it takes traffic, as one that is terminating still may
   */
  public record Address(
      Located<IpAddress> address,
      boolean ready,
      boolean serving,
      Optional<String> hostname,
      Optional<String> pod,
      Optional<Word> node,
      Optional<String> zone) {
    /** Makes an address of which a table or a description shows no more. */
    public Address(Located<IpAddress> address, boolean ready) {
      this(
          address,
          ready,
          ready,
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty());
    }
  }

  public List<Address> addresses() {
    return subsets.stream().flatMap(subset -> subset.addresses().stream()).toList();
  }
}
