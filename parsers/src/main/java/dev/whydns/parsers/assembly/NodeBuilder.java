package dev.whydns.parsers.assembly;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.whydns.machine.Activity;
import dev.whydns.machine.AddressTable;
import dev.whydns.machine.FileState;
import dev.whydns.machine.HostName;
import dev.whydns.machine.Inode;
import dev.whydns.machine.Release;
import dev.whydns.machine.Variable;
import dev.whydns.net.Cidr;
import dev.whydns.net.IpAddress;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.snapshot.Observation;
import dev.whydns.snapshot.Program;
import dev.whydns.source.FilePath;
import dev.whydns.source.Source;
import dev.whydns.source.Span;
import dev.whydns.source.Version;
import dev.whydns.source.Word;
import dev.whydns.text.Prose;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** What a caller knows of one machine. Whatever is not stated stays unknown. */
public final class NodeBuilder {
  private final String name;
  private final List<BiConsumer<PlaceDraft, Assembler>> statements = new ArrayList<>();

  NodeBuilder(String name) {
    this.name = name;
  }

  /** States that the file at an absolute path has this text. */
  public NodeBuilder file(String path, Source text) {
    FilePath at = FilePath.of(path);
    requireNonNull(text);
    statements.add(
        (place, assembler) -> assembler.readStatedFile(text, at, place, Optional.empty()));
    return this;
  }

  /** States that there is no file at a path. */
  public NodeBuilder absent(String path) {
    return state(new FileState.Missing(FilePath.of(path), said(path + " does not exist")));
  }

  /** States that a path is a symbolic link. The target may be relative to the link's folder. */
  public NodeBuilder link(String path, String target) {
    FilePath at = FilePath.of(path);
    return state(
        new Inode(
            at, Optional.of(at.folder().resolve(target)), true, said(path + " -> " + target)));
  }

  /** States that only its owner and group may read the file at a path. */
  public NodeBuilder restricted(String path) {
    return state(
        new Inode(
            FilePath.of(path), Optional.empty(), false, said(path + " is not readable by all")));
  }

  /**
   * States that a program runs, such as {@code systemd-resolved}.
   *
   * @throws IllegalArgumentException if the program has no bearing on lookups
   */
  public NodeBuilder running(String program) {
    return state(new Activity(program(program), true, said(program + " is running")));
  }

  /**
   * States that a program does not run.
   *
   * @throws IllegalArgumentException if the program has no bearing on lookups
   */
  public NodeBuilder stopped(String program) {
    return state(new Activity(program(program), false, said(program + " is stopped")));
  }

  /** States the name that {@code hostname} prints. */
  public NodeBuilder hostname(String hostname) {
    return state(new HostName(new Word(hostname, said("the host name is " + hostname))));
  }

  /**
   * States the release of a program, such as {@code glibc}, {@code musl}, {@code go}, {@code
   * systemd-resolved}, {@code coredns} or {@code kubelet}.
   *
   * @throws IllegalArgumentException if the program is unknown or the version is none
   */
  public NodeBuilder version(String program, String version) {
    return state(release(name, program, version));
  }

  /**
   * States an address of the machine, with or without a prefix length.
   *
   * @throws IllegalArgumentException if the text is no address
   */
  public NodeBuilder address(String address) {
    IpAddress own = IpAddress.of(address.split("/", 2)[0]);
    int length =
        !address.contains("/")
            ? own.bitLength()
            : Cidr.parse(address)
                .orElseThrow(() -> new IllegalArgumentException("not an address: " + address))
                .prefixLength();
    AddressTable.Entry entry =
        new AddressTable.Entry(Optional.empty(), own, length, said("has the address " + address));
    statements.add(
        (place, assembler) -> {
          Stream<AddressTable.Entry> earlier =
              place.all(AddressTable.class).stream().flatMap(table -> table.entries().stream());
          place.observe(new AddressTable(Stream.concat(earlier, Stream.of(entry)).toList(), false));
        });
    return this;
  }

  /** States an environment variable of the machine's programs, such as {@code RES_OPTIONS}. */
  public NodeBuilder environment(String variable, String value) {
    return state(new Variable(requireNonNull(variable), requireNonNull(value)));
  }

  NodeBuilder copy() {
    NodeBuilder copy = new NodeBuilder(name);
    copy.statements.addAll(statements);
    return copy;
  }

  void applyTo(PlaceDraft place, Assembler assembler) {
    statements.forEach(statement -> statement.accept(place, assembler));
  }

  private NodeBuilder state(Observation observation) {
    statements.add((place, assembler) -> place.observe(observation));
    return this;
  }

  private Span said(String statement) {
    return said(name, statement);
  }

  /** Evidence needs a line to point at, so each statement becomes one. */
  private static Span said(String about, String statement) {
    return Source.of("(stated of " + about + ")", statement).whole();
  }

  static Release release(String about, String program, String version) {
    return new Release(
        program(program), Optional.of(Version.of(version)), said(about, program + " " + version));
  }

  private static Program program(String name) {
    return Program.named(name.equals("systemd") ? "systemd-resolved" : name)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    Prose.quote(name)
                        + " is not a program that whydns knows; it knows "
                        + Program.all().stream().map(Program::toString).collect(joining(", "))));
  }

  @Override
  public String toString() {
    return "NodeBuilder for " + name;
  }
}
