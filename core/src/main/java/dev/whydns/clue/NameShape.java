package dev.whydns.clue;

import com.google.common.net.InternetDomainName;
import dev.whydns.net.DomainName;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What the look of a failed name says about who should have answered for it. */
public enum NameShape {
  /** The input does not show the name. */
  UNSHOWN,
  LOCALHOST,
  /** A container's name for its host, as host.docker.internal. */
  HOST_ALIAS,
  /** One label. */
  SHORT,
  /** Under svc or pod in a cluster's domain. */
  CLUSTER,
  /** Under an ending that nobody can register. */
  PRIVATE,
  PUBLIC;

  /** Hosts that much software depends on. They exist, so their failure is not about the name. */
  public static final Set<String> WELL_KNOWN =
      Set.of(
          "google.com",
          "www.google.com",
          "github.com",
          "api.github.com",
          "raw.githubusercontent.com",
          "gitlab.com",
          "ghcr.io",
          "gcr.io",
          "quay.io",
          "registry.k8s.io",
          "registry-1.docker.io",
          "auth.docker.io",
          "archive.ubuntu.com",
          "security.ubuntu.com",
          "dl-cdn.alpinelinux.org",
          "acme-v02.api.letsencrypt.org",
          "sts.amazonaws.com",
          "api.telegram.org",
          "www.bing.com",
          "microsoft.com",
          "www.microsoft.com",
          "baidu.com",
          "www.baidu.com",
          "cloudflare.com",
          "index.docker.io",
          "codeload.github.com",
          "objects.githubusercontent.com",
          "dl.google.com",
          "www.googleapis.com",
          "storage.googleapis.com",
          "login.microsoftonline.com",
          "smtp.gmail.com",
          "discord.com",
          "api.openai.com",
          "huggingface.co",
          "ports.ubuntu.com",
          "security.debian.org",
          "mirrors.fedoraproject.org");

  /** Endings that are in use for private networks, and so are no namespace of a cluster. */
  private static final Set<String> PRIVATE_ENDINGS =
      Set.of("local", "internal", "lan", "corp", "home", "intranet", "localdomain", "arpa", "test");

  public static NameShape of(DomainName name) {
    List<String> labels = name.labels();
    if (labels.isEmpty()) {
      return PUBLIC;
    }
    if (labels.get(labels.size() - 1).equals("localhost")) {
      return LOCALHOST;
    }
    if (name.toString().matches("(?:host|gateway)\\.(?:docker|containers|minikube)\\.internal")) {
      return HOST_ALIAS;
    }
    if (labels.size() == 1) {
      return SHORT;
    }
    if (labels.indexOf("svc") > 1 || name.isIn(DomainName.of("cluster.local"))) {
      return CLUSTER;
    }
    return isRegistrable(name) ? PUBLIC : PRIVATE;
  }

  /** Tells whether a dotted word in a sentence is a host, and no file or class. */
  public static boolean isUnmistakable(DomainName name) {
    List<String> labels = name.labels();
    return of(name) != PRIVATE || PRIVATE_ENDINGS.contains(labels.get(labels.size() - 1));
  }

  /** Tells whether a name is one that a Deployment gives to a pod. Its hashes have no vowels. */
  public static boolean isOfPod(DomainName name) {
    return name.toString()
        .matches("[\\w-]+-[b-df-hj-np-tv-xz24-9]{8,10}-[b-df-hj-np-tv-xz24-9]{5}");
  }

  /** Tells whether a name could be a Service and its namespace, as db.prod. */
  public static boolean mayBeServiceInNamespace(DomainName name) {
    List<String> labels = name.labels();
    return labels.size() > 1
        && labels.size() <= 3
        && !PRIVATE_ENDINGS.contains(labels.get(labels.size() - 1))
        && !isRegistrable(name);
  }

  /** Returns the whole name in front of a search domain, as github.com in github.com.lan. */
  public static Optional<DomainName> beforeSearchDomain(DomainName name, List<DomainName> search) {
    List<String> labels = name.labels();
    for (int cut = labels.size() - 1; cut > 1; cut--) {
      DomainName front = DomainName.of(String.join(".", labels.subList(0, cut)));
      DomainName rest = DomainName.of(String.join(".", labels.subList(cut, labels.size())));
      boolean whole = front.toString().matches(".+\\.(?:com|net|org|io|svc\\.cluster\\.local)");
      if (whole && (search.contains(rest) || isUsualSearchDomain(rest))) {
        return Optional.of(front);
      }
    }
    return Optional.empty();
  }

  private static boolean isUsualSearchDomain(DomainName domain) {
    return domain
        .toString()
        .matches(
            "(?:(?:[\\w-]+\\.)?svc\\.)?cluster\\.local|.+\\.internal|internal\\.cloudapp\\.net"
                + "|localdomain|lan|home|fritz\\.box");
  }

  /** Many new endings, such as prod and app, are far more often the name of a namespace. */
  private static boolean isRegistrable(DomainName name) {
    List<String> labels = name.labels();
    String ending = labels.get(labels.size() - 1);
    return ending.equals("example")
        || (InternetDomainName.isValid(ending)
            && InternetDomainName.from(ending).hasRegistrySuffix()
            && !ending.matches("arpa|prod|data|storage|search|services|network|security|box"));
  }
}
