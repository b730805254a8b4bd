package dev.whydns.view.kernel;

/** How a way through a kernel ends. These constants are all there are; later releases add some. */
public final class Ending {
  public static final Ending ARRIVES = new Ending("it passes, and so does the reply");
  public static final Ending UNKNOWN =
      new Ending("it meets rules that are not shown or not modelled");
  public static final Ending DROPPED = new Ending("the firewall stops it");
  public static final Ending NO_ENDPOINTS =
      new Ending("kube-proxy rejects it, as the service has no endpoints");
  public static final Ending NOT_FORWARDED = new Ending("it is not forwarded");
  public static final Ending NOT_TRANSLATED = new Ending("nothing translates the service address");
  public static final Ending UNMASQUERADED =
      new Ending("it leaves with the sender's own address, which no reply can reach");
  public static final Ending REPLY_BRIDGED_PAST =
      new Ending("a bridge passes the reply on untranslated, so the client ignores it");
  public static final Ending REPLY_UNTRANSLATED =
      new Ending("the reply is not translated back, so the client ignores it");
  public static final Ending NO_ROUTE = new Ending("no route leads to the server");
  public static final Ending NO_ADDRESS =
      new Ending("the sender has no address of the server's family");
  public static final Ending DISCARDED_BY_ROUTE =
      new Ending("a route or a routing rule discards it");
  public static final Ending LINK_DOWN = new Ending("the link to the server is down");
  public static final Ending NEXT_HOP_SILENT =
      new Ending("the next host on the way does not answer");
  public static final Ending REFUSED_BY_TUNNEL = new Ending("no peer of the tunnel takes it");
  public static final Ending REPLY_MISROUTED =
      new Ending("no route takes the reply back to the client");
  public static final Ending REVERSE_PATH =
      new Ending("reverse-path filtering drops it, or the reply");
  public static final Ending NEIGHBOUR_DISCOVERY_DROPPED =
      new Ending("the firewall stops neighbour discovery, so the next host is never found");
  public static final Ending BAD_CHECKSUM =
      new Ending("it crosses the overlay with a wrong checksum");
  public static final Ending UNDELIVERABLE = new Ending("it cannot be delivered");

  private final String phrase;

  private Ending(String phrase) {
    this.phrase = phrase;
  }

  /** Tells whether the client is left without a reply. */
  public boolean isFailure() {
    return this != ARRIVES && this != UNKNOWN;
  }

  @Override
  public String toString() {
    return phrase;
  }
}
