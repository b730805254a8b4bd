package dev.whydns.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.whydns.source.Source;
import java.util.Locale;

/** Jazzer's entry point. */
public final class Fuzzer {
  private static FuzzTarget target = FuzzTarget.CHECK;

  private Fuzzer() {}

  public static void fuzzerInitialize(String[] arguments) {
    target = FuzzTarget.valueOf(arguments[0].toUpperCase(Locale.ROOT).replace('-', '_'));
  }

  public static void fuzzerTestOneInput(byte[] input) {
    target.action.accept(Source.of("input", new String(input, UTF_8)));
  }
}
