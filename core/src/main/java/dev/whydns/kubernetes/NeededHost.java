package dev.whydns.kubernetes;

import dev.whydns.source.Word;
import java.util.Optional;

/** A host that a manifest tells some program to connect to. */
public record NeededHost(Word name, Optional<Integer> port, Asker asker) {
  /** Who looks the name up. */
  public enum Asker {
    CONTAINER,
    /** A container whose image is named for Alpine, and so has musl. */
    ALPINE_CONTAINER,
    /** The kubelet or the runtime, as for an image, a volume or a probe. */
    NODE,
    /** The cluster's DNS server, for an ExternalName. */
    DNS_SERVER
  }

  public boolean isAskedInPod() {
    return asker == Asker.CONTAINER || asker == Asker.ALPINE_CONTAINER;
  }
}
