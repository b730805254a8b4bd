package dev.whydns.parsers.needed;

import dev.whydns.kubernetes.ConfigMap;
import dev.whydns.kubernetes.NeededHost;
import dev.whydns.kubernetes.PodNeeds;
import dev.whydns.source.Source;
import dev.whydns.source.Word;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds the hosts in the part of a ConfigMap that a container is given. */
public final class ConfigMapHosts {
  private static final Pattern NGINX_UPSTREAM = Pattern.compile("\\bupstream\\s++(\\S++)\\s*+\\{");

  private ConfigMapHosts() {}

  public static List<NeededHost> in(ConfigMap map, PodNeeds.ConfigUse use) {
    HostCollector hosts = new HostCollector(use.asker());
    map.data()
        .forEach((key, text) -> use.nameOf(key).ifPresent(name -> add(use, name, text, hosts)));
    // nginx takes the name of an upstream block where a host may stand.
    Set<String> upstreams = new HashSet<>();
    for (Source text : use.asFiles() ? map.data().values() : List.<Source>of()) {
      NGINX_UPSTREAM.matcher(text.text()).results().forEach(it -> upstreams.add(it.group(1)));
    }
    return hosts.hosts().stream()
        .filter(host -> host.port().isPresent() || !upstreams.contains(host.name().text()))
        .toList();
  }

  private static void add(PodNeeds.ConfigUse use, String name, Source text, HostCollector hosts) {
    if (use.asFiles()) {
      FileHosts.add(name, text, hosts);
    } else {
      hosts.addSetting(new SettingName(name), Word.at(text.whole()));
    }
  }
}
