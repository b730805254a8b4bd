package dev.whydns.view.step;

import dev.whydns.hosts.HostsEntry;
import dev.whydns.text.Prose;
import dev.whydns.trace.Decision;
import java.util.List;

/** The hosts file holds what a client looks for. */
public record HostsMatch(List<HostsEntry> entries) implements Decision {
  public HostsMatch {
    entries = List.copyOf(entries);
  }

  @Override
  public String describe() {
    return "/etc/hosts has " + Prose.list(entries.stream().map(Prose::quote).toList());
  }
}
