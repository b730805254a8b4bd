package dev.whydns.view.resolved;

import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Fact;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import java.util.List;

/** What a manager will write to /etc/resolv.conf at the next restart or change of network. */
public interface NextResolvConf {
  /** Returns the manager's name, such as NetworkManager, systemd-resolved, dhclient or ifup. */
  String writer();

  /** Tells whether it does write the file. */
  Fact<Boolean> manages();

  /** Returns the servers that the file lists now. */
  List<Located<IpAddress>> presentServers();

  /** Returns the servers that it is sure to write, where they are configured. */
  List<Located<IpAddress>> servers();

  /** Returns the present servers that it is known not to write. */
  List<Located<IpAddress>> lostServers();

  /** Returns the present search domains that it is known not to write. */
  List<Located<DomainName>> lostDomains();

  /** Returns the lines that make it write what it does. */
  List<Evidence> evidence();
}
