package dev.whydns.kubernetes;

import dev.whydns.snapshot.Observation;
import java.util.List;

/** The hosts that an object needs. A pod's are at its place, and those of others are shared. */
public record NeededHosts(Metadata owner, List<NeededHost> hosts) implements Observation {}
