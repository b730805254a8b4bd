package dev.whydns.simulation.kubernetes;

import static java.util.stream.Collectors.joining;

import dev.whydns.hosts.HostsFile;
import dev.whydns.hosts.HostsLine;
import dev.whydns.kubernetes.Pod;
import dev.whydns.kubernetes.PodSpec;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Origin;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.FilePath;
import dev.whydns.source.NestedSourceBuilder;
import dev.whydns.source.Span;
import dev.whydns.source.Spelling;
import dev.whydns.source.Word;
import java.util.List;

/**
 * Writes the hosts file of a pod or container, with each entry's address at the span that it came
 * from.
 */
public final class GeneratedHosts {
  public static final String LOCALHOST =
      "127.0.0.1 localhost\n::1 localhost ip6-localhost ip6-loopback\n";

  private GeneratedHosts() {}

  /**
   * Returns the file that starts with a fixed text and goes on with entries that are written near
   * {@code origin}.
   */
  public static HostsFile of(Span origin, String start, List<HostsLine> entries) {
    NestedSourceBuilder text =
        origin
            .source()
            .nested("the generated /etc/hosts")
            .spelt(Spelling.GENERATED)
            .replace(origin.start(), origin.start(), start.endsWith("\n") ? start : start + "\n");
    int at = origin.start();
    for (HostsLine entry : entries) {
      Span address = entry.address().span();
      // A YAML alias can bring an entry from further up.
      boolean inOrder = address.source().equals(origin.source()) && address.start() >= at;
      int end = inOrder ? address.end() : at;
      text.replace(inOrder ? address.start() : at, end, entry.address().text());
      text.replace(
          end,
          end,
          entry.names().stream().map(name -> " " + name.text()).collect(joining("", "", "\n")));
      at = end;
    }
    return HostsFile.of(text.build());
  }

  public static Fact<HostsFile> ofPod(Snapshot snapshot, Place place, Pod pod, PodSpec spec) {
    List<HostsLine> aliases =
        spec.hostAliases().stream()
            .filter(alias -> !alias.names().isEmpty())
            .map(alias -> new HostsLine(alias.address(), alias.names()))
            .toList();
    Kubelet kubelet = Kubelet.of(snapshot, place);
    if (spec.usesHostNetwork()) {
      Fact<HostsFile> own =
          kubelet.onNode(
              node -> node.file(FilePath.HOSTS, HostsFile.class), Need.file(FilePath.HOSTS));
      if (aliases.isEmpty() || !own.isUnknown()) {
        return aliases.isEmpty()
            ? own
            : own.map(file -> of(spec.span(), file.source().text(), aliases));
      }
    }
    String name = spec.hostname().map(Word::text).orElse(pod.metadata().name());
    String domain =
        kubelet.clusterDomain().value().map(Word::text).orElse(PodResolver.USUAL_DOMAIN);
    String names =
        spec.subdomain()
                .map(
                    subdomain ->
                        name + "." + subdomain + "." + pod.namespace() + ".svc." + domain + " ")
                .orElse("")
            + name;
    String start =
        LOCALHOST
            + pod.addresses().stream()
                .map(address -> address + " " + names + "\n")
                .collect(joining());
    return Fact.known(of(spec.span(), start, aliases), Origin.generated(List.of()));
  }
}
