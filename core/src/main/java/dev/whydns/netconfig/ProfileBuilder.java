package dev.whydns.netconfig;

import dev.whydns.resolved.Assignment;
import dev.whydns.resolved.RoutingDomain;
import dev.whydns.resolved.ServerAddress;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import dev.whydns.template.Placeholders;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Collects the settings of one interface. */
public final class ProfileBuilder {
  private final LinkProfile.Format format;
  private final List<ServerAddress> servers = new ArrayList<>();
  private final List<RoutingDomain> domains = new ArrayList<>();
  private final Set<LinkProfile.Trait> traits = EnumSet.noneOf(LinkProfile.Trait.class);
  private Optional<Located<Boolean>> defaultRoute = Optional.empty();
  private Optional<Located<Boolean>> strictTls = Optional.empty();
  private int priority = DnsPriorities.USUAL;
  private Optional<Span> dhcp = Optional.empty();

  public ProfileBuilder(LinkProfile.Format format) {
    this.format = format;
  }

  public void addServers(List<Word> words) {
    add(words, ServerAddress::parse, servers);
  }

  public void addDomains(List<Word> words) {
    add(words, RoutingDomain::parse, domains);
  }

  /** Applies one section of a file in systemd's syntax, where an empty value clears a list. */
  public void addUnit(List<Assignment> lines, String section, String defaultRouteKey) {
    for (Assignment line : lines) {
      if (!line.isIn(section)) {
        continue;
      }
      if (line.key().is("DNS")) {
        servers.removeIf(unused -> line.words().isEmpty());
        addServers(line.words());
      } else if (line.key().is("Domains")) {
        domains.removeIf(unused -> line.words().isEmpty());
        addDomains(line.words());
      } else if (line.key().is(defaultRouteKey)) {
        line.asBoolean().ifPresent(on -> defaultRoute(new Located<>(on, line.span())));
      } else if (line.key().is("DNSOverTLS")) {
        strictTls(new Located<>(line.asBoolean().orElse(false), line.span()));
      }
    }
  }

  public void defaultRoute(Located<Boolean> value) {
    defaultRoute = Optional.of(value);
  }

  public void strictTls(Located<Boolean> value) {
    strictTls = Optional.of(value);
  }

  public void priority(int value) {
    priority = value;
  }

  /** Notes the setting by which the interface takes servers from DHCP or router advertisements. */
  public void dhcp(Optional<Span> setting) {
    dhcp = dhcp.or(() -> setting);
  }

  public void mark(LinkProfile.Trait trait, boolean holds) {
    if (holds) {
      traits.add(trait);
    }
  }

  public LinkProfile build(Word device) {
    return new LinkProfile(
        format,
        device.text(),
        servers,
        domains,
        defaultRoute,
        strictTls,
        priority,
        dhcp,
        traits,
        device.span());
  }

  private <T> void add(List<Word> words, Function<Word, Optional<T>> parser, List<T> into) {
    for (Word word : words) {
      if (Placeholders.isIn(word.text())) {
        traits.add(LinkProfile.Trait.INCOMPLETE);
      } else {
        parser.apply(word).ifPresent(into::add);
      }
    }
  }
}
