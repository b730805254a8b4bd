package dev.whydns.simulation.datapath;

import dev.whydns.kernel.IpvsTable;
import dev.whydns.kubernetes.Cluster;
import dev.whydns.kubernetes.Endpoints;
import dev.whydns.kubernetes.Metadata;
import dev.whydns.kubernetes.Pod;
import dev.whydns.kubernetes.Service;
import dev.whydns.kubernetes.Workload;
import dev.whydns.net.Endpoint;
import dev.whydns.net.IpAddress;
import dev.whydns.netfilter.IpFamily;
import dev.whydns.simulation.kubernetes.DnsPods;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Located;
import dev.whydns.view.kernel.Sender;
import dev.whydns.view.kernel.Way;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gathers a service's present endpoints from IPVS, the nat rules and the cluster's objects. */
final class ServiceEndpoints {
  private final Map<IpAddress, Located<IpAddress>> found = new LinkedHashMap<>();

  private ServiceEndpoints() {}

  /** Returns all of a service's endpoints, or none if they are not all known. */
  static List<Located<IpAddress>> of(ModelledKernel kernel, Endpoint service) {
    ServiceEndpoints endpoints = new ServiceEndpoints();
    endpoints.addFromIpvs(kernel.place(), service);
    if (kernel.services().dns().contains(service.address())) {
      endpoints.addFromRules(kernel, service);
      endpoints.addFromCluster(kernel.snapshot(), service.address());
    }
    return List.copyOf(endpoints.found.values());
  }

  private void addFromIpvs(Place node, Endpoint service) {
    List<Located<Endpoint>> servers =
        node.latest(IpvsTable.class)
            .filter(IpvsTable::whole)
            .flatMap(table -> table.service(service, false))
            .map(IpvsTable.VirtualService::servers)
            .orElse(List.of());
    servers.forEach(server -> add(new Located<>(server.value().address(), server.span())));
  }

  private void addFromRules(ModelledKernel kernel, Endpoint service) {
    if (!kernel.showsTranslation(IpFamily.of(service.address()))) {
      return;
    }
    for (Way way : kernel.follow(Sender.machine(kernel.place()), service).ways()) {
      if (way.diversion().isPresent() && way.server().isPresent()) {
        add(new Located<>(way.server().get(), way.diversion().get().span()));
      }
    }
  }

  private void addFromCluster(Snapshot snapshot, IpAddress service) {
    Cluster cluster = Cluster.of(snapshot);
    Optional<Service> owner = cluster.serviceAt(service);
    List<Endpoints> sets =
        cluster.all(Endpoints.class).stream().filter(set -> belongsTo(set, owner)).toList();
    if (sets.stream().anyMatch(Endpoints::complete)) {
      sets.forEach(set -> set.addresses().forEach(each -> add(each.address())));
    }
    if (found.isEmpty() && cluster.listing(Workload.POD, Metadata.SYSTEM_NAMESPACE).isPresent()) {
      for (Place server : DnsPods.servers(snapshot)) {
        Pod.of(server).ifPresent(pod -> pod.status().addresses().forEach(this::add));
      }
    }
  }

  private static boolean belongsTo(Endpoints set, Optional<Service> service) {
    return service
        .map(
            owner ->
                owner.name().equals(set.service()) && owner.namespace().equals(set.namespace()))
        .orElseGet(() -> Pod.hasDnsServerName(set.service()));
  }

  private void add(Located<IpAddress> endpoint) {
    found.putIfAbsent(endpoint.value(), endpoint);
  }
}
