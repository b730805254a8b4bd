package dev.whydns.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Enums;
import dev.whydns.source.Source;
import java.util.Locale;
import java.util.function.Consumer;

/** Jazzer's entry point. */
public final class Fuzzer {
  private static Consumer<Source> action = FuzzTarget.CHECK.action;

  private Fuzzer() {}

  public static void fuzzerInitialize(String[] arguments) {
    String name = arguments[0];
    action =
        Enums.getIfPresent(FuzzTarget.class, name.toUpperCase(Locale.ROOT).replace('-', '_'))
            .transform(target -> target.action)
            .or(source -> FuzzTarget.readAs(name, source));
  }

  public static void fuzzerTestOneInput(byte[] input) {
    action.accept(Source.of("input", new String(input, UTF_8)));
  }
}
