package dev.whydns.cluster;

import dev.whydns.source.Span;
import java.util.Map;

/** What names a Kubernetes object. Its text reads {@code deployment/coredns} or the like. */
public interface ApiObject {
  String POD = "Pod";
  String SERVICE = "Service";
  String NETWORK_POLICY = "NetworkPolicy";

  /** Returns the kind, as a manifest spells it. */
  String kind();

  /** Returns the namespace, which is empty for nodes and namespaces. */
  String namespace();

  String name();

  Map<String, String> labels();

  /** Returns where the name is written. */
  Span span();

  /** Returns {@code namespace/name}, which is also the name of a pod's place. */
  default String qualifiedName() {
    return namespace().isEmpty() ? name() : namespace() + "/" + name();
  }
}
