package dev.whydns.parsers.session;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import dev.whydns.net.DomainName;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.parsers.resolv.ResolvConfParser;
import dev.whydns.parsers.shell.Command;
import dev.whydns.parsers.shell.ShellLine;
import dev.whydns.parsers.transcript.Prompt;
import dev.whydns.parsers.transcript.Transcript;
import dev.whydns.resolv.ResolvReader;
import dev.whydns.snapshot.Place;
import dev.whydns.source.FilePath;
import dev.whydns.source.Located;
import dev.whydns.source.Source;
import dev.whydns.source.Word;
import dev.whydns.text.Remembered;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Follows the author from shell to shell, by the prompts and by the commands that open one. */
final class Whereabouts {
  private static final Pattern CONTAINER_ID = Pattern.compile("[0-9a-f]{12}");
  private static final String HASH = "[bcdfghjklmnpqrstvwxz0-9]";
  private static final Pattern POD_NAME = Pattern.compile(".+-" + HASH + "{8,10}-" + HASH + "{5}");
  private static final Pattern IN_A_GUEST =
      Pattern.compile(
          "(?i)\\b(?:in|inside|within|from|on)(?: [\\w`-]++){0,3}? (pod|container)s?\\b");
  private static final Set<String> LAUNCHERS = Set.of("kubectl", "docker", "crictl");

  private static final String BUSYBOX_PROMPT = "/ #";
  private static final Pattern ONLY_ON_A_NODE =
      Pattern.compile(
          "systemd|systemctl|resolvectl|journalctl|kubectl|kubelet|docker|crictl|iptables|lsmod|NetworkManager|dnsmasq|sudo"
              + " ");

  private static final Remembered<Boolean> IS_ONLY_ON_A_NODE =
      new Remembered<>(command -> ONLY_ON_A_NODE.matcher(command).find());

  /** What systemd's tools say in an image that has them, but does not run it. */
  private static final Pattern NO_SYSTEMD =
      Pattern.compile(
          "sd_bus_open_system: |System has not been booted|Failed to connect to [\\w ]{0,20}bus");

  private final boolean busyBoxIsGuest;
  private final Map<String, String> podNamespaces;
  private final SnapshotDraft snapshot;
  private final UnaryOperator<String> nodeName;
  private final Deque<Shell> shells = new ArrayDeque<>();
  private final Map<String, PlaceDraft> byHostName = new HashMap<>();
  private Optional<PlaceDraft> unnamed = Optional.empty();
  private boolean entering;

  Whereabouts(Transcript transcript, SnapshotDraft snapshot, UnaryOperator<String> nodeName) {
    this.busyBoxIsGuest =
        transcript.commands().stream()
            .filter(
                entry ->
                    entry
                        .prompt()
                        .filter(prompt -> prompt.text().equals(BUSYBOX_PROMPT))
                        .isPresent())
            .noneMatch(Whereabouts::showsNode);
    this.podNamespaces = podNamespaces(transcript);
    this.snapshot = snapshot;
    this.nodeName = nodeName;
    shells.push(new Shell(this::firstNode, false));
  }

  /** Returns the namespace of each host whose own resolv.conf has a pod's search list. */
  private static Map<String, String> podNamespaces(Transcript transcript) {
    Map<String, String> namespaces = new HashMap<>();
    Set<String> nodes = new HashSet<>();
    for (Transcript.Entry entry : transcript.commands()) {
      String host = entry.prompt().flatMap(Prompt::host).orElse(null);
      if (host == null) {
        continue;
      }
      if (showsNode(entry)) {
        nodes.add(host);
      } else if (entry
          .command()
          .orElseThrow()
          .text()
          .strip()
          .equals("cat " + FilePath.RESOLV_CONF)) {
        namespaceIn(entry.text()).ifPresent(namespace -> namespaces.put(host, namespace));
      }
    }
    namespaces.keySet().removeAll(nodes);
    return namespaces;
  }

  private static boolean showsNode(Transcript.Entry entry) {
    return IS_ONLY_ON_A_NODE.of(entry.command().orElseThrow().text())
        && !Outputs.saysNotRun(entry.text().lines())
        && !NO_SYSTEMD.matcher(entry.text().text()).lookingAt();
  }

  /** The kubelet's search list begins with NAMESPACE.svc.DOMAIN and svc.DOMAIN. */
  private static Optional<String> namespaceIn(Source resolvConf) {
    if (!Ascii.toLowerCase(resolvConf.text()).contains("svc")) {
      return Optional.empty();
    }
    List<DomainName> search =
        Located.values(
            ResolvReader.musl().read(ResolvConfParser.parse(resolvConf).value()).search());
    if (search.size() < 2 || search.get(1).labels().indexOf("svc") != 0) {
      return Optional.empty();
    }
    return search.get(0).labels().stream()
        .findFirst()
        .filter(label -> DomainName.of(label).under(search.get(1)).equals(search.get(0)));
  }

  private PlaceDraft firstNode() {
    String name = nodeName.apply(SnapshotDraft.UNNAMED_NODE);
    boolean isNew = snapshot.find(name).isEmpty();
    PlaceDraft node = snapshot.node(name);
    unnamed = isNew ? Optional.of(node) : Optional.empty();
    return node;
  }

  /** Returns the shell that an entry belongs to. */
  Shell shellOf(Transcript.Entry entry) {
    boolean launches =
        Iterables.any(
            ShellLine.parse(entry.command().map(Word::text).orElse("")),
            pipeline -> LAUNCHERS.contains(Command.of(pipeline.first()).program()));
    if (entry.prompt().isPresent()) {
      follow(entry.prompt().get(), launches);
    } else if (launches && shells.size() > 1 && top().place().kind() != Place.Kind.NODE) {
      leave();
    }
    boolean silent = entry.prompt().filter(prompt -> prompt.text().length() > 1).isEmpty();
    return silent && !launches && shells.size() == 1
        ? entry.caption().flatMap(this::guestIn).orElse(top())
        : top();
  }

  /** "Inside the pod:" says where the commands below it were run. */
  private Optional<Shell> guestIn(Word caption) {
    Matcher guest = IN_A_GUEST.matcher(caption.text());
    if (!caption.text().endsWith(":")
        || caption.text().matches("(?i).*\\b(?:logs?|node|host)\\b.*")
        || !guest.find()) {
      return Optional.empty();
    }
    boolean pod = guest.group(1).equalsIgnoreCase("pod");
    return Optional.of(
        new Shell(
            () -> pod ? snapshot.pod("default", "pod") : snapshot.container("container"), false));
  }

  private void follow(Prompt prompt, boolean launches) {
    if (shells.size() > 1 && isBackOutside(prompt, launches)) {
      leave();
    }
    if (entering) {
      prompt.host().ifPresent(host -> byHostName.putIfAbsent(host, top().place()));
    } else if (Iterables.any(shells, shell -> shows(shell, prompt))) {
      while (!shows(top(), prompt)) {
        shells.pop();
      }
    } else if (prompt.host().isPresent()) {
      moveTo(placeNamed(prompt.host().get()));
    } else if (prompt.text().equals(BUSYBOX_PROMPT) && busyBoxIsGuest && shells.size() == 1) {
      shells.push(new Shell(() -> snapshot.container("container"), true));
    } else if (prompt.text().equals("$")
        && top().prompt().filter(shown -> shown.text().length() > 1).isPresent()) {
      leave();
    }
    entering = false;
    top().show(prompt);
  }

  /** The outer prompt again means that the inner shell ended, or never began. */
  private boolean isBackOutside(Prompt prompt, boolean launches) {
    Optional<String> outer =
        shells.stream().skip(1).findFirst().flatMap(Shell::prompt).map(Prompt::text);
    return outer.equals(Optional.of(prompt.text())) && (launches || prompt.text().length() > 1);
  }

  private static boolean shows(Shell shell, Prompt prompt) {
    return shell.prompt().map(Whereabouts::identity).equals(Optional.of(identity(prompt)));
  }

  /** What stays the same in a shell's prompt from one folder to the next. */
  private static String identity(Prompt prompt) {
    if (prompt.host().isPresent()) {
      return prompt.user().orElse("") + "@" + prompt.host().get();
    }
    if (prompt.text().contains(":\\")) {
      return "windows";
    }
    return prompt.directory().isPresent() ? "folder " + prompt.isRoot() : prompt.text();
  }

  private void moveTo(PlaceDraft place) {
    while (shells.size() > (place.kind() == Place.Kind.NODE ? 0 : 1)) {
      shells.pop();
    }
    shells.push(new Shell(() -> place, false));
  }

  /** Returns the place with a host name, going by the name's form if it is new. */
  PlaceDraft placeNamed(String host) {
    return byHostName.computeIfAbsent(
        host, name -> guestNamed(name).orElseGet(() -> nodeNamed(name)));
  }

  private Optional<PlaceDraft> guestNamed(String host) {
    Optional<PlaceDraft> known = snapshot.podCalled(host);
    if (known.isPresent()) {
      return known;
    }
    if (CONTAINER_ID.matcher(host).matches()) {
      return Optional.of(snapshot.container(host));
    }
    return POD_NAME.matcher(host).matches() || podNamespaces.containsKey(host)
        ? Optional.of(snapshot.pod(podNamespaces.getOrDefault(host, "default"), host))
        : Optional.empty();
  }

  /**
   * A machine that was nameless so far is this one, unless it has files that might then be lost.
   */
  private PlaceDraft nodeNamed(String host) {
    String name = nodeName.apply(host);
    unnamed.filter(node -> node.files().isEmpty()).ifPresent(node -> snapshot.rename(node, name));
    unnamed = Optional.empty();
    return snapshot.node(name);
  }

  /** Notes that a command opened a shell, in which the next commands are typed. */
  void enter(Shell shell) {
    shells.push(shell);
    entering = true;
  }

  void leave() {
    entering = false;
    if (shells.size() > 1) {
      shells.pop();
    }
  }

  Shell top() {
    return shells.element();
  }
}
