package dev.whydns.rules.resolv;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.resolv.Discard;
import dev.whydns.resolv.ResolvConf;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.resolv.ResolverSettings;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.rules.topic.Topic;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Edit;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Severity;
import dev.whydns.symptom.RefusedResolvConf;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.symptom.Symptom;
import dev.whydns.text.Prose;
import dev.whydns.view.PlaceView;
import java.util.List;
import java.util.Optional;

/** dig, host and nslookup give up on a resolv.conf with a line that the C library passes over. */
public final class RefusedByDnsTools extends Diagnosis {
  static final Rule RULE =
      HostTopics.RESOLV_CONF
          .or(Topic.of(RefusedResolvConf.class))
          .ruleAtEachPlace("resolv-refused-by-dns-tools", RefusedByDnsTools::find);

  private static final String REFUSE = "dig, host and nslookup refuse the whole of resolv.conf";

  private RefusedByDnsTools(Draft draft) {
    super(draft);
  }

  private static Optional<RefusedByDnsTools> find(PlaceView here) {
    List<Evidence> seen =
        here.place().all(RefusedResolvConf.class).stream().map(Symptom::evidence).toList();
    Optional<Discard> refusal =
        ResolvFile.shown(here).flatMap(file -> refusal(file.conf(), !seen.isEmpty()));
    // Other rules report a line that harms the C library too.
    if (seen.isEmpty() && refusal.filter(RefusedByDnsTools::isEmptyLine).isEmpty()) {
      return Optional.empty();
    }
    Draft draft =
        refusal
            .map(lost -> describe(lost, seen.isEmpty() ? Severity.WARNING : Severity.ERROR))
            .orElseGet(RefusedByDnsTools::describeUnseen);
    return Optional.of(
        new RefusedByDnsTools(
            draft
                .at(here.place())
                .explaining(seen)
                .explaining(here.failures(SeenLookup::isDirect))));
  }

  /** A paste may have lost the blank after a keyword, on which the refusal depends. */
  private static Optional<Discard> refusal(ResolvConf conf, boolean seen) {
    ResolverSettings settings = ResolvReader.dig().read(conf);
    return settings
        .refusal()
        .or(
            () ->
                settings.discards().stream().filter(lost -> seen && isEmptyLine(lost)).findFirst());
  }

  private static boolean isEmptyLine(Discard lost) {
    return lost.reason() == Discard.Reason.NO_VALUE && lost.setting() != Discard.Setting.NAMESERVER;
  }

  private static Draft describe(Discard lost, Severity severity) {
    String message = "%s at %s, because %s";
    return Diagnosis.draft(
            severity, message.formatted(REFUSE, Prose.quote(lost.word()), lost.explanation()))
        .citing(lost.word().span(), "the C library goes on past this")
        .fix(
            lost.reason() == Discard.Reason.NO_VALUE
                ? Fix.of("delete the line").editing(Edit.deleteLines(lost.line().span()))
                : Fix.of("mend or delete this word"));
  }

  private static Draft describeUnseen() {
    return Diagnosis.error(REFUSE + " for one line that they find malformed")
        .about(FilePath.RESOLV_CONF)
        .toBeConfirmedBy(Need.file(FilePath.RESOLV_CONF))
        .fix("delete a line that has no value, and save the file with Unix line endings");
  }
}
