package dev.whydns.rules.container;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.Cidr;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.rules.topic.ContainerTopics;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.source.Severity;
import dev.whydns.source.Word;
import dev.whydns.view.PlaceView;
import dev.whydns.view.View;
import dev.whydns.view.container.ContainerView;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A DNS server in a Compose project is not at the port or address where its clients ask. */
public final class ContainerServerUnreachable extends Diagnosis {
  static final Rule RULE =
      ContainerTopics.COMPOSE.rule("container-dns-unreachable", ContainerServerUnreachable::find);

  private static final int DNS = 53;
  private static final Pattern DNS_IMAGE =
      Pattern.compile(
          "(?:.*/)?(?:pihole|adguardhome|blocky|dnsmasq|unbound|coredns|bind9?)(?:[:@].*)?");

  private ContainerServerUnreachable(Draft draft, ContainerView container) {
    super(draft.at(container.place()));
  }

  private static List<ContainerServerUnreachable> find(Context context) {
    View view = context.view();
    List<ContainerView> all = ContainerView.all(view);
    List<ContainerServerUnreachable> found = new ArrayList<>();
    for (ContainerView container : all) {
      if (container.isWhole()) {
        unpublished(container, view)
            .or(() -> vacantAddress(container, all, view))
            .ifPresent(
                draft -> {
                  container.unconfirmedBy().ifPresent(draft::toBeConfirmedBy);
                  found.add(new ContainerServerUnreachable(draft, container));
                });
      }
    }
    return found;
  }

  private static Optional<Draft> unpublished(ContainerView server, View view) {
    if (server.networks().isEmpty() || server.publishedPorts(true).containsKey(DNS)) {
      return Optional.empty();
    }
    List<Evidence> failures =
        server
            .place()
            .node()
            .map(view::at)
            .map(ContainerServerUnreachable::lostOnLoopback)
            .orElse(List.of());
    Word tcp = server.publishedPorts(false).get(DNS);
    if (tcp != null) {
      return Optional.of(
          Diagnosis.draft(
                  failures.isEmpty() ? Severity.WARNING : Severity.ERROR,
                  server + " publishes port 53 for TCP only, and lookups use UDP")
              .citing(tcp.span(), "a port without /udp is TCP")
              .explaining(failures)
              .fix("publish it for UDP too: \"%s:53/udp\"".formatted(tcp.is("") ? DNS : tcp)));
    }
    if (failures.isEmpty()
        || !server.publishedPorts(true).isEmpty()
        || !DNS_IMAGE.matcher(server.image()).matches()) {
      return Optional.empty();
    }
    return Optional.of(
        Diagnosis.error("the host asks its own port 53, which " + server + " does not publish")
            .citing(server.networkLine(), "this DNS server can be reached on its network only")
            .explaining(failures)
            .fix("publish \"53:53/udp\" and \"53:53/tcp\""));
  }

  private static List<Evidence> lostOnLoopback(PlaceView host) {
    Optional<IpAddress> configured = Located.values(host.nameservers()).stream().findFirst();
    return host.seenLines(
        seen ->
            seen.mayHaveGotNoReply()
                && !seen.tcp()
                && seen.server()
                    .map(Endpoint::address)
                    .or(() -> configured)
                    .equals(Optional.of(IpAddress.LOOPBACK))
                && !host.hasSocket(Endpoint.dns(IpAddress.LOOPBACK)).is(true));
  }

  private static Optional<Draft> vacantAddress(
      ContainerView client, List<ContainerView> all, View view) {
    for (Word server : client.givenNameservers()) {
      Optional<IpAddress> address = IpAddress.parse(server.text());
      if (address.isEmpty()
          || all.stream().anyMatch(it -> it.addresses().contains(address.get()))) {
        continue;
      }
      for (Located<Cidr> subnet : client.subnets()) {
        // The first address of a network is the host's.
        if (subnet.value().contains(address.get()) && !server.text().matches(".*[.:]1")) {
          List<Evidence> failures =
              view.at(client.place()).failures(seen -> seen.domainName().labelCount() > 1);
          return Optional.of(
              Diagnosis.draft(
                      failures.isEmpty() ? Severity.WARNING : Severity.ERROR,
                      "%s has the nameserver %s, an address of its own network that no service is given"
                          .formatted(client, server))
                  .citing(server.span(), "no service has this as its fixed address")
                  .citing(subnet.span(), "the network's range")
                  .explaining(failures)
                  .fix(
                      "give the DNS server's service this ipv4_address, or name the one that it"
                          + " has"));
        }
      }
    }
    return Optional.empty();
  }
}
