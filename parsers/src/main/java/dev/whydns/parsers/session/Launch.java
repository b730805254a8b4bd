package dev.whydns.parsers.session;

import dev.whydns.machine.Libc;
import dev.whydns.machine.NetworkMode;
import dev.whydns.machine.Release;
import dev.whydns.parsers.draft.Arguments;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.parsers.shell.Command;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A command that runs another somewhere else: {@code kubectl exec}, {@code docker run}, {@code
 * ssh}.
 *
 * @param inner the words to run there; none for a shell, or for the image's own command
 * @param interactive whether the author's keyboard is connected to it
 * @param creates whether the command makes the place, so that its flags describe it
 */
record Launch(
    PlaceDraft place, List<String> inner, boolean interactive, boolean creates, boolean root) {
  private static final String[] KUBECTL_FLAGS =
      flags(
          "-n --namespace -c --container --context --kubeconfig --cluster --user --as -s --server"
              + " -v --image --restart --overrides --env -l --labels --generator --port --target"
              + " --profile --image-pull-policy -o");
  private static final String[] DOCKER_FLAGS =
      flags(
          "-H --host --context -e --env --env-file -u --user -w --workdir --name --net --network"
              + " --dns --dns-search --dns-opt --dns-option --add-host -h --hostname -v --volume"
              + " --mount -p --publish --entrypoint --cap-add --cap-drop --security-opt --sysctl"
              + " --ip --ip6 --link -l --label -m --memory --cpus --restart --platform --pid --ipc"
              + " --uts --device --volumes-from --network-alias --tmpfs --ulimit --gpus --runtime"
              + " --log-driver --log-opt --shm-size --pull --expose --domainname --userns -f"
              + " --file");
  private static final String[] SSH_FLAGS = flags("-i -p -l -o -F -J -L -R -D -b -c -E");
  private static final Pattern HOST_NETWORK = Pattern.compile("hostNetwork\"?\\s*+:\\s*+true");

  private static String[] flags(String names) {
    return names.split(" ", -1);
  }

  /** Recognises such a command, and finds or makes its place. */
  static Optional<Launch> of(
      Command command, Span span, Shell from, Whereabouts places, SnapshotDraft snapshot) {
    List<String> args = command.args();
    return switch (command.program()) {
      case "kubectl" -> inPod(args, span, places, snapshot);
      case "docker", "docker-compose", "crictl" -> inContainer(args, span, from, snapshot);
      case "ssh" -> overSsh(args, places);
      default -> Optional.empty();
    };
  }

  private static Optional<Launch> inPod(
      List<String> args, Span span, Whereabouts places, SnapshotDraft snapshot) {
    Arguments all = Arguments.parse(args, KUBECTL_FLAGS);
    String verb = all.operand(0);
    String target = all.operand(1);
    if (!Set.of("exec", "run", "rsh", "debug", "attach").contains(verb) || target.isEmpty()) {
      return Optional.empty();
    }
    List<String> inner = all.rest();
    if (inner.isEmpty() && all.operands().size() > 2) {
      inner = args.subList(args.lastIndexOf(all.operand(2)), args.size());
      all = Arguments.parse(args.subList(0, args.size() - inner.size()), KUBECTL_FLAGS);
    }
    boolean interactive = all.has("-i", "--stdin", "--attach") || verb.equals("rsh");
    String name = target.substring(target.indexOf('/') + 1);
    if (target.startsWith("node/")) {
      return Optional.of(new Launch(places.placeNamed(name), inner, true, false, true));
    }
    PlaceDraft pod = snapshot.pod(all.value("-n", "--namespace").orElse("default"), name);
    if (verb.equals("run")) {
      pod.observe(
          new NetworkMode(HOST_NETWORK.matcher(all.value("--overrides").orElse("")).find(), span));
      noteImage(all.value("--image").orElse(""), pod, span);
    }
    return Optional.of(new Launch(pod, inner, interactive, verb.equals("run"), false));
  }

  private static Optional<Launch> inContainer(
      List<String> args, Span span, Shell from, SnapshotDraft snapshot) {
    Arguments head = Arguments.parseUntil(1, args, DOCKER_FLAGS);
    if (Set.of("container", "compose").contains(head.operand(0))) {
      head = Arguments.parseUntil(1, head.rest(), DOCKER_FLAGS);
    }
    Arguments all = Arguments.parseUntil(1, head.rest(), DOCKER_FLAGS);
    boolean creates = head.operand(0).equals("run");
    if (!(creates || head.operand(0).equals("exec")) || all.operands().isEmpty()) {
      return Optional.empty();
    }
    PlaceDraft container =
        snapshot.container(creates ? all.value("--name").orElse(nameOfRun(all)) : all.operand(0));
    container.runsOn(from.place());
    if (creates) {
      String network = all.value("--net", "--network").orElse("bridge");
      container.observe(new NetworkMode(network.equals("host"), span));
      noteImage(all.operand(0), container, span);
    }
    List<String> inner =
        Stream.concat(all.value("--entrypoint").stream(), all.rest().stream()).toList();
    boolean interactive =
        !all.has("-d", "--detach") && (all.has("-i", "--interactive") || args.contains("compose"));
    return Optional.of(
        new Launch(
            container,
            inner,
            interactive,
            creates,
            all.value("-u", "--user").filter(Set.of("0", "root")::contains).isPresent()));
  }

  /**
   * Runs of one image with the same network settings see the same things, so they are one place.
   */
  private static String nameOfRun(Arguments run) {
    StringBuilder name =
        new StringBuilder(run.operand(0).substring(run.operand(0).lastIndexOf('/') + 1));
    for (String flag :
        List.of("--net", "--network", "--dns", "--dns-search", "--dns-opt", "--add-host")) {
      run.values(flag).forEach(value -> name.append(' ').append(flag).append('=').append(value));
    }
    return name.toString();
  }

  private static void noteImage(String image, PlaceDraft place, Span span) {
    if (Libc.isMuslImage(image)) {
      place.observe(new Release(Program.MUSL, Optional.empty(), span));
    }
  }

  private static Optional<Launch> overSsh(List<String> args, Whereabouts places) {
    Arguments all = Arguments.parseUntil(1, args, SSH_FLAGS);
    String target = all.operand(0);
    if (target.isEmpty()) {
      return Optional.empty();
    }
    List<String> rest = Arguments.parseUntil(1, all.rest(), SSH_FLAGS).operands();
    List<String> words =
        rest.isEmpty()
            ? rest
            : all.rest().subList(all.rest().indexOf(rest.get(0)), all.rest().size());
    List<String> inner = words.isEmpty() ? words : List.of("sh", "-c", String.join(" ", words));
    PlaceDraft node = places.placeNamed(target.substring(target.indexOf('@') + 1));
    return Optional.of(new Launch(node, inner, true, false, target.startsWith("root@")));
  }
}
