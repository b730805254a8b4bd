package dev.whydns.snapshot;

/** Something that the input shows about a place. A later one on the same subject replaces it. */
public interface Observation {
  /** Returns what this is about. By default a place has one observation of each type. */
  default Object subject() {
    return getClass();
  }
}
