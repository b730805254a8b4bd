package dev.whydns.parsers.dnsmasq;

import dev.whydns.dnsmasq.DnsmasqConf;
import dev.whydns.machine.Activity;
import dev.whydns.machine.FailedUnit;
import dev.whydns.machine.RunningProcess;
import dev.whydns.parsers.draft.FileFormat;
import dev.whydns.parsers.draft.InputFamily;
import dev.whydns.parsers.draft.Invocation;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.parsers.forwarder.ForwarderInputs;
import dev.whydns.parsers.transcript.BulkLines;
import dev.whydns.source.FilePath;
import dev.whydns.source.Source;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The files of dnsmasq, and the log lines of servers that find their port taken. */
public final class DnsmasqInputs implements InputFamily {
  private static final Pattern TYPICAL =
      Pattern.compile(
          "^(?:(?:no-resolv|bind-interfaces|bind-dynamic|domain-needed|bogus-priv)\\h*+$|(?:listen-address|dhcp-range|resolv-file|except-interface)=|(?:server|address)=/|server=[0-9.#]{7,21}$)",
          Pattern.MULTILINE);

  /** A unit's state, or the command after which it is not running. */
  private static final Pattern FAILED = Pattern.compile("\\b(?:failed|start|restart)\\b");

  public DnsmasqInputs() {}

  @Override
  public List<FileFormat> formats() {
    return List.of(
        new FileFormat(
            "dnsmasq.conf",
            path ->
                !path.fileName().equals("README")
                    && (path.fileName().equals("dnsmasq.conf")
                        || path.folder().fileName().equals("dnsmasq.d")),
            text -> TYPICAL.matcher(text.text()).find(),
            name -> Optional.of(usualPath(FilePath.of(name))),
            (text, path, place, snapshot) -> DnsmasqConfParser.parse(text, path)));
  }

  /** A server that is started by hand prints its complaint. */
  @Override
  public boolean readCommand(Invocation run, SnapshotDraft snapshot) {
    if (run.runs("ps", "pgrep")) {
      noteFailedUnits(run.place());
    }
    return BindFailures.read(BulkLines.leftOutOf(run.output()), run.place());
  }

  @Override
  public boolean readText(Source text, PlaceDraft place, SnapshotDraft snapshot) {
    return BindFailures.read(text, place);
  }

  @Override
  public void finish(SnapshotDraft snapshot) {
    for (PlaceDraft place : snapshot.places()) {
      noteFailedUnits(place);
      if (!place.all(DnsmasqConf.class).isEmpty() || !place.all(RunningProcess.class).isEmpty()) {
        for (DnsmasqInstance instance : DnsmasqInstance.at(place.view())) {
          ForwarderInputs.observe(DnsmasqReader.read(instance), place, snapshot);
        }
      }
    }
  }

  /**
   * A process list may show another dnsmasq, such as libvirt's, so only systemd's word ends a
   * failure.
   */
  private static void noteFailedUnits(PlaceDraft place) {
    for (Activity activity : place.all(Activity.class)) {
      String shown = activity.span().text();
      if (!activity.running() && FAILED.matcher(shown).find()) {
        place.observe(new FailedUnit(activity.program(), activity.span()));
      } else if (!shown.endsWith(activity.program().toString()) || shown.contains(" ")) {
        place.forget(FailedUnit.class, unit -> unit.program() == activity.program());
      }
    }
  }

  private static FilePath usualPath(FilePath given) {
    return given.fileName().startsWith("dnsmasq.conf")
        ? DnsmasqConf.MAIN
        : DnsmasqConf.DROP_INS.resolve(given.fileName());
  }
}
