package dev.whydns.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.whydns.render.TextRenderer;
import dev.whydns.text.Printable;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.util.Map;

/** The standard streams of one run. */
record Terminal(
    InputStream in, PrintWriter out, PrintWriter err, boolean coloured, String searchPath) {
  static Terminal of(
      InputStream in, PrintStream out, PrintStream err, Map<String, String> environment) {
    // Java cannot ask about standard output alone, so the launcher does.
    boolean coloured =
        Boolean.getBoolean("whydns.terminal")
            && environment.getOrDefault("NO_COLOR", "").isEmpty()
            && !"dumb".equals(environment.get("TERM"));
    return new Terminal(
        in,
        new PrintWriter(out, false, UTF_8),
        new PrintWriter(err, true, UTF_8),
        coloured,
        environment.getOrDefault("PATH", ""));
  }

  TextRenderer renderer() {
    return coloured ? TextRenderer.coloured() : TextRenderer.plain();
  }

  /** Writes one sentence to standard error. */
  void complain(String sentence) {
    err.println("whydns: " + Printable.of(sentence));
  }

  void flush() {
    out.flush();
    err.flush();
  }
}
