package dev.whydns.cluster;

import dev.whydns.source.Evidence;
import dev.whydns.source.Word;
import java.util.List;

/** One value that pods are given, such as a nameserver. */
public interface GivenToPods<T> {
  T value();

  /** Returns the first place where it is written. */
  Word word();

  /** Tells whether some pod gets it first, and not as a fallback. */
  boolean isFirst();

  /** Returns some of the lines that show it: the kubelets' settings, then the files of pods. */
  List<Evidence> evidence();
}
