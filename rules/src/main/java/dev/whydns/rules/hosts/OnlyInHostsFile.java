package dev.whydns.rules.hosts;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Rule;
import dev.whydns.net.DomainName;
import dev.whydns.net.RecordType;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.source.Severity;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.text.Printable;
import dev.whydns.trace.Step;
import dev.whydns.view.PlaceView;
import dev.whydns.view.step.HostsMatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** dig or nslookup fails for a name that only the hosts file has. */
public final class OnlyInHostsFile extends Diagnosis {
  static final Rule RULE =
      HostTopics.EFFECTIVE_HOSTS_FILE.rule("hosts-unseen-by-dns-tools", OnlyInHostsFile::find);

  private final DomainName name;

  private OnlyInHostsFile(PlaceView here, SeenLookup seen, Step match) {
    super(
        describe(here, seen, match)
            .fix(
                "test the name as programs see it: getent ahosts "
                    + Printable.shellWord(seen.name()))
            .fix("add the name to DNS, if containers or other machines need it"));
    this.name = seen.domainName();
  }

  public DomainName name() {
    return name;
  }

  private static List<OnlyInHostsFile> find(Context context) {
    List<OnlyInHostsFile> found = new ArrayList<>();
    for (PlaceView here : context.view().origins()) {
      for (SeenLookup seen :
          here.seen().filter(lookup -> failsOnlyInTools(here, lookup)).toList()) {
        here.trace(seen.name())
            .steps(HostsMatch.class)
            .findFirst()
            .ifPresent(match -> found.add(new OnlyInHostsFile(here, seen, match)));
      }
    }
    return found;
  }

  private static boolean failsOnlyInTools(PlaceView here, SeenLookup seen) {
    return seen.isDirect()
        && seen.result() == SeenLookup.Result.NXDOMAIN
        && !seen.type().equals(Optional.of(RecordType.AAAA))
        && !here.isOwnName(seen.domainName())
        && here.hostsFile().value().isPresent()
        && here.seen()
            .filter(other -> other.domainName().equals(seen.domainName()))
            .allMatch(other -> other.isDirect() == other.isFailure());
  }

  private static Draft describe(PlaceView here, SeenLookup seen, Step match) {
    String message =
        "%s asks only DNS, so it misses the entry for %s that other programs take from the hosts"
            + " file";
    return Diagnosis.draft(Severity.INFO, message.formatted(seen.program(), seen.name()))
        .at(here.place())
        .about(seen.domainName())
        .citing(match.evidence())
        .explaining(seen.evidence());
  }
}
