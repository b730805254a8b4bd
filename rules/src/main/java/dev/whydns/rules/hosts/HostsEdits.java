package dev.whydns.rules.hosts;

import dev.whydns.diagnosis.Fix;
import dev.whydns.hosts.HostsFault;
import dev.whydns.hosts.HostsFile;
import dev.whydns.hosts.HostsLine;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.rules.edits.Words;
import dev.whydns.source.Edit;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.text.Prose;
import dev.whydns.text.StrayCharacters;
import dev.whydns.view.PlaceView;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Edits of a hosts file. */
final class HostsEdits {
  private HostsEdits() {}

  /** Adds the machine's name with its first IPv4 address, and asks for one if none is shown. */
  static Fix addOwnName(PlaceView here, Word name) {
    Function<IpAddress, List<Edit>> entry =
        address ->
            here
                .hostsFile()
                .value()
                .map(file -> Edit.append(file.source(), address + " " + name))
                .stream()
                .toList();
    for (IpAddress own : here.addresses().value().orElse(List.of())) {
      if (!own.isLoopback() && !own.isV6()) {
        return Fix.of("add a line '" + own + " " + name + "' to /etc/hosts")
            .editing(entry.apply(own));
      }
    }
    return Fix.of("add a line 'ADDRESS " + name + "' to /etc/hosts")
        .askingFor("an address of this machine", entry);
  }

  /** Takes a name off every line that has it. */
  static List<Edit> deleteName(HostsFile hosts, DomainName name) {
    return hosts.linesNaming(name).stream()
        .flatMap(
            line ->
                line.names().stream()
                    .filter(word -> DomainName.of(word.text()).equals(name))
                    .flatMap(word -> Words.deleteItem(word.span(), line.names().size()).stream()))
        .toList();
  }

  /**
   * Rewrites a faulty line if it plainly means an address and names, and else asks or comments it
   * out.
   */
  static Fix repair(HostsFault fault) {
    Span span = fault.line().span();
    List<String> words =
        Stream.of(StrayCharacters.without(span.text()).strip().split("[\\s,]+"))
            .map(
                word ->
                    word.replaceFirst("^\\w++://", "")
                        .replaceFirst("^([\\w.-]++)(?::\\d++)?(?:/.*+)?$", "$1"))
            .toList();
    List<String> addresses =
        words.stream().filter(word -> IpAddress.parse(word).isPresent()).toList();
    List<String> names =
        words.stream()
            .filter(word -> word.matches("[\\w.-]++") && !addresses.contains(word))
            .toList();
    boolean plain =
        addresses.size() == 1
            && !names.isEmpty()
            && names.size() == words.size() - 1
            && words.indexOf(addresses.get(0)) < 2;
    Span fromMargin = span.wholeLine().part(0, 0).through(span);
    if (!plain) {
      return unreadable(fault.line(), fromMargin);
    }
    String line =
        addresses.get(0) + (span.text().contains("\t") ? "\t" : " ") + String.join(" ", names);
    boolean unended = span.end() == span.source().text().length();
    return Fix.of(
            "write the line as "
                + Prose.quote(line.replace('\t', ' '))
                + (unended ? ", and end it with a line feed" : ""))
        .editing(Words.respell(fromMargin, unended ? line + "\n" : line));
  }

  /** A line that opens with an address may still serve its other names, and is left alone. */
  private static Fix unreadable(HostsLine line, Span fromMargin) {
    Word first = line.address();
    Fix fix =
        Fix.of(
            "write the line as an IP address and plain names with blanks between, or comment it"
                + " out");
    if (IpAddress.parseScoped(first.text()).isPresent()) {
      return fix;
    }
    return first.text().matches("\\d[\\d.,:/]++|[\\p{XDigit}:]*:\\p{XDigit}++")
            && !line.names().isEmpty()
        ? fix.askingFor(
            "the address of " + line.names().get(0), address -> Words.replace(first, address))
        : fix.editing(Edit.insertBefore(fromMargin, "# "));
  }
}
