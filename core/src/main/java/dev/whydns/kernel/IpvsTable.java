package dev.whydns.kernel;

import dev.whydns.net.Endpoint;
import dev.whydns.snapshot.Observation;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Optional;

/**
 * The virtual services of IPVS, as {@code ipvsadm} lists them.
 *
 * @param whole whether every service is here with all its servers
 */
public record IpvsTable(List<VirtualService> services, boolean whole, Span span)
    implements Observation {
  /** An address that IPVS spreads over the servers whose weight is above zero. */
  public record VirtualService(
      Endpoint address, boolean tcp, List<Located<Endpoint>> servers, Span span) {
    public VirtualService {
      servers = List.copyOf(servers);
    }
  }

  public IpvsTable {
    services = List.copyOf(services);
  }

  public Optional<VirtualService> service(Endpoint address, boolean tcp) {
    return services.stream()
        .filter(service -> service.address.equals(address) && service.tcp == tcp)
        .findFirst();
  }
}
