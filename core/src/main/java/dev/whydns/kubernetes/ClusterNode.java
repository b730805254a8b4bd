package dev.whydns.kubernetes;

import dev.whydns.net.Cidr;
import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Observation;
import dev.whydns.source.Located;
import dev.whydns.source.Version;
import dev.whydns.source.Word;
import java.util.List;
import java.util.Optional;

/** A Node object. The runtime reads {@code docker://1.13.1} or the like. */
public record ClusterNode(
    Metadata metadata,
    List<Located<IpAddress>> addresses,
    List<Located<Cidr>> podRanges,
    Optional<Located<Version>> kubeletVersion,
    Optional<Word> runtime,
    boolean windows)
    implements ClusterObject, Observation {}
