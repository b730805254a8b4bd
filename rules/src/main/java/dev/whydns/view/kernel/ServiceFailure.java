package dev.whydns.view.kernel;

import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.trace.Trace;
import java.util.List;

/** Queries to a service's address get no usable reply, though a server behind it answers. */
public interface ServiceFailure {
  /** Returns the place that asks, or its node. */
  Place client();

  /** Returns the kernel that has to translate the address. It need not be shown. */
  Kernel kernel();

  IpAddress service();

  /** Returns the address of the server that answers. */
  IpAddress server();

  /** Returns how the queries most likely end; {@link Ending#UNKNOWN} if nothing points anywhere. */
  Ending likelyEnding();

  /** Returns the lines that show the server at work. */
  List<Evidence> signs();

  List<Evidence> symptoms();

  /** Returns the lookups that fail. */
  List<Trace> traces();
}
