package dev.whydns.parsers.kubectl;

import dev.whydns.cluster.ApiObject;
import dev.whydns.kubernetes.Metadata;
import dev.whydns.kubernetes.Pod;
import dev.whydns.kubernetes.Workload;
import dev.whydns.parsers.cluster.ClusterDraft;
import dev.whydns.parsers.draft.Invocation;
import dev.whydns.parsers.draft.SnapshotDraft;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Drops what a kubectl command that changes the cluster makes out of date. */
final class KubectlChanges {
  static final Set<String> VERBS =
      Set.of(
          "apply", "create", "delete", "edit", "patch", "replace", "scale", "set", "rollout",
          "label", "expose");

  private static final Pattern REPORT =
      Pattern.compile(
          "([a-z0-9.]{2,80})(?:/| \")([a-z0-9.:-]{1,253})\"?"
              + " (created|configured|deleted|edited|patched|replaced|scaled|restarted|exposed|labeled|image"
              + " updated)\\b.*");

  private KubectlChanges() {}

  static void apply(KubectlCommand command, Invocation invocation, SnapshotDraft snapshot) {
    String action = command.arguments().operand(1);
    if (command.arguments().has("--dry-run")
        || (command.verb().equals("rollout")
            && !action.equals("restart")
            && !action.equals("undo"))) {
      return;
    }
    String output = invocation.output().text();
    output
        .lines()
        .map(line -> REPORT.matcher(line.strip()))
        .filter(Matcher::matches)
        .forEach(
            report ->
                change(
                    KubectlCommand.Target.of(report.group(1) + "/" + report.group(2)),
                    report.group(3),
                    command,
                    snapshot));
    if (output.isBlank() && !command.verb().equals("create")) {
      boolean subcommand = command.verb().equals("set") || command.verb().equals("rollout");
      String how =
          action.equals("restart")
              ? "restarted"
              : command.verb().equals("delete") ? "deleted" : "edited";
      command.targets(subcommand ? 2 : 1).forEach(target -> change(target, how, command, snapshot));
    }
  }

  private static void change(
      KubectlCommand.Target target, String how, KubectlCommand command, SnapshotDraft snapshot) {
    ClusterDraft cluster = ClusterDraft.of(snapshot);
    String namespace =
        Kinds.hasNamespace(target.kind())
            ? command.namespace().orElseGet(() -> Kinds.usualNamespace(target.name()))
            : "";
    // What 'apply' sends was read from its file, if that was shown.
    if (!Set.of("created", "configured", "restarted", "exposed").contains(how)) {
      cluster.forget(target.kind(), namespace, target.name());
    }
    if (!how.equals("deleted") || target.kind().equals(Workload.POD)) {
      cluster.unlist(target.kind());
    }
    if (Pod.hasDnsServerName(target.name())
        || namespace.equals(Metadata.SYSTEM_NAMESPACE)
        || target.kind().contains(ApiObject.NETWORK_POLICY)
        || target.kind().equals("DaemonSet")) {
      cluster.forgetDnsState();
      snapshot.clusterChanged();
    }
  }
}
