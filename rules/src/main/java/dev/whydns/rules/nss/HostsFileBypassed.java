package dev.whydns.rules.nss;

import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.hosts.HostsFile;
import dev.whydns.hosts.HostsLine;
import dev.whydns.hosts.HostsReader;
import dev.whydns.net.DomainName;
import dev.whydns.nss.NssLine;
import dev.whydns.nss.NsswitchConf;
import dev.whydns.rules.edits.HostsLineEdits;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Edit;
import dev.whydns.source.FilePath;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.trace.Client;
import dev.whydns.trace.Lookup;
import dev.whydns.view.PlaceView;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** A client does not use the entries of the hosts file, or not first. */
public final class HostsFileBypassed extends Diagnosis {
  static final Rule RULE =
      HostTopics.EFFECTIVE_HOSTS_FILE
          .or(HostTopics.anyLookup(HostsFileBypassed::missesLocalhost))
          .rule("nss-hosts-file-bypassed", HostsFileBypassed::find);

  private static final int MOST_LINES = 30;
  private static final Need NSSWITCH = Need.file(FilePath.NSSWITCH_CONF);
  private static final Pattern STOCK_NAME =
      Pattern.compile("localhost.*|ip6-.*|ipv6-.*|broadcasthost|[0-9a-f]{12}");

  private final Client client;
  private final Optional<HostsLine> line;

  private HostsFileBypassed(HostsAttempt attempt, Optional<Need> doubt) {
    super(describe(attempt, doubt));
    this.client = attempt.trace().client();
    this.line = Optional.of(attempt.line());
  }

  private HostsFileBypassed(PlaceView here, SeenLookup seen) {
    super(describe(here, seen));
    this.client = here.trace(seen).client();
    this.line = Optional.empty();
  }

  public Client client() {
    return client;
  }

  /** Returns one of the lines that the client passes over, if the file is shown. */
  public Optional<HostsLine> line() {
    return line;
  }

  private static List<HostsFileBypassed> find(Context context) {
    List<HostsFileBypassed> found = new ArrayList<>();
    for (PlaceView here : context.view().origins()) {
      Optional<HostsFile> hosts = here.hostsFile().value();
      if (hosts.isEmpty()) {
        suspect(here).ifPresent(found::add);
      } else if (here.hostsOrder().flatMap(order -> order.chain().loadFailure()).isEmpty()) {
        Set<Client> reported = new HashSet<>();
        for (Lookup lookup : lookups(here, hosts.get())) {
          HostsAttempt.of(here, hosts.get(), lookup)
              .flatMap(HostsFileBypassed::judge)
              .filter(one -> reported.add(one.client))
              .ifPresent(found::add);
        }
      }
    }
    return found;
  }

  /** Returns the programs' lookups in the input, then one for each entry that somebody added. */
  private static List<Lookup> lookups(PlaceView here, HostsFile hosts) {
    List<Lookup> lookups = new ArrayList<>();
    here.seen()
        .filter(seen -> !seen.isDirect() && !seen.serverChosen())
        // These two never read the file, which another rule says.
        .filter(seen -> seen.client().filter(Set.of(Client.NODE, Client.NGINX)::contains).isEmpty())
        .forEach(seen -> lookups.add(seen.asLookup(here.place())));
    for (Word name :
        hosts.lines().limit(MOST_LINES).flatMap(line -> line.names().stream().limit(1)).toList()) {
      if (!STOCK_NAME.matcher(name.text()).matches()
          && !here.isOwnName(DomainName.of(name.text()))) {
        Lookup lookup = Lookup.of(name.text()).from(here.place());
        lookups.add(lookup);
        here.version(Program.GO).ifPresent(go -> lookups.add(lookup.by(Client.GO)));
      }
    }
    return lookups;
  }

  private static Optional<HostsFileBypassed> judge(HostsAttempt attempt) {
    boolean seen = !attempt.symptoms().isEmpty();
    if (attempt.missesEntry()) {
      return seen || attempt.matches()
          ? Optional.of(new HostsFileBypassed(attempt, Optional.empty()))
          : Optional.empty();
    }
    return seen
        ? doubt(attempt).map(need -> new HostsFileBypassed(attempt, Optional.of(need)))
        : Optional.empty();
  }

  /** Where the order or the release of Go is not shown, the model assumes the harmless one. */
  private static Optional<Need> doubt(HostsAttempt attempt) {
    Fact<NsswitchConf> nsswitch = nsswitch(attempt.here());
    if (attempt.reader() == HostsReader.GO
        && nsswitch.isAbsent()
        && attempt.here().version(Program.GO).isEmpty()) {
      return Optional.of(Assumption.CURRENT_GO.settledBy());
    }
    return nsswitch.isUnknown() && attempt.reader() != HostsReader.MUSL
        ? Optional.of(NSSWITCH)
        : Optional.empty();
  }

  /**
   * Every hosts file has localhost, so a program that fails to find it has not gone by the file.
   */
  private static Optional<HostsFileBypassed> suspect(PlaceView here) {
    boolean filesFirst =
        nsswitch(here).isKnown()
            && here.hostsOrder()
                .flatMap(order -> order.chain().sources().stream().findFirst())
                .filter(first -> first.is("files"))
                .isPresent();
    if (!here.place().file(FilePath.HOSTS).isUnknown()
        || (filesFirst && rootOnly(here).isEmpty())) {
      return Optional.empty();
    }
    return here.seen()
        .filter(HostsFileBypassed::missesLocalhost)
        .findFirst()
        .map(seen -> new HostsFileBypassed(here, seen));
  }

  private static boolean missesLocalhost(SeenLookup seen) {
    return seen.isFailure() && !seen.isDirect() && seen.name().equals("localhost");
  }

  private static Fact<NsswitchConf> nsswitch(PlaceView here) {
    return here.place().file(FilePath.NSSWITCH_CONF, NsswitchConf.class);
  }

  private static Optional<Span> rootOnly(PlaceView here) {
    return here.path(FilePath.HOSTS).rootOnly();
  }

  private static Draft describe(HostsAttempt attempt, Optional<Need> doubt) {
    PlaceView here = attempt.here();
    boolean go = attempt.reader() == HostsReader.GO;
    String who = go ? "Go's resolver" : attempt.reader().toString();
    String name = attempt.name();
    Draft draft =
        rootOnly(here)
            .map(mode -> unreadable(name, mode))
            .orElseGet(
                () ->
                    attempt.matches()
                        ? wrongOrder(who, name, nsswitch(here))
                        : noMatch(who, name, attempt.line()));
    draft.citing(attempt.entry().span(), "this entry is passed over");
    if (go) {
      String note = "before 1.16, Go asks DNS first unless nsswitch.conf says otherwise";
      here.version(Program.GO).ifPresent(release -> draft.citing(release.span(), note));
    }
    doubt.ifPresent(draft::toBeConfirmedBy);
    return draft.at(here.place()).about(who).explaining(attempt.symptoms());
  }

  private static Draft describe(PlaceView here, SeenLookup seen) {
    Draft draft;
    if (rootOnly(here).isPresent()) {
      draft = unreadable(seen.name(), rootOnly(here).get());
    } else {
      draft = wrongOrder(seen.program(), seen.name(), nsswitch(here));
      draft.toBeConfirmedBy(Need.file(FilePath.HOSTS)).restingOn(nsswitch(here));
    }
    return draft.at(here.place()).about(here.trace(seen).client()).explaining(seen.evidence());
  }

  private static Draft wrongOrder(String who, String name, Fact<NsswitchConf> nsswitch) {
    String dnsFirst = who + " asks DNS for " + name + " before it reads the hosts file";
    List<NssLine> lines = nsswitch.value().map(conf -> conf.lines("hosts")).orElse(List.of());
    if (lines.isEmpty()) {
      String lack =
          nsswitch.isAbsent() ? "there is no nsswitch.conf" : "nsswitch.conf has no hosts line";
      List<Edit> edits =
          nsswitch.value().map(conf -> Edit.append(conf.source(), "hosts: files dns")).stream()
              .toList();
      return Diagnosis.warning(nsswitch.isUnknown() ? dnsFirst : dnsFirst + ", because " + lack)
          .citing(nsswitch.evidence())
          .fix(Fix.of("put the line 'hosts: files dns' in /etc/nsswitch.conf").editing(edits));
    }
    NssLine line = lines.get(lines.size() - 1);
    boolean listed = line.sources().stream().anyMatch(source -> source.is("files"));
    String never = who + " never reads the hosts file, so its entry for " + name + " has no effect";
    return Diagnosis.warning(listed ? dnsFirst : never)
        .citing(
            line.span(), listed ? "files does not come first" : "files is not among the sources")
        .fix(Fix.of("put files first on the hosts line").editing(HostsLineEdits.filesFirst(line)));
  }

  private static Draft noMatch(String who, String name, HostsLine line) {
    boolean unended = line.span().end() == line.span().source().text().length();
    String message =
        "%s does not match %s to its entry in the hosts file, because it compares the letters' case"
            + " or the final dot too, or wants a blank after the name";
    String fix = "add " + name + ", spelt just so, to the entry, and end the line with a line feed";
    return Diagnosis.warning(message.formatted(who, name))
        .fix(
            Fix.of(fix).editing(Edit.insertAfter(line.span(), " " + name + (unended ? "\n" : ""))));
  }

  private static Draft unreadable(String name, Span mode) {
    String message =
        "ordinary users cannot read the hosts file, so their programs miss its entry for ";
    return Diagnosis.warning(message + name)
        .citing(mode, "others have no permission to read it")
        .fix("run chmod 644 /etc/hosts");
  }
}
