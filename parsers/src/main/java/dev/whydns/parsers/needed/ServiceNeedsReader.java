package dev.whydns.parsers.needed;

import dev.whydns.kubernetes.NeededHost;
import dev.whydns.source.Word;
import java.util.List;
import java.util.Map;

/** Reads what a Compose service tells its container to connect to. */
public final class ServiceNeedsReader {
  private final HostCollector hosts = new HostCollector(NeededHost.Asker.CONTAINER);
  private final CommandHosts commands = new CommandHosts(hosts);

  public void addEnvironment(Map<String, Word> variables) {
    variables.forEach((name, value) -> hosts.addSetting(new SettingName(name), value));
  }

  /** Reads a command line that is written as one string. */
  public void addLine(Word line) {
    commands.addScript(line);
  }

  /** Reads a program and its arguments, or only arguments for the image's entry point. */
  public void addWords(List<Word> words) {
    commands.addCommand(words);
  }

  public List<NeededHost> hosts() {
    return hosts.hosts();
  }
}
