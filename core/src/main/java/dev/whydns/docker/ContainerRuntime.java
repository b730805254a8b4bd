package dev.whydns.docker;

import dev.whydns.snapshot.Observation;
import dev.whydns.source.Span;
import dev.whydns.source.Version;

/** The program that runs a node's containers, such as docker or containerd. */
public record ContainerRuntime(String name, Version version, Span span) implements Observation {
  public static final String DOCKER = "docker";
}
