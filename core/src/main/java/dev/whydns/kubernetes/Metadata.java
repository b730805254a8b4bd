package dev.whydns.kubernetes;

import dev.whydns.cluster.ApiObject;
import dev.whydns.source.Span;
import dev.whydns.text.Printable;
import java.util.Locale;
import java.util.Map;

/** What names an object. The namespace is empty for nodes and namespaces. */
public record Metadata(
    String kind, String namespace, String name, Map<String, String> labels, Span span)
    implements ApiObject {
  public static final String DEFAULT_NAMESPACE = "default";
  public static final String SYSTEM_NAMESPACE = "kube-system";

  /** Returns the arguments with which kubectl finds this object. */
  public String kubectlArguments() {
    return (namespace.isEmpty() ? "" : "-n " + Printable.shellWord(namespace) + " ")
        + Printable.shellWord(toString());
  }

  /** Returns {@code deployment/coredns} or the like. */
  @Override
  public String toString() {
    return kind.toLowerCase(Locale.ROOT) + "/" + name;
  }
}
