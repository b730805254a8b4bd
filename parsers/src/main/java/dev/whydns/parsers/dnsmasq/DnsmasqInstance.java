package dev.whydns.parsers.dnsmasq;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import dev.whydns.dnsmasq.DnsmasqConf;
import dev.whydns.dnsmasq.DnsmasqOption;
import dev.whydns.machine.Activity;
import dev.whydns.machine.RunningProcess;
import dev.whydns.snapshot.Fact;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Origin;
import dev.whydns.snapshot.Place;
import dev.whydns.snapshot.Program;
import dev.whydns.source.Evidence;
import dev.whydns.source.FilePath;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One dnsmasq, with the options of its command line and of the files that it reads. */
final class DnsmasqInstance {
  private static final FilePath NO_FILE = FilePath.of("/dev/null");
  private static final List<String> SKIPPED_ENDINGS =
      List.of("~", "#", ".dpkg-dist", ".dpkg-old", ".dpkg-new", ".rpmnew", ".rpmsave", ".rpmorig");

  private final Place place;
  private final ListMultimap<String, DnsmasqOption> options =
      MultimapBuilder.linkedHashKeys().arrayListValues().build();
  private final Set<FilePath> read = new HashSet<>();
  private final List<Need> unseen = new ArrayList<>();
  private final Fact<Boolean> running;
  private final Span span;

  private DnsmasqInstance(Place place, List<Word> commandLine, Fact<Boolean> running, Span span) {
    this.place = place;
    this.running = running;
    this.span = span;
    List<DnsmasqOption> flags = commandLine.size() > 1 ? Flags.of(commandLine) : List.of();
    Deque<DnsmasqOption> pending = new ArrayDeque<>(flags);
    if (flags.stream().noneMatch(flag -> flag.name().equals("conf-file"))) {
      include(DnsmasqConf.MAIN, pending);
    }
    if (commandLine.size() <= 1 && pending.stream().noneMatch(DnsmasqInstance::namesDropIns)) {
      // Debian names this folder on the command line, and the others in the main file.
      includeFolder(DnsmasqConf.DROP_INS, List.of(), pending);
    }
    while (!pending.isEmpty()) {
      DnsmasqOption option = pending.removeFirst();
      options.put(option.name(), option);
      List<String> values = option.values().stream().map(Word::text).toList();
      if (!values.isEmpty()
          && (option.name().equals("conf-file") || option.name().equals("servers-file"))) {
        include(FilePath.of(values.get(0)), pending);
      } else if (!values.isEmpty() && option.name().equals("conf-dir")) {
        includeFolder(FilePath.of(values.get(0)), values.subList(1, values.size()), pending);
      }
    }
  }

  /** Returns one instance for each process shown, and the system's own if only its files are. */
  static List<DnsmasqInstance> at(Place place) {
    List<DnsmasqInstance> found = new ArrayList<>();
    for (RunningProcess process : place.all(RunningProcess.class)) {
      Span line = process.commandLine().get(0).span();
      if (process.name().equals("dnsmasq")) {
        found.add(
            new DnsmasqInstance(
                place,
                process.commandLine(),
                Fact.known(true, Origin.observed(new Evidence(line, "dnsmasq is running"))),
                line));
      }
    }
    if (found.stream().noneMatch(instance -> instance.read.contains(DnsmasqConf.MAIN))) {
      // A process that reads other files, such as libvirt's, says nothing of the system's service.
      Fact<Boolean> active = Activity.of(place, Program.DNSMASQ);
      Fact<Boolean> running =
          found.isEmpty() || active.is(false)
              ? active
              : Fact.unknown(new Need("systemctl is-active dnsmasq"));
      place.all(DnsmasqConf.class).stream()
          .filter(
              file ->
                  file.path().equals(DnsmasqConf.MAIN)
                      || file.path().folder().equals(DnsmasqConf.DROP_INS))
          .min(Comparator.comparing(DnsmasqConf::path))
          .ifPresent(
              file -> found.add(new DnsmasqInstance(place, List.of(), running, file.span())));
    }
    return found;
  }

  private static boolean namesDropIns(DnsmasqOption option) {
    return option.name().equals("conf-dir")
        && option.value().text().startsWith(DnsmasqConf.DROP_INS.toString());
  }

  Fact<Boolean> running() {
    return running;
  }

  /** Returns its process, or its first file. */
  Span span() {
    return span;
  }

  /** Returns what it reads that was not supplied, or not whole. */
  List<Need> unseen() {
    return List.copyOf(unseen);
  }

  Set<String> optionNames() {
    return Collections.unmodifiableSet(options.keySet());
  }

  List<DnsmasqOption> all(String name) {
    return Collections.unmodifiableList(options.get(name));
  }

  Optional<DnsmasqOption> option(String name) {
    return all(name).stream().reduce((first, second) -> second);
  }

  boolean has(String name) {
    return options.containsKey(name);
  }

  /** Returns the comma-separated values of every use of an option. */
  List<Word> values(String name) {
    return all(name).stream().flatMap(option -> option.values().stream()).toList();
  }

  Place place() {
    return place;
  }

  private void include(FilePath path, Deque<DnsmasqOption> pending) {
    if (path.equals(NO_FILE) || !read.add(path)) {
      return;
    }
    Fact<DnsmasqConf> file = place.file(path, DnsmasqConf.class);
    file.value().ifPresent(conf -> pending.addAll(conf.options()));
    if (file.isUnknown() || file.value().filter(DnsmasqConf::incomplete).isPresent()) {
      unseen.add(Need.file(path));
    }
  }

  /** An ending with a star is the only one read; any other is skipped. */
  private void includeFolder(FilePath folder, List<String> endings, Deque<DnsmasqOption> pending) {
    List<String> wanted =
        endings.stream()
            .filter(ending -> ending.startsWith("*"))
            .map(ending -> ending.substring(1))
            .toList();
    place.all(DnsmasqConf.class).stream()
        .map(DnsmasqConf::path)
        .filter(path -> path.folder().equals(folder) && !path.fileName().startsWith("."))
        .filter(
            path ->
                Stream.concat(SKIPPED_ENDINGS.stream(), endings.stream())
                    .noneMatch(path.fileName()::endsWith))
        .filter(path -> wanted.isEmpty() || wanted.stream().anyMatch(path.fileName()::endsWith))
        .sorted()
        .forEachOrdered(path -> include(path, pending));
  }
}
