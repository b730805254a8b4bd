package dev.whydns.parsers.kubectl;

import dev.whydns.coredns.log.WholeLog;
import dev.whydns.kubernetes.Listing;
import dev.whydns.kubernetes.Metadata;
import dev.whydns.kubernetes.Pod;
import dev.whydns.parsers.cluster.ClusterDraft;
import dev.whydns.parsers.cluster.KubernetesInputs;
import dev.whydns.parsers.cluster.Resource;
import dev.whydns.parsers.draft.FileFormat;
import dev.whydns.parsers.draft.InputFamily;
import dev.whydns.parsers.draft.Invocation;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.parsers.yaml.YamlParser;
import dev.whydns.source.Parsed;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What {@code kubectl cluster-info dump} prints or saves: whole lists of objects, and logs. */
public final class ClusterDumpInputs implements InputFamily {
  public static final String KIND = "cluster-dump";

  private static final Pattern LOG_START =
      Pattern.compile("==== START logs for container \\S++ of pod ([^/\\s]++)/(\\S++) ====");
  private static final String LOG_END = "==== END logs for container ";
  private static final Pattern LIST_KIND =
      Pattern.compile("(?m)^(?: {4}\"kind\": \"|kind: )(\\w{1,60})List\\b");

  /** Old replica sets and past events describe what no longer runs. */
  private static final Pattern HISTORY =
      Pattern.compile(
          "(?m)^(?: {4}\"kind\": \"|kind: )(?:Event|ReplicaSet)List\\b|^ {8}\"selfLink\":"
              + " \"[^\"]{1,300}/(?:events|replicasets)\"");

  public static boolean isDump(Source text) {
    String all = text.text();
    Matcher log = LOG_START.matcher(all);
    if (log.lookingAt()) {
      return Pod.hasDnsServerName(log.group(2));
    }
    return (all.startsWith("{") || all.startsWith("apiVersion: v1"))
        && !endsAsOneList(all)
        && (all.contains("\n==== START logs for container ")
            || (all.contains("NodeList") && all.contains("ReplicationControllerList")));
  }

  /** The output of kubectl get does, and need then not be searched. */
  private static boolean endsAsOneList(String text) {
    String end = text.substring(Math.max(0, text.length() - 120));
    return end.contains("\"kind\": \"List\"") || end.contains("\nkind: List\n");
  }

  @Override
  public List<FileFormat> formats() {
    return List.of(
        new FileFormat(
            KIND,
            path -> false,
            text -> false,
            name -> Optional.empty(),
            (text, path, place, snapshot) -> {
              read(text, place, snapshot);
              return new Parsed<>(KIND, List.of());
            }));
  }

  @Override
  public boolean readCommand(Invocation run, SnapshotDraft snapshot) {
    boolean dumps =
        run.runs("kubectl")
            && run.args().containsAll(List.of("cluster-info", "dump"))
            && run.isWhole();
    if (dumps) {
      read(run.output(), run.place(), snapshot);
    }
    return dumps;
  }

  private static void read(Source dump, PlaceDraft place, SnapshotDraft snapshot) {
    int start = 0;
    for (Span line : dump.lines()) {
      if (line.start() < start || dump.text().startsWith(" ", line.start())) {
        continue;
      }
      String text = line.text().strip();
      Matcher log = LOG_START.matcher(text);
      if (log.matches()) {
        readList(dump.span(start, line.start()), place, snapshot);
        int end = indexOf(dump, LOG_END, line.end());
        if (Pod.hasDnsServerName(log.group(2))) {
          snapshot.readText(
              cut(dump.span(line.end(), end)), snapshot.pod(log.group(1), log.group(2)));
          if (end < dump.text().length()) {
            snapshot.pod(log.group(1), log.group(2)).observe(new WholeLog());
          }
        }
        start = indexOf(dump, "\n", end);
      } else if (text.equals("}") || text.equals("---")) {
        readList(dump.span(start, text.equals("}") ? line.end() : line.start()), place, snapshot);
        start = line.end();
      }
    }
    readList(dump.span(start, dump.text().length()), place, snapshot);
  }

  private static void readList(Span span, PlaceDraft place, SnapshotDraft snapshot) {
    String text = span.text();
    if (!text.contains("items") || HISTORY.matcher(text).find()) {
      return;
    }
    List<Metadata> shown =
        KubernetesInputs.read(
                snapshot.accept(YamlParser.parse(cut(span), snapshot.limits())),
                Metadata.DEFAULT_NAMESPACE,
                place,
                snapshot)
            .stream()
            .map(Resource::metadata)
            .toList();
    Matcher kind = LIST_KIND.matcher(text);
    if (!shown.isEmpty() && kind.find()) {
      Optional<String> namespace =
          Optional.of(shown.get(0).namespace()).filter(name -> !name.isEmpty());
      ClusterDraft.of(snapshot)
          .listed(
              new Listing(kind.group(1), namespace, span.part(kind.start(), kind.end())), shown);
    }
  }

  private static int indexOf(Source text, String sought, int from) {
    int found = text.text().indexOf(sought, from);
    return found < 0 ? text.text().length() : found;
  }

  private static Source cut(Span span) {
    return span.source().nested(span.source().name()).copy(span.start(), span.end()).build();
  }
}
