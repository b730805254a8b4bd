package dev.whydns.kubernetes;

import dev.whydns.template.Placeholders;
import java.util.List;
import java.util.Set;

/**
 * How far the objects that were read stand for the whole cluster.
 *
 * @param complete whether the caller states that there are no other Services and policies
 * @param unplaced the objects that name no namespace, and may be applied to any
 * @param openServices the Services that exist, but whose name or content is not known
 * @param makers the custom resources, for which an operator may create Services
 */
public record ManifestScope(
    boolean complete, Set<Metadata> unplaced, List<Metadata> openServices, List<Metadata> makers) {
  public static final ManifestScope PARTIAL =
      new ManifestScope(false, Set.of(), List.of(), List.of());

  /** Tells whether a Service may exist though no manifest shows it plainly. */
  public boolean mayProvide(String namespace, String service) {
    return leavesOpen(namespace, service)
        || makers.stream().anyMatch(maker -> mayBeIn(maker, namespace) && mayMake(maker, service));
  }

  /** Tells whether a Service may be one whose name or content is not known. */
  public boolean leavesOpen(String namespace, String service) {
    return openServices.stream()
        .anyMatch(open -> mayBeIn(open, namespace) && mayBe(open.name(), service));
  }

  /** Tells whether an object is in a namespace, or may be applied to it. */
  public boolean mayBeIn(Metadata object, String namespace) {
    return mayBe(object.namespace(), namespace) || unplaced.contains(object);
  }

  private static boolean mayBe(String written, String name) {
    return written.equals(name) || Placeholders.isIn(written);
  }

  /** Operators name a Service for the resource, as pg-rw for pg, or for its kind. */
  private static boolean mayMake(Metadata maker, String service) {
    return ("-" + service + "-").contains("-" + maker.name() + "-")
        || service.equalsIgnoreCase(maker.kind() + "-operated");
  }
}
