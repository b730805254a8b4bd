package dev.whydns.parsers.yaml;

import dev.whydns.source.Word;
import java.util.Optional;
import java.util.stream.Stream;

/** A field of Kubernetes that holds a number or a name. Java clients may write it as an object. */
public final class IntOrString {
  private IntOrString() {}

  public static Optional<Word> in(YamlNode node) {
    return Stream.concat(
            Stream.of(node),
            Stream.of("strValue", "strVal", "intValue", "intVal", "value").map(node::get))
        .flatMap(value -> value.word().stream())
        .findFirst();
  }
}
