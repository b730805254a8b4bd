package dev.whydns.simulation.suspects;

import dev.whydns.clue.Platform;
import java.util.List;
import java.util.Optional;

/** What to run on macOS or Windows in place of a Linux command. */
final class Desktops {
  /** The other two may refer to the pattern's groups. An empty one means that there is none. */
  private record Row(String linux, String macOs, String windows) {}

  private static final List<Row> ROWS =
      List.of(
          new Row("cat /etc/resolv.conf", "scutil --dns", "ipconfig /all"),
          new Row(
              "cat /etc/hosts", "$0", "type C:\\\\Windows\\\\System32\\\\drivers\\\\etc\\\\hosts"),
          new Row("ip (?:-6 )?route.*", "netstat -rn", "route print"),
          new Row("tcpdump.*", "$0", "ipconfig /displaydns"),
          new Row("printenv.*", "$0", "set http"),
          new Row("getent hosts (\\S+)", "dscacheutil -q host -a name $1", "ping -n 1 $1"),
          new Row("dig @(\\S+) (\\S+)", "$0", "nslookup $2 $1"),
          new Row("dig (\\S+)", "$0", "nslookup $1"),
          new Row("dig (\\S+) ([A-Z]+)", "$0", "nslookup -type=$2 $1"),
          new Row("dig .+", "$0", ""),
          new Row("(?:hostname|docker|git|nginx|npm).*", "$0", "$0"),
          new Row("scutil.*", "$0", ""));

  private Desktops() {}

  /** Returns the command for a platform, or nothing if it looks into a part that only Linux has. */
  static Optional<String> command(String linux, Platform platform) {
    if (platform == Platform.ANDROID && linux.matches("(?:resolvectl|journalctl).*")) {
      return Optional.empty();
    }
    if (!isOne(platform)) {
      return Optional.of(linux);
    }
    for (Row row : ROWS) {
      if (linux.matches(row.linux)) {
        String other = platform == Platform.MACOS ? row.macOs : row.windows;
        return other.isEmpty()
            ? Optional.empty()
            : Optional.of(linux.replaceFirst(row.linux, other));
      }
    }
    return Optional.empty();
  }

  static String message(String linux, Platform platform) {
    return isOne(platform)
        ? linux
            .replace("/etc/resolv.conf", "the DNS setting")
            .replace("/etc/hosts", "the hosts file")
        : linux;
  }

  private static boolean isOne(Platform platform) {
    return platform == Platform.MACOS || platform == Platform.WINDOWS;
  }
}
