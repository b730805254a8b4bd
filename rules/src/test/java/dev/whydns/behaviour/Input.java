package dev.whydns.behaviour;

import dev.whydns.WhyDns;
import dev.whydns.machine.AssembledSnapshot;
import dev.whydns.machine.Rereading;
import dev.whydns.parsers.assembly.SnapshotBuilder;
import dev.whydns.snapshot.Snapshot;
import dev.whydns.source.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a case has supplied so far: its texts, and what it states beside them. Immutable. */
record Input(List<Source> sources, List<List<String>> statements) {
  static final Input NOTHING = new Input(List.of(), List.of());
  private static final String ZONE = "zone of ";

  Input withFile(String name) {
    return new Input(
        Stream.concat(sources.stream(), Stream.of(Source.of(name, ""))).toList(), statements);
  }

  /** Adds to the last text. */
  Input withText(String text) {
    if (sources.isEmpty()) {
      return withFile("paste.txt").withText(text);
    }
    return changed(sources.size() - 1, old -> old + text);
  }

  /** Replaces each occurrence in the last text that has one. */
  Input edited(String old, String replacement) {
    for (int at = sources.size() - 1; at >= 0; at--) {
      if (sources.get(at).text().contains(old)) {
        return changed(at, text -> text.replace(old, replacement));
      }
    }
    throw new IllegalArgumentException("no text holds '" + old + "'");
  }

  /** Takes a command and its output out of a transcript. */
  Input withoutCommand(String start) {
    Pattern command =
        Pattern.compile(
            "(?m)^\\S*[$#] " + Pattern.quote(start) + ".*\\n(?:(?!\\S*\\$ |\\S+# ).*\\n)*+");
    return sources.stream()
        .flatMap(source -> command.matcher(source.text()).results())
        .findFirst()
        .map(found -> edited(found.group(), ""))
        .orElseThrow(() -> new IllegalArgumentException("no command starts with '" + start + "'"));
  }

  Input stating(List<String> words) {
    return new Input(sources, Stream.concat(statements.stream(), Stream.of(words)).toList());
  }

  Snapshot read() {
    SnapshotBuilder builder = WhyDns.snapshot();
    for (Source source : sources) {
      if (source.name().startsWith(ZONE)) {
        builder.zone(source.name().substring(ZONE.length()), source);
      } else {
        builder.add(source);
      }
    }
    List<ScriptedReply> replies = new ArrayList<>();
    for (List<String> words : statements) {
      switch (words.get(0)) {
        case "reply" -> replies.add(ScriptedReply.of(words));
        case "down" -> builder.down(words.get(1));
        case "version" -> builder.version(words.get(1), words.get(2));
        case "manifests" -> builder.complete();
        case "namespace" -> builder.namespace(words.get(1));
        default -> throw new IllegalArgumentException("no such statement: " + words);
      }
    }
    return replies.isEmpty() ? builder.build() : among(replies, builder.build());
  }

  /** Adds the scripted servers, also to what is read again after a fix. */
  private static Snapshot among(List<ScriptedReply> replies, Snapshot built) {
    Stream<Object> shared =
        built.shared(Object.class).stream()
            .map(
                value ->
                    value instanceof Rereading inputs
                        ? (Rereading) swap -> among(replies, inputs.with(swap))
                        : value);
    return new AssembledSnapshot(
        built.places(),
        Stream.concat(ScriptedReply.servers(replies), shared).toList(),
        built.problems(),
        built.sourcesRead());
  }

  private Input changed(int index, UnaryOperator<String> change) {
    List<Source> changed = new ArrayList<>(sources);
    changed.set(
        index, Source.of(sources.get(index).name(), change.apply(sources.get(index).text())));
    return new Input(List.copyOf(changed), statements);
  }
}
