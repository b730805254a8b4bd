package dev.whydns.clue;

/** The askers that resolve names in a way of their own, as failed lookups call them. */
public final class Programs {
  /** It asks the servers of the resolver directive, and knows no search list and no hosts file. */
  public static final String NGINX_RESOLVER = "nginx's resolver";

  /** At start-up, nginx asks the C library for the address of that server. */
  public static final String NGINX_DIRECTIVE = "nginx, for its resolver directive,";

  private Programs() {}
}
