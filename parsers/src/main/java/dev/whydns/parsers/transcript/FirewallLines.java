package dev.whydns.parsers.transcript;

/** Tells the lines of a firewall dump at a glance, since a node may have a million of them. */
public final class FirewallLines {
  private FirewallLines() {}

  /** Whether a rule or a chain starts at an offset. No prompt, sentence or remark starts so. */
  public static boolean opensAt(String text, int start) {
    return start < text.length()
        && switch (text.charAt(start)) {
          case '-' -> text.startsWith("-A ", start);
          case ':' -> text.startsWith(":KUBE-", start) || text.startsWith(":cali", start);
          case '\t' ->
              text.startsWith("\tchain ", start)
                  || text.startsWith("\t\tip ", start)
                  || text.startsWith("\t\tmeta ", start)
                  || text.startsWith("\t\tnumgen ", start);
          default -> false;
        };
  }
}
