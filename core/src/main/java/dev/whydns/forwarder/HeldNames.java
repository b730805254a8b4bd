package dev.whydns.forwarder;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Multimaps;
import dev.whydns.hosts.HostsFile;
import dev.whydns.net.DomainName;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.zone.DnsRecord;
import java.util.List;
import java.util.Optional;

/**
 * The records that a server holds by name.
 *
 * @param domains what a dotless name of a hosts file is also known under, the first that fits
 * @param pickedByClient the setting by which a client gets only the addresses near it
 */
public record HeldNames(
    ImmutableListMultimap<DomainName, Located<DnsRecord>> records,
    boolean readsEtcHosts,
    List<HostsFile> hostsFiles,
    List<Domain> domains,
    Optional<Span> pickedByClient) {
  /** The domain of the hosts at some addresses. */
  public record Domain(AddressGroup addresses, DomainName name) {}

  public static HeldNames of(List<Located<DnsRecord>> records) {
    return new HeldNames(byOwner(records), false, List.of(), List.of(), Optional.empty());
  }

  public static ImmutableListMultimap<DomainName, Located<DnsRecord>> byOwner(
      List<Located<DnsRecord>> records) {
    return Multimaps.index(records, record -> record.value().owner());
  }
}
