package dev.whydns.rules.resolved;

import com.google.common.collect.Iterables;
import dev.whydns.diagnosis.Context;
import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.resolved.IgnoredSetting;
import dev.whydns.rules.edits.Words;
import dev.whydns.rules.topic.ServerTopics;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Severity;
import dev.whydns.text.Prose;
import dev.whydns.view.programs.Servers;
import java.util.ArrayList;
import java.util.List;

/** {@code resolved-setting-ignored}: a line of resolved.conf or of a drop-in has no effect. */
public final class SettingIgnored extends Diagnosis {
  static final Rule RULE =
      ServerTopics.RESOLVED_CONF.rule("resolved-setting-ignored", SettingIgnored::find);

  private static final int MOST_FINDINGS = 100;
  private static final String RESTART = ", then restart systemd-resolved";

  private final IgnoredSetting setting;

  private SettingIgnored(Draft draft, IgnoredSetting setting) {
    super(draft);
    this.setting = setting;
  }

  public IgnoredSetting setting() {
    return setting;
  }

  private static List<SettingIgnored> find(Context context) {
    List<SettingIgnored> found = new ArrayList<>();
    for (Place place : context.snapshot().places()) {
      List<IgnoredSetting> ignored = Servers.of(context.view()).ignoredResolvedSettings(place);
      for (IgnoredSetting setting : Iterables.limit(ignored, MOST_FINDINGS)) {
        Draft draft =
            Diagnosis.draft(
                    losesServer(setting) ? Severity.ERROR : Severity.WARNING, setting.explanation())
                .at(place)
                .citing(setting.span(), "this has no effect");
        setting.overriddenBy().ifPresent(later -> draft.citing(later, "this takes its place"));
        found.add(new SettingIgnored(draft.fix(fix(setting)), setting));
      }
    }
    return found;
  }

  /** As in resolv.conf, a server that is no address is never asked, which is an error. */
  private static boolean losesServer(IgnoredSetting setting) {
    return setting.reason() == IgnoredSetting.Reason.VALUE
        && setting.span().wholeLine().text().strip().matches("DNS *=.*")
        && setting.span().text().matches("[^#;].*");
  }

  private static Fix fix(IgnoredSetting setting) {
    if (setting.correction().isEmpty()) {
      return setting.overriddenBy().isPresent()
          ? Fix.of("keep the one of the two that is meant, and delete the other" + RESTART)
          : Fix.of("correct the line, or delete it" + RESTART);
    }
    String text = setting.correction().get();
    if (text.isEmpty()) {
      return Fix.of("move the comment to a line of its own" + RESTART)
          .editing(Words.liftComment(setting.span()));
    }
    String title =
        text.contains("\n")
            ? "put a line [Resolve] above it"
            : "write " + Prose.quote(text) + " instead";
    return Fix.of(title + RESTART).editing(Words.respell(setting.span(), text));
  }
}
