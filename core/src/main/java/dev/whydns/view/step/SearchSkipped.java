package dev.whydns.view.step;

import dev.whydns.net.DomainName;
import dev.whydns.source.Located;
import dev.whydns.trace.Decision;
import java.util.List;

/** A client never tries the search list for a name that has {@code ndots} dots or more. */
public record SearchSkipped(DomainName name, int ndots, List<Located<DomainName>> domains)
    implements Decision {
  public SearchSkipped {
    domains = List.copyOf(domains);
  }

  @Override
  public String describe() {
    return "with ndots:" + ndots + ", does not use the search list for " + name;
  }
}
