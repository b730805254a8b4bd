package dev.whydns.view.server;

import dev.whydns.snapshot.Place;

/** A modelled program that takes queries. Two equal values are the same running server. */
public interface Server {
  /** Returns the name for messages, such as "CoreDNS". */
  String name();

  Place place();
}
