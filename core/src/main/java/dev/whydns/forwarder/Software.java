package dev.whydns.forwarder;

import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Need;
import dev.whydns.snapshot.Program;
import dev.whydns.source.FilePath;

/** The programs that are modelled as a {@link Forwarder}, and how they differ beyond settings. */
public enum Software {
  DNSMASQ("dnsmasq", "/etc/dnsmasq.conf"),
  UNBOUND("unbound", "/etc/unbound/unbound.conf"),
  BIND("BIND", "/etc/bind/named.conf");

  private final String title;
  private final String mainFile;

  Software(String title, String mainFile) {
    this.title = title;
    this.mainFile = mainFile;
  }

  public Program program() {
    return switch (this) {
      case DNSMASQ -> Program.DNSMASQ;
      case UNBOUND -> Program.UNBOUND;
      case BIND -> Program.BIND;
    };
  }

  /** Returns where Debian keeps its configuration. */
  public FilePath mainFile() {
    return FilePath.of(mainFile);
  }

  /** Returns the command that shows its settings, and none of the files of keys beside them. */
  public Need allFiles() {
    return new Need(
        switch (this) {
          case DNSMASQ -> "grep -rs '' /etc/dnsmasq.conf /etc/dnsmasq.d";
          case UNBOUND -> "grep -rs '' /etc/unbound --include='*.conf'";
          case BIND -> "grep -Hs '' /etc/bind/named.conf* /etc/named.conf";
        });
  }

  public Assumption runs() {
    return this == DNSMASQ ? Assumption.DNSMASQ_RUNNING : Assumption.FORWARDER_RUNNING;
  }

  public Assumption optionsShown() {
    return this == DNSMASQ ? Assumption.DNSMASQ_OPTIONS_SHOWN : Assumption.FORWARDER_OPTIONS_SHOWN;
  }

  /**
   * Tells whether it hands on an upstream's reply as it comes. A full resolver follows aliases
   * itself, and makes SERVFAIL of every failure.
   */
  public boolean isProxy() {
    return this == DNSMASQ;
  }

  @Override
  public String toString() {
    return title;
  }
}
