package dev.whydns.snapshot;

import dev.whydns.text.Printable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A field of a Kubernetes object: what a program that has objects, and no files, can point to. */
public final class ObjectField {
  private final String kind;
  private final String namespace;
  private final String name;
  private final String path;

  public ObjectField(String kind, String namespace, String name, String path) {
    this.kind = kind;
    this.namespace = namespace;
    this.name = name;
    this.path = path;
  }

  public String kind() {
    return kind;
  }

  /** Returns the namespace, which is empty for a node and its like. */
  public String namespace() {
    return namespace;
  }

  public String name() {
    return name;
  }

  /**
   * Returns a path such as {@code spec.dnsConfig.searches[1]} or {@code data['corp.server']}. It is
   * empty for the object as a whole.
   */
  public String path() {
    return path;
  }

  private List<String> parts() {
    return List.of(kind, namespace, name, path);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ObjectField that && parts().equals(that.parts());
  }

  @Override
  public int hashCode() {
    return parts().hashCode();
  }

  @Override
  public String toString() {
    String whole = kind + " " + (namespace.isEmpty() ? "" : namespace + "/") + name;
    return Printable.of(path.isEmpty() ? whole : whole + " " + path);
  }
}
