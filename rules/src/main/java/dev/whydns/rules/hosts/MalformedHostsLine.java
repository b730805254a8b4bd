package dev.whydns.rules.hosts;

import static java.util.stream.Collectors.toSet;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.hosts.HostsFault;
import dev.whydns.hosts.HostsFile;
import dev.whydns.net.DomainName;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.source.FilePath;
import dev.whydns.source.Span;
import dev.whydns.view.PlaceView;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** A line of the hosts file is not an address followed by names. */
public final class MalformedHostsLine extends Diagnosis {
  static final Rule RULE =
      HostTopics.HOSTS_FILE.rule("hosts-malformed-line", MalformedHostsLine::find);

  private static final int MOST_PER_FILE = 20;
  private static final DomainName WILDCARD = DomainName.of("*");

  /** A file with this name in it is read by macOS, which takes lines that Linux skips. */
  private static final DomainName OF_MACOS = DomainName.of("broadcasthost");

  private final HostsFault fault;

  private MalformedHostsLine(PlaceView here, HostsFault fault) {
    super(describe(here, fault).fix(HostsEdits.repair(fault)));
    this.fault = fault;
  }

  public HostsFault fault() {
    return fault;
  }

  private static List<MalformedHostsLine> find(Context context) {
    List<MalformedHostsLine> found = new ArrayList<>();
    for (PlaceView here : context.view().places()) {
      here.place().file(FilePath.HOSTS, HostsFile.class).value().stream()
          .filter(hosts -> hosts.linesNaming(OF_MACOS).isEmpty())
          .flatMap(hosts -> hosts.faults(here.hostsReader()).limit(MOST_PER_FILE))
          .forEach(fault -> found.add(new MalformedHostsLine(here, fault)));
    }
    return found;
  }

  private static Draft describe(PlaceView here, HostsFault fault) {
    Span line = fault.line().span();
    Set<DomainName> words =
        line.split(" \t,\u00a0").stream().map(word -> DomainName.of(word.text())).collect(toSet());
    Predicate<DomainName> meant =
        name -> words.contains(name) || words.contains(WILDCARD.under(name.parent()));
    return Diagnosis.warning("in the hosts file, " + fault.explanation())
        .at(here.place())
        .about(line.words())
        .citing(fault.span(), "a line is one IP address, then names")
        .explaining(here.failures(seen -> !seen.isDirect() && meant.test(seen.domainName())));
  }
}
