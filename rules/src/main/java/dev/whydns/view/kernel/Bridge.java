package dev.whydns.view.kernel;

import dev.whydns.net.Cidr;
import dev.whydns.source.Evidence;
import java.util.List;

/** A Linux bridge that leads to one range of pods, containers or virtual machines. */
public interface Bridge {
  String name();

  Cidr range();

  /** Returns the line that shows it. */
  List<Evidence> evidence();
}
