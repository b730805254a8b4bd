package dev.whydns.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.whydns.loader.Loader;
import dev.whydns.text.Prose;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How doctor reaches a shell.
 *
 * @param command what the user would type before {@code sh}; empty for this machine
 */
record WayIn(String command) {
  static final WayIn HERE = new WayIn("");

  /** With no flag that picks another cluster or engine, the same tool here sees the same one. */
  private static final Pattern PLAIN_EXEC =
      Pattern.compile(
          "(?:kubectl|docker|podman)(?: +(?:-[inc]|-it|--|--stdin|--interactive|--namespace\\S*"
              + "|--container\\S*|\\w[\\w./-]*))+");

  private static final Executor OWN_THREAD = task -> new Thread(task).start();

  WayIn {
    command = command.strip();
  }

  /** Tells whether the shell is in a pod or container that a tool on this machine manages. */
  boolean isThrough(String tool) {
    return command.startsWith(tool + " ") && PLAIN_EXEC.matcher(command).matches();
  }

  /** Returns the command that enters the container for good, if Docker or Podman leads there. */
  Optional<String> entryToContainer() {
    return engine()
        .map(
            engine ->
                engine + " exec -it " + command.substring(command.lastIndexOf(' ') + 1) + " sh");
  }

  /** Tells whether the shell is in a container of this very machine, and not of a virtual one. */
  boolean leadsToOwnContainer(Terminal terminal) {
    String script =
        """
        name=$(%s info --format '{{%s}}' 2>/dev/null </dev/null)
        [ "$name" != "$(uname -n)" ] || echo own
        """;
    return engine()
        .map(
            engine ->
                script.formatted(engine, engine.equals("docker") ? ".Name" : ".Host.Hostname"))
        .filter(question -> HERE.run(question, terminal).strip().equals("own"))
        .isPresent();
  }

  private Optional<String> engine() {
    return Stream.of("docker", "podman").filter(this::isThrough).findFirst();
  }

  /** Feeds a script to the shell, and returns what it printed. */
  String run(String script, Terminal terminal) {
    Process shell = start();
    try {
      OWN_THREAD.execute(() -> feed(shell, script));
      CompletableFuture<Void> remarks =
          CompletableFuture.runAsync(() -> relayRemarks(shell, terminal), OWN_THREAD);
      String printed = new Loader().read(toString(), shell.getInputStream()).text();
      int status = shell.onExit().join().exitValue();
      remarks.join();
      // Half a transcript could pass for a healthy machine.
      if (status != 0) {
        throw new Refusal("%s ended with status %d".formatted(this, status));
      }
      return printed;
    } catch (UncheckedIOException unreadable) {
      throw new Refusal(String.valueOf(unreadable.getMessage()));
    } finally {
      shell.destroy();
    }
  }

  private Process start() {
    try {
      return new ProcessBuilder("sh", "-c", command + " sh").start();
    } catch (IOException failure) {
      throw new Refusal("doctor needs sh, which does not start here");
    }
  }

  private static void feed(Process shell, String script) {
    try (OutputStream in = shell.getOutputStream()) {
      in.write(script.getBytes(UTF_8));
    } catch (IOException stoppedReading) {
      // The exit status and the remarks say why.
    }
  }

  /** The script's own remarks would be noise, as the report says what it lacks. */
  private static void relayRemarks(Process shell, Terminal terminal) {
    shell
        .errorReader(UTF_8)
        .lines()
        .filter(line -> !line.startsWith("left out, as it failed"))
        .forEach(terminal::complain);
  }

  @Override
  public String toString() {
    return Prose.quote((command + " sh").strip());
  }
}
