package dev.whydns.machine;

import dev.whydns.snapshot.Observation;
import dev.whydns.source.Word;
import java.util.List;

/** A process that {@code ps} or {@code systemctl status} showed, with its command line. */
public record RunningProcess(List<Word> commandLine) implements Observation {
  public RunningProcess {
    commandLine = List.copyOf(commandLine);
  }

  /** Returns the program's name without its folder. */
  public String name() {
    String path = commandLine.get(0).text();
    return path.substring(path.lastIndexOf('/') + 1);
  }

  @Override
  public Object subject() {
    return List.of(RunningProcess.class, commandLine.stream().map(Word::text).toList());
  }
}
