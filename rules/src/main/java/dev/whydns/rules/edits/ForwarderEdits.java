package dev.whydns.rules.edits;

import dev.whydns.diagnosis.Fix;
import dev.whydns.forwarder.Software;
import dev.whydns.net.Cidr;
import dev.whydns.net.DomainName;
import dev.whydns.net.IpAddress;
import dev.whydns.source.Edit;
import dev.whydns.source.Span;
import dev.whydns.view.server.Server;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Changes of one setting of dnsmasq, unbound or BIND, each in that program's own words. */
public final class ForwarderEdits {
  private static final Pattern REST_OF_LIST =
      Pattern.compile("[^{}]*+\\}(\\s*+except-from\\s*+\\{)?");
  private static final Pattern LOCAL =
      Pattern.compile("(?:local|server|address)=|local-zone:|bogus-priv");

  private final Server server;
  private final Software software;
  private final Span setting;

  public ForwarderEdits(Server server, Span setting) {
    this.server = server;
    this.setting = setting;
    this.software =
        Stream.of(Software.values())
            .filter(it -> it.toString().equals(server.name()))
            .findFirst()
            .orElseThrow();
  }

  public Fix admit(IpAddress client) {
    return switch (software) {
      case DNSMASQ ->
          fix("name the interface on which " + client + " arrives with interface=", List.of());
      case UNBOUND -> adding("access-control: " + Cidr.of(client) + " allow");
      case BIND -> {
        if (setting.text().startsWith("allow-")) {
          yield fix("add " + client + " to that list", intoList(client + ";"));
        }
        yield setting.text().startsWith("options")
            ? adding("allow-recursion { localnets; " + client + "; };")
            : fix("change that setting so that it admits " + client, List.of());
      }
    };
  }

  public Fix serve(IpAddress address) {
    return adding("listen-address=" + address);
  }

  public Fix stopFiltering(DomainName domain) {
    if (software == Software.UNBOUND) {
      return adding("private-domain: \"" + domain + "\"");
    }
    if (software == Software.BIND) {
      return fix("list " + domain + " under except-from", exempting(domain));
    }
    return setting.text().contains("stop-dns-rebind")
        ? adding("rebind-domain-ok=/" + domain + "/")
        : fix("remove that setting", inFile(Edit.deleteLines(setting)));
  }

  /** The setting is one element of the list, so the rest of its statement is looked for. */
  private List<Edit> exempting(DomainName domain) {
    Matcher rest =
        REST_OF_LIST
            .matcher(setting.source().text())
            .region(setting.end(), setting.source().text().length());
    if (!rest.lookingAt() || !domain.toString().matches("[\\w.-]+")) {
      return List.of();
    }
    String element = " \"" + domain + "\";";
    return inFile(
        Edit.insertAfter(
            setting.source().span(rest.end(), rest.end()),
            rest.group(1) == null ? " except-from {" + element + " }" : element));
  }

  /** Lets a name be forwarded that a setting keeps local. */
  public Fix release(DomainName name) {
    boolean ownLine =
        setting.wholeLine().trim().equals(setting) && LOCAL.matcher(setting.text()).lookingAt();
    return ownLine
        ? fix(
                "remove that setting or give " + name + " a record",
                inFile(Edit.deleteLines(setting)))
            .costing("without the setting, all its names go to the upstream")
        : fix("give " + name + " a record, or let that name be forwarded", List.of());
  }

  public Fix unshadow(DomainName zone) {
    return software == Software.UNBOUND
        ? adding("local-zone: \"" + zone + "\" transparent")
        : fix("give that zone 'forward only;'", intoList("forward only;"));
  }

  public Fix stopValidating(DomainName domain) {
    return switch (software) {
      case DNSMASQ ->
          fix("give " + domain + " its own server with server=/" + domain + "/ADDRESS", List.of());
      case UNBOUND -> adding("domain-insecure: \"" + domain + "\"");
      case BIND ->
          setting.source().text().contains("validate-except")
              ? fix("add " + domain + " to validate-except", List.of())
              : adding("validate-except { \"" + domain + "\"; };");
    };
  }

  public Fix allowUpstream(IpAddress upstream) {
    return software == Software.UNBOUND
            && upstream.isLoopback()
            && !setting.text().startsWith("do-")
        ? adding("do-not-query-localhost: no")
        : fix("change the setting that bars " + upstream, List.of());
  }

  public Fix addUpstream() {
    return Fix.of("give " + server.name() + " a server with server=, and restart it")
        .askingFor(Words.SERVER, address -> added("server=" + address));
  }

  private Fix adding(String line) {
    return fix("add '" + line + "'", added(line));
  }

  /** A name from the input goes into a file only if it cannot end the setting that holds it. */
  private List<Edit> added(String line) {
    if (!line.matches(
        "[\\w .:=/-]*(?:\"[\\w.-]+\")?[\\w ]*|[\\w-]+ \\{(?: (?:\"[\\w.-]+\"|[\\w.:]+);)+ \\};")) {
      return List.of();
    }
    if (software == Software.BIND && setting.text().startsWith("options")) {
      return intoList(line);
    }
    if (software == Software.BIND) {
      return inFile(Edit.insertBefore(setting, line + " "));
    }
    // The clause may be repeated, which is safe wherever the file ends.
    if (software == Software.UNBOUND
        && !setting.text().startsWith(line.substring(0, line.indexOf('-')))) {
      return inFile(Edit.append(setting.source(), "server:\n    " + line));
    }
    return inFile(Edit.addLinesAfter(setting, line));
  }

  private List<Edit> intoList(String element) {
    int brace = setting.text().indexOf('{');
    return brace < 0
        ? List.of()
        : inFile(Edit.insertAfter(setting.part(brace, brace + 1), " " + element));
  }

  private List<Edit> inFile(Edit edit) {
    return Words.isInFile(setting, server.place()) ? List.of(edit) : List.of();
  }

  private Fix fix(String change, List<Edit> edits) {
    return Fix.of(change + ", and restart " + server.name()).editing(edits);
  }
}
