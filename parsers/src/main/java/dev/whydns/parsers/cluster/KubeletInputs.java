package dev.whydns.parsers.cluster;

import dev.whydns.cluster.PodFailure;
import dev.whydns.kubernetes.ConfigMap;
import dev.whydns.kubernetes.KubeletSettings;
import dev.whydns.machine.Release;
import dev.whydns.machine.RunningProcess;
import dev.whydns.parsers.draft.FileFormat;
import dev.whydns.parsers.draft.InputFamily;
import dev.whydns.parsers.draft.Invocation;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.parsers.yaml.YamlNode;
import dev.whydns.parsers.yaml.YamlParser;
import dev.whydns.snapshot.Program;
import dev.whydns.source.FilePath;
import dev.whydns.source.Parsed;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Version;
import dev.whydns.source.Word;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The kubelet's files, command line and version, and what it reports of pods that it cannot set up.
 */
public final class KubeletInputs implements InputFamily {
  private static final FilePath CONFIG = FilePath.of("/var/lib/kubelet/config.yaml");
  private static final FilePath FLAGS = FilePath.of("/var/lib/kubelet/kubeadm-flags.env");
  private static final Pattern CONFIG_PATH =
      Pattern.compile(".*/kubelet(?:/config|[-_.]config|)\\.(?:yaml|yml|json)");
  private static final Pattern DROP_IN_PATH =
      Pattern.compile(".*/(?:kubelet\\.conf|config\\.json)\\.d/[^/]*\\.conf");
  private static final Pattern FLAGS_PATH =
      Pattern.compile(
          ".*/(?:kubeadm-flags\\.env|10-kubeadm\\.conf|kubelet\\.env|kubelet\\.service|kubelet\\.service\\.d/[^/]*\\.conf|(?:default|sysconfig|args|kubernetes)/kubelet)");
  private static final Pattern CONFIG_START =
      Pattern.compile("\\s*+(?:clusterDNS|clusterDomain|resolvConf):");
  private static final Pattern FLAGS_START =
      Pattern.compile("\\s*+(?:Environment=\"?)?KUBELET_\\w{1,40}=");
  private static final Pattern NOT_FOUND =
      Pattern.compile("open (/\\S{1,200}?): no such file or directory");
  private static final Pattern SANDBOX = Pattern.compile("(?i)sandbox|kubelet|dns\\.go");

  @Override
  public List<FileFormat> formats() {
    return List.of(
        new FileFormat(
            "kubelet-config",
            path -> matches(CONFIG_PATH, path) || matches(DROP_IN_PATH, path),
            text -> CONFIG_START.matcher(text.text()).lookingAt() && !text.text().contains("kind:"),
            name -> Optional.of(CONFIG),
            KubeletInputs::readConfig),
        new FileFormat(
            "kubelet-flags",
            path -> matches(FLAGS_PATH, path),
            text -> FLAGS_START.matcher(text.text()).lookingAt(),
            name ->
                Optional.of(
                    FLAGS
                        .folder()
                        .resolve(
                            name.endsWith(".conf") || name.endsWith(".service")
                                ? FilePath.of(name).fileName()
                                : FLAGS.fileName())),
            (text, path, place, snapshot) ->
                KubeletParser.flags(
                    text.whole(),
                    text.text().contains("KUBELET_EXTRA_ARGS=")
                        ? KubeletSettings.Layer.EXTRA_FLAGS
                        : KubeletSettings.Layer.FLAGS)));
  }

  private static Parsed<?> readConfig(
      Source text, FilePath path, PlaceDraft place, SnapshotDraft snapshot) {
    List<YamlNode> documents = snapshot.accept(YamlParser.parse(text, snapshot.limits()));
    String kind = documents.isEmpty() ? "none" : documents.get(0).get("kind").text();
    if (documents.size() != 1
        || !(kind.isEmpty() || kind.equals(Resources.KUBELET_CONFIGURATION))) {
      KubernetesInputs.read(documents, ManifestNamespace.of(snapshot), place, snapshot);
      return new Parsed<>(KubernetesInputs.MANIFEST, List.of());
    }
    return KubeletParser.configuration(
        documents.get(0),
        matches(DROP_IN_PATH, path)
            ? KubeletSettings.Layer.DROP_IN
            : KubeletSettings.Layer.CONFIG_FILE);
  }

  @Override
  public boolean readCommand(Invocation invocation, SnapshotDraft snapshot) {
    if (!invocation.runs("kubelet")) {
      return false;
    }
    if (invocation.args().contains("--version")) {
      invocation.output().whole().words().stream()
          .filter(word -> word.text().startsWith("v"))
          .limit(1)
          .forEach(
              word ->
                  invocation
                      .place()
                      .observe(
                          new Release(Program.KUBELET, Version.parse(word.text()), word.span())));
    } else {
      invocation
          .place()
          .observe(
              snapshot.accept(
                  KubeletParser.flags(invocation.command(), KubeletSettings.Layer.PROCESS)));
      snapshot.readText(invocation.output(), invocation.place());
    }
    return true;
  }

  @Override
  public boolean readText(Source text, PlaceDraft place, SnapshotDraft snapshot) {
    List<PodFailure> failures =
        text.lines().stream().flatMap(line -> failure(line.trim()).stream()).toList();
    failures.forEach(place::observe);
    return !failures.isEmpty();
  }

  private static Optional<PodFailure> failure(Span span) {
    String line = span.text();
    // Later releases of runc word it differently, and then it has other causes.
    if (line.contains("exec user process caused ") && line.contains("operation not permitted")) {
      return Optional.of(new PodFailure.ExecDenied(span));
    }
    if (line.contains("exec /coredns: operation not permitted")) {
      return Optional.of(new PodFailure.CoreDnsRefused(span));
    }
    if (line.contains("does not have ClusterDNS IP configured")) {
      return Optional.of(new PodFailure.NoClusterDns(span));
    }
    if (!line.contains("resolv") || !SANDBOX.matcher(line).find()) {
      return Optional.empty();
    }
    // The runtime's own copy of the file is another matter.
    return NOT_FOUND
        .matcher(line)
        .results()
        .map(found -> FilePath.of(found.group(1)))
        .filter(
            path ->
                path.fileName().contains("resolv")
                    && !path.toString().contains("/containers/")
                    && !path.toString().contains("/sandboxes/"))
        .<PodFailure>map(path -> new PodFailure.ResolvConfNotFound(path, span))
        .findFirst();
  }

  static void readProcesses(PlaceDraft node, SnapshotDraft snapshot) {
    for (RunningProcess process : node.all(RunningProcess.class)) {
      List<Word> words = process.commandLine();
      boolean kubelet =
          process.name().equals("kubelet")
              || (words.size() > 1
                  && process.name().equals("hyperkube")
                  && words.get(1).is("kubelet"));
      if (kubelet && words.size() > 1) {
        node.observe(
            snapshot.accept(
                KubeletParser.flags(
                    words.get(0).span().through(words.get(words.size() - 1).span()),
                    KubeletSettings.Layer.PROCESS)));
      }
    }
  }

  /** kubeadm keeps the configuration that it gives to new nodes in a ConfigMap. */
  static void readConfigMap(ConfigMap map, SnapshotDraft snapshot) {
    Source text = map.data().get("kubelet");
    if (text != null && map.name().startsWith("kubelet-config")) {
      snapshot
          .accept(YamlParser.parse(text, snapshot.limits()))
          .forEach(
              root ->
                  snapshot.share(
                      snapshot.accept(
                          KubeletParser.configuration(root, KubeletSettings.Layer.CLUSTER))));
    }
  }

  private static boolean matches(Pattern pattern, FilePath path) {
    return pattern.matcher(path.toString()).matches();
  }
}
