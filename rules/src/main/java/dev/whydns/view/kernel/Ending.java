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
