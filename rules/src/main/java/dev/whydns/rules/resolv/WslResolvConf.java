package dev.whydns.rules.resolv;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.rules.edits.Words;
import dev.whydns.rules.topic.HostTopics;
import dev.whydns.source.Edit;
import dev.whydns.source.Word;
import dev.whydns.symptom.SeenLookup;
import dev.whydns.view.PlaceView;
import dev.whydns.view.programs.Intermediaries;
import java.util.List;
import java.util.Optional;

/** wsl.conf stops WSL from writing resolv.conf and nothing else does, or it fails to stop it. */
public final class WslResolvConf extends Diagnosis {
  static final Rule RULE =
      HostTopics.PROGRAM_SETTINGS.ruleAtEachPlace("wsl-resolv-conf", WslResolvConf::find);

  private WslResolvConf(Draft draft, PlaceView here) {
    super(draft.at(here.place()));
  }

  private static Optional<WslResolvConf> find(PlaceView here) {
    Optional<Word> setting = Intermediaries.at(here).wslGeneratesResolvConf();
    if (setting.isEmpty()) {
      return Intermediaries.at(here)
          .misplacedWslSetting()
          .filter(WslResolvConf::isOff)
          .map(ignored -> new WslResolvConf(describeIgnored(ignored), here));
    }
    return setting
        .filter(value -> isOff(value) && here.resolvConf().isAbsent())
        .map(off -> new WslResolvConf(describeUnwritten(off, here), here));
  }

  private static boolean isOff(Word value) {
    return value.text().equalsIgnoreCase("false");
  }

  private static Draft describeIgnored(Word value) {
    // A heading above it would take the rest of its section along.
    boolean isLast =
        value
            .span()
            .source()
            .text()
            .substring(value.span().end())
            .matches("(?s)[^=\\[]*+(?:\\[.*)?");
    return Diagnosis.warning(
            "WSL ignores generateResolvConf outside [network], and writes resolv.conf at each"
                + " start")
        .citing(value.span(), "this is not in the section [network]")
        .fix(
            Fix.of("move it under [network]")
                .editing(
                    isLast ? List.of(Edit.addLinesBefore(value.span(), "[network]")) : List.of()));
  }

  private static Draft describeUnwritten(Word off, PlaceView here) {
    Draft draft =
        Diagnosis.error("WSL is told not to write resolv.conf, and nothing else has written it")
            .citing(off.span(), "from the next start on, the generated file is gone")
            .restingOn(here.resolvConf())
            .explaining(here.failures(SeenLookup::mayHaveGotNoReply));
    return draft
        .fix("remove the link /etc/resolv.conf, and write a file with a nameserver in its place")
        .fix(
            Fix.of("have WSL write it again, from the next wsl --shutdown on")
                .editing(Words.replace(off, true)));
  }
}
