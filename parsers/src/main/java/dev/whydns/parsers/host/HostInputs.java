package dev.whydns.parsers.host;

import com.google.common.collect.Iterables;
import dev.whydns.kernel.KernelRelease;
import dev.whydns.machine.Activity;
import dev.whydns.machine.AddressTable;
import dev.whydns.machine.HostName;
import dev.whydns.machine.RouteTable;
import dev.whydns.machine.RunningProcess;
import dev.whydns.machine.SocketTable;
import dev.whydns.machine.Variable;
import dev.whydns.parsers.draft.FileFormat;
import dev.whydns.parsers.draft.InputFamily;
import dev.whydns.parsers.draft.Invocation;
import dev.whydns.parsers.draft.PlaceDraft;
import dev.whydns.parsers.draft.SnapshotDraft;
import dev.whydns.source.FilePath;
import dev.whydns.source.Parsed;
import dev.whydns.source.Source;
import dev.whydns.source.Version;
import dev.whydns.source.Word;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the usual commands show of a Linux machine: links, units, sockets, addresses, versions. */
public final class HostInputs implements InputFamily {
  private static final Set<String> ASK_FOR_VERSION =
      Set.of("--version", "version", "-v", "GNU_LIBC_VERSION");

  /** The variables that change how the C library or Go looks names up. */
  public static final Set<String> RESOLVER_VARIABLES =
      Set.of("RES_OPTIONS", "LOCALDOMAIN", "HOSTALIASES", "GODEBUG", "RESOLV_MULTI");

  private static final FilePath HOSTNAME = FilePath.of("/etc/hostname");
  private static final Pattern NAMED_HOST =
      Pattern.compile("(?:Static|Transient) hostname: ([\\w.-]++)\\s");
  private static final Pattern KERNEL_RELEASE =
      Pattern.compile("(?:\\A|(?:\\A|Kernel: )Linux (?:\\S++ )?)(\\d{1,3}\\.\\d{1,3})\\.\\d");
  private static final Pattern ADDRESS_LINE =
      Pattern.compile("(?m)^ ++inet6? (?:addr:)?[\\da-f]++[.:]");
  private static final Set<String> CHANGING =
      Set.of("add", "del", "delete", "replace", "change", "flush", "set");

  @Override
  public List<FileFormat> formats() {
    return List.of(
        OsReleaseFile.FORMAT,
        OsReleaseFile.OLDER_FORMAT,
        new FileFormat(
            "hostname",
            HOSTNAME::equals,
            text -> false,
            name -> Optional.of(HOSTNAME),
            (text, path, place, snapshot) -> {
              // The file is only what the machine boots with, so the command outranks it.
              if (place.latest(HostName.class).isEmpty()) {
                nameFrom(text, place);
              }
              return new Parsed<>(text.text().strip(), List.of());
            }));
  }

  @Override
  public boolean readCommand(Invocation invocation, SnapshotDraft snapshot) {
    Source output = invocation.output();
    PlaceDraft place = invocation.place();
    if (Iterables.any(invocation.args(), ASK_FOR_VERSION::contains)
        && !invocation.runs("docker")
        && Releases.readBanners(output, place)) {
      return true;
    }
    return switch (invocation.program()) {
      case "ls", "ll" -> Listings.readLs(invocation, snapshot);
      case "readlink", "realpath" -> Listings.readLink(invocation, snapshot);
      case "stat", "file" -> Listings.readDescription(invocation, snapshot);
      case "systemctl" -> {
        Units.readFilteredStatus(invocation);
        yield Units.readSystemctl(invocation, snapshot);
      }
      case "service" -> Units.readService(invocation, snapshot);
      case "journalctl", "dmesg" -> {
        snapshot.readText(output, place);
        yield true;
      }
      case "ps", "pgrep" -> Processes.read(invocation);
      case "ss" -> Sockets.read(invocation);
      case "lsof" -> Sockets.readLsof(invocation);
      case "netstat", "route" ->
          (invocation.runs("route") || invocation.arguments().has("-r"))
              ? RoutingInputs.readTable(invocation)
              : Sockets.read(invocation);
      case "ip" -> readIp(invocation, snapshot);
      case "wg-quick", "tailscale" -> {
        RoutingInputs.readTunnel(invocation);
        yield false;
      }
      case "ifconfig" -> Interfaces.read(output, false, place);
      case "hostname", "hostnamectl", "uname" -> readHostName(invocation);
      case "lsb_release" -> OsReleaseFile.readName(output, place).isPresent();
      case "ldd" -> Releases.readLdd(invocation);
      case "dpkg", "dpkg-query", "rpm", "apt", "apk", "pacman" -> Releases.readPackages(invocation);
      case "export", "unset", "env", "printenv" -> readEnvironment(invocation);
      case "reboot" -> {
        place.forget(Activity.class);
        place.forget(SocketTable.class);
        place.forget(RunningProcess.class);
        place.changed();
        yield true;
      }
      default -> false;
    };
  }

  @Override
  public boolean readText(Source text, PlaceDraft place, SnapshotDraft snapshot) {
    boolean read = Units.readStatus(text, place);
    read |= text.text().contains("rw") && Listings.read(text, Optional.empty(), place, snapshot);
    read |= Sockets.readBare(text, place);
    read |= ADDRESS_LINE.matcher(text.text()).find() && Interfaces.read(text, false, place);
    read |= RoutingInputs.readText(text, place);
    return read;
  }

  private static boolean readIp(Invocation ip, SnapshotDraft snapshot) {
    List<String> words = ip.args().stream().filter(word -> !word.startsWith("-")).toList();
    if (words.isEmpty()) {
      return false;
    }
    if (RoutingInputs.readIp(ip, words, snapshot)) {
      return true;
    }
    boolean addresses = "address".startsWith(words.get(0));
    String verb = words.size() > 1 ? words.get(1) : "show";
    if (CHANGING.contains(verb)) {
      if (ip.output().text().isBlank()) {
        ip.place()
            .latest(RouteTable.class)
            .map(RouteTable::withoutRoutes)
            .ifPresent(ip.place()::observe);
        ip.place().forget(AddressTable.class);
        ip.place().changed();
      }
      return true;
    }
    boolean whole = ip.isWhole() && words.size() <= 2;
    boolean v6 = ip.args().contains("-6");
    return addresses && Interfaces.read(ip.output(), whole && !v6, ip.place());
  }

  private static boolean readHostName(Invocation invocation) {
    Source output = invocation.output();
    List<Word> printed = output.whole().words();
    Matcher release = KERNEL_RELEASE.matcher(output.text());
    if (release.find()
        && (release.start() < release.start(1) || invocation.args().contains("-r"))) {
      invocation.place().observe(new KernelRelease(Version.of(release.group(1))));
    }
    if (invocation.runs("uname") && printed.size() > 2 && invocation.args().equals(List.of("-a"))) {
      invocation.place().observe(new HostName(printed.get(1)));
    } else if (invocation.argv().equals(List.of("hostname"))
        || invocation.argv().equals(List.of("uname", "-n"))) {
      nameFrom(output, invocation.place());
    } else if (!invocation.runs("uname")
        && !invocation.arguments().operands().isEmpty()
        && printed.isEmpty()) {
      invocation.place().changed();
      invocation
          .place()
          .observe(
              new HostName(
                  new Word(
                      invocation.args().get(invocation.args().size() - 1), invocation.command())));
    } else {
      if (invocation.runs("hostnamectl")) {
        OsReleaseFile.readName(output, invocation.place());
      }
      NAMED_HOST
          .matcher(output.text())
          .results()
          .forEach(
              name ->
                  invocation
                      .place()
                      .observe(new HostName(Word.at(output.span(name.start(1), name.end(1))))));
    }
    return true;
  }

  private static void nameFrom(Source text, PlaceDraft place) {
    List<Word> words = text.whole().words();
    if (words.size() == 1) {
      place.observe(new HostName(words.get(0)));
    }
  }

  private static boolean readEnvironment(Invocation invocation) {
    PlaceDraft place = invocation.place();
    boolean sets = invocation.runs("export", "unset");
    for (String word : sets ? invocation.args() : invocation.output().text().lines().toList()) {
      String[] parts = word.split("=", 2);
      if (RESOLVER_VARIABLES.contains(parts[0])) {
        if (sets) {
          place.changed();
        }
        if (parts.length == 2) {
          place.observe(new Variable(parts[0], parts[1]));
        } else if (invocation.runs("unset")) {
          place.forget(Variable.class, variable -> variable.name().equals(parts[0]));
        }
      }
    }
    return true;
  }
}
