package dev.whydns.simulation.coredns.release;

/** The stock plugins that read records from another service. See {@link SyntaxRow}. */
final class BackendPlugins {
  static final String TABLE =
      """
      azure PAIR*                                   @1.6.2..
        subscription WORD                           @chains
        tenant WORD                                 @chains
        client WORD                                 @chains
        secret WORD                                 @chains
        environment WORD                            @chains
        access public|private                       @1.6.8.. @chains
        refresh WORD                                @1.15.0..
        fallthrough WORD*
      clouddns TRIPLE*                              @1.6.3..
        endpoint WORD                               @1.15.0..
        refresh WORD                                @1.15.0..
        credentials WORD                            @chains
        upstream WORD*
        fallthrough WORD*
      etcd WORD*                                    @first
        path WORD                                   @chains
        endpoint WORD+
        stubzones                                   @chains
        debug                                       @chains
        upstream UPSTREAM+                          @..1.2.6
        upstream UPSTREAM*                          @1.2.6..1.4.0
        upstream WORD*                              @1.4.0..
        tls WORD? WORD? WORD?
        credentials WORD WORD                       @1.4.0..
        min-lease-ttl INTERVAL:0s..                 @1.12.4.. @chains
        max-lease-ttl INTERVAL:0s..                 @1.12.4.. @chains
        no_apex_fallback                            @1.15.0..
        fallthrough WORD*
      nomad WORD*                                   @1.13.0.. @first
        ~address WORD+
        ~token WORD
        ~ttl INTEGER:0..3600
        ~filter WORD                                @1.13.2..
      route53 PAIR*
        aws_access_key WORD WORD+
        aws_endpoint WORD                           @1.8.7.. @chains
        credentials WORD WORD?                      @1.2.3.. @chains
        upstream WORD*                              @1.2.3..
        fallthrough WORD*                           @1.2.3..
        refresh INTERVAL:1ns..                      @1.6.2.. @chains
      dynupdate WORD*                               @1.15.0.. @lax @block
      """;

  private BackendPlugins() {}
}
