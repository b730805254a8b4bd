package dev.whydns.conformance.drills;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.whydns.cli.Main;
import dev.whydns.conformance.Execution;
import dev.whydns.conformance.Programs;
import dev.whydns.conformance.Sandbox;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** The running machine of a drill. Closing it ends all its processes. */
final class Machine implements AutoCloseable {
  private static final int MOST_MINUTES = 10;

  private static final String SHELL =
      """
      #!/bin/sh
      exec /usr/bin/env -i PATH=/usr/sbin:/usr/bin HOME=/root WHYDNS_SECONDS=60 \\
        nsenter --target %d --net --mount --uts --ipc --pid \\
        setpriv --bounding-set -sys_module,-sys_time,-sys_boot /bin/sh "$@"
      """;
  private static final Pattern FINDING = Pattern.compile("(?m)^(?:error|warning)\\[([\\w-]+)\\]");

  private final Process shell;
  private final Writer requests;
  private final BufferedReader replies;

  Machine(Drill drill) throws IOException {
    this(drill, 0);
  }

  Machine(Drill drill, int moreMinutes) throws IOException {
    shell =
        new ProcessBuilder(
                Drill.FOLDER.resolve("start").toString(),
                drill.script().toString(),
                Programs.machine().getParent().toString())
            .redirectErrorStream(true)
            .start();
    requests = shell.outputWriter(UTF_8);
    replies = shell.inputReader(UTF_8);
    CompletableFuture.delayedExecutor(MOST_MINUTES + moreMinutes, TimeUnit.MINUTES)
        .execute(this::close);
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

  /**
   * Runs the real command {@code whydns doctor}, whose only {@code sh} enters this machine.
   *
   * @param transcript where doctor saves what it saw
   * @return the id of the first diagnosis that it printed, or the empty string
   */
  String doctor(Path transcript) throws IOException {
    Path folder = Files.createDirectories(transcript.resolveSibling("path")).toAbsolutePath();
    Files.writeString(folder.resolve("sh"), SHELL.formatted(pid()));
    Files.setPosixFilePermissions(
        folder.resolve("sh"), PosixFilePermissions.fromString("rwx------"));
    List<String> command = new ArrayList<>(List.of("unshare", "--net", "env", "PATH=" + folder));
    command.addAll(
        Sandbox.java(Main.class, "doctor", stated("name"), "--save", transcript.toString()));
    command.addAll(step("doctor_options").lines().toList());
    Execution doctor = Execution.of(Duration.ofMinutes(MOST_MINUTES), "", command);
    Files.writeString(Path.of(transcript + ".report"), doctor.err() + doctor.out());
    if (doctor.status() > 1) {
      throw new IOException("doctor gave no report: " + doctor.err());
    }
    return FINDING
        .matcher(doctor.out())
        .results()
        .map(first -> first.group(1))
        .findFirst()
        .orElse("");
  }

  /** Each unshare starts one child, and the machine's shell is the second's. */
  private long pid() {
    return shell
        .descendants()
        .filter(
            process -> process.info().commandLine().orElse("").matches(".*unshare .* --machine"))
        .flatMap(ProcessHandle::children)
        .findFirst()
        .orElseThrow()
        .pid();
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

  static String quoted(String text) {
    return "'" + text.replace("'", "'\\''") + "'";
  }

  @Override
  public void close() {
    shell.destroyForcibly();
  }
}
