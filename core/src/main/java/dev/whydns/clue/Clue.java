package dev.whydns.clue;

import dev.whydns.source.Word;

/** Words in the text around a failure that hint at its circumstances. They prove nothing. */
public record Clue(Topic topic, Word words) {
  /** What a clue hints at. */
  public sealed interface Topic permits Platform, Circumstance {}

  /** Something that makes some faults more likely, on any platform. */
  public enum Circumstance implements Topic {
    VPN,
    PROXY,
    NOW_AND_THEN,
    AT_BOOT,
    MUSL,
    IMAGE_BUILD,
    HOST_NETWORK,
    /** A setting called host holds a URL or a path. */
    URL_AS_HOST,
    /** The program was looking for the name of its own machine. */
    OWN_NAME,
    /** The kubelet or a container engine made the lookup, outside any container. */
    BY_RUNTIME
  }
}
