package dev.whydns.kubernetes;

/** A policy whose rules are not modelled, such as Antrea's, or are not shown. */
public record ForeignPolicy(Metadata metadata) implements ClusterObject {}
