package dev.whydns.conformance.drills;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.whydns.conformance.Execution;
import dev.whydns.conformance.Programs;
import dev.whydns.loader.CollectScript;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The running machine of a drill. Closing it ends all its processes. */
final class Machine implements AutoCloseable {
  private static final int MOST_MINUTES = 10;

  private final Process shell;
  private final Writer requests;
  private final BufferedReader replies;

  Machine(Drill drill) throws IOException {
    shell =
        new ProcessBuilder(
                Drill.FOLDER.resolve("start").toString(),
                drill.script().toString(),
                Programs.machine().getParent().toString())
            .redirectErrorStream(true)
            .start();
    requests = shell.outputWriter(UTF_8);
    replies = shell.inputReader(UTF_8);
    CompletableFuture.delayedExecutor(MOST_MINUTES, TimeUnit.MINUTES).execute(this::close);
  }

  /** Runs a step of the drill, which must succeed, and returns what it printed. */
  String step(String command) throws IOException {
    return run("set -e; " + command).orThrow();
  }

  /** Returns a variable that the drill must set, with a line for each element of an array. */
  String stated(String variable) throws IOException {
    return step("IFS=$'\\n'; printf %s \"${" + variable + ":?}\"");
  }

  void write(String file, String text) throws IOException {
    step("printf %s " + quoted(text) + " >" + file);
  }

  String collect() throws IOException {
    write("/srv/collect.sh", CollectScript.lookingUp(List.of(stated("name"))));
    return step("collect 2>/dev/null");
  }

  /** Returns a command with its prompt and output, as typed on the machine or in its container. */
  String type(String command, boolean whereLookupFails) throws IOException {
    String wayIn = whereLookupFails ? "inside " : "";
    String host = step(wayIn + "uname -n").strip();
    String output = run(wayIn + "timeout 20 sh -c " + quoted(command)).out();
    return "root@%s:~# %s\n%s"
        .formatted(host, command, output.isEmpty() ? "" : output.stripTrailing() + "\n");
  }

  Execution run(String command) throws IOException {
    requests.append(command).append('\0').flush();
    StringBuilder output = new StringBuilder();
    for (int next = replies.read(); next != 0; next = replies.read()) {
      if (next < 0) {
        throw new IOException("the machine stopped during: " + command + "\n" + output);
      }
      output.append((char) next);
    }
    return new Execution(
        List.of(command), Integer.parseInt(replies.readLine()), output.toString(), "");
  }

  private static String quoted(String text) {
    return "'" + text.replace("'", "'\\''") + "'";
  }

  @Override
  public void close() {
    shell.destroyForcibly();
  }
}
