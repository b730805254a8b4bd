package dev.whydns.netconfig;

import dev.whydns.snapshot.Observation;
import dev.whydns.source.Span;

/** A NetworkManager connection that turns down DHCP's nameservers, and names none itself. */
public record IgnoredLease(String connection, Span setting) implements Observation {}
