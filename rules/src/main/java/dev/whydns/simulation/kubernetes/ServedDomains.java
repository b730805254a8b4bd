package dev.whydns.simulation.kubernetes;

import dev.whydns.coredns.Corefile;
import dev.whydns.coredns.Directive;
import dev.whydns.coredns.ServerBlock;
import dev.whydns.coredns.ServerKey;
import dev.whydns.coredns.instance.CoreDnsInstance;
import dev.whydns.net.DomainName;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Located;
import dev.whydns.source.Word;
import java.util.ArrayList;
import java.util.List;

/** The domains under which the DNS pods' Corefiles hold the cluster's services. */
public final class ServedDomains {
  private static final DomainName REVERSE = DomainName.of("arpa");

  /** These plugins can serve a domain in place of the kubernetes plugin. */
  private static final List<String> STAND_INS =
      List.of("rewrite", "forward", "proxy", "template", "etcd");

  private final List<Corefile> corefiles;
  private final List<ServerBlock> blocks;
  private final List<Located<DomainName>> served = new ArrayList<>();

  public ServedDomains(Snapshot snapshot) {
    corefiles =
        DnsPods.servers(snapshot).stream()
            .flatMap(pod -> pod.all(CoreDnsInstance.class).stream())
            .map(CoreDnsInstance::corefile)
            .distinct()
            .toList();
    blocks = corefiles.stream().flatMap(corefile -> corefile.blocks().stream()).toList();
    blocks.forEach(this::addServedBy);
  }

  public List<Located<DomainName>> all() {
    return served.stream().filter(zone -> !isUnknown(zone)).toList();
  }

  public boolean mayInclude(DomainName domain) {
    return Located.values(served).contains(domain)
        || mayBeMore()
        || blocks.stream()
            .anyMatch(block -> isSetAsideFor(block, domain) || hasStandInFor(block, domain));
  }

  /** The plugin has the zones of its block unless it names its own. */
  private void addServedBy(ServerBlock block) {
    List<Located<DomainName>> keys = zonesOf(block);
    for (Directive plugin : block.directives("kubernetes")) {
      List<Located<DomainName>> named =
          plugin.arguments().stream()
              .map(zone -> zone.holding(DomainName.of(zone.text())))
              .toList();
      for (Located<DomainName> zone : named.isEmpty() ? keys : named) {
        if (isUnknown(zone) || (!isReverse(zone) && reaches(keys, zone.value()))) {
          served.add(zone);
        }
      }
    }
  }

  private static List<Located<DomainName>> zonesOf(ServerBlock block) {
    List<Located<DomainName>> zones = new ArrayList<>();
    for (ServerKey key : block.keys()) {
      List<DomainName> names =
          Corefile.isUnknown(key.word()) ? List.of(DomainName.ROOT) : key.zones();
      names.forEach(name -> zones.add(key.word().holding(name)));
    }
    return zones;
  }

  /** A plugin sees only the names that its block takes. */
  private static boolean reaches(List<Located<DomainName>> keys, DomainName zone) {
    return keys.stream().anyMatch(key -> zone.isIn(key.value()) || key.value().isIn(zone));
  }

  private static boolean isReverse(Located<DomainName> zone) {
    return zone.value().isIn(REVERSE) || zone.span().text().contains("/");
  }

  private static boolean isUnknown(Located<DomainName> zone) {
    return Corefile.isUnknown(Word.at(zone.span()));
  }

  private boolean mayBeMore() {
    if (corefiles.isEmpty()
        || corefiles.stream()
            .anyMatch(corefile -> corefile.isTemplate() || corefile.isMalformed())) {
      return true;
    }
    // CoreDNS runs one kubernetes plugin, so a part that is not shown counts only if none is.
    return served.isEmpty()
        ? corefiles.stream().anyMatch(ServedDomains::isPartial)
        : served.stream().anyMatch(ServedDomains::isUnknown);
  }

  private static boolean isPartial(Corefile corefile) {
    return !corefile.source().wouldShow("kubernetes cluster.local {")
        || !corefile.wantedFiles().isEmpty()
        || corefile.blocks().stream().anyMatch(block -> !block.gaps().isEmpty());
  }

  private static boolean isSetAsideFor(ServerBlock block, DomainName domain) {
    return block.directives("kubernetes").isEmpty()
        && block.keys().stream()
            .flatMap(key -> key.zones().stream())
            .anyMatch(zone -> zone.equals(domain) || zone.parent().equals(domain));
  }

  private static boolean hasStandInFor(ServerBlock block, DomainName domain) {
    // A regular expression escapes the domain's dots.
    return STAND_INS.stream()
        .flatMap(plugin -> block.directives(plugin).stream())
        .flatMap(plugin -> plugin.lines().stream())
        .flatMap(List::stream)
        .anyMatch(word -> word.text().replace("\\", "").contains(domain.toString()));
  }
}
