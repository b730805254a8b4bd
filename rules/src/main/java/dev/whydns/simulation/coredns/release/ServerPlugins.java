package dev.whydns.simulation.coredns.release;

/** The stock plugins that set up or watch the server itself. See {@link SyntaxRow}. */
final class ServerPlugins {
  static final String TABLE =
      """
      bind ADDRESS+                                 @..1.8.4
      bind INTERFACE+                               @1.8.4..
        except INTERFACE+                           @1.8.4..
      cancel DURATION:1ns..?                        @1.5.0.. @lax
      debug
      dnstap WORD+                                  @..1.10.1 @first @lax
      dnstap WORD+                                  @1.10.1..1.13.0 @lax
      dnstap WORD WORD? INTEGER:1..1024? INTEGER:1..4096? WORD*  @1.13.0..1.14.4 @lax
      dnstap WORD WORD? INTEGER:1..1024? INTEGER:1..4096? WORD*  @1.14.4..
      dnstap listen WORD WORD? INTEGER:1..1024? INTEGER:1..4096? WORD*  @1.14.4..
        identity WORD                               @1.9.4.. @chains
        version WORD                                @1.9.4.. @chains
        skipverify                                  @1.11.0.. @chains
        extra WORD                                  @1.11.1.. @chains
        tls WORD WORD+                              @1.14.4..
      errors stdout?                                @once
        consolidate DURATION REGEX                  @1.2.6..
        consolidate DURATION REGEX warning|error|info|debug  @1.8.5..
        consolidate DURATION REGEX show_first       @1.14.0..
        consolidate DURATION REGEX warning|error|info|debug show_first  @1.14.0..
        stacktrace                                  @1.9.3.. @chains
      geoip WORD                                    @1.8.5.. @once
        edns-subnet                                 @1.9.2.. @chains
      grpc_server                                   @1.14.0.. @first
        max_streams INTEGER:0..                     @once
        max_connections INTEGER:0..                 @once
      health HOST_PORT?
        lameduck DURATION
      https                                         @1.14.0.. @first
        max_streams INTEGER:0..                     @1.15.0.. @once
        max_connections INTEGER:0..                 @once
      https3                                        @1.14.0.. @first
        max_streams INTEGER:0..                     @once
        max_connections INTEGER:0..                 @1.14.7.. @once
      log WORD*
        class all|success|denial|error+
      loop                                          @1.2.1.. @once
      metadata WORD*                                @1.2.0.. @once @block
      multisocket INTEGER:1..?                      @1.12.0..1.13.2 @once
      multisocket INTEGER:1..1024?                  @1.13.2.. @once
      nsid WORD*                                    @once
      on ~startup|shutdown|certrenew WORD+
      pprof HOST_PORT?                              @once @block
        block INTEGER?                              @1.5.0..
      prometheus HOST_PORT?                         @once
        runtime_metrics                             @1.14.3..
        tls WORD                                    @1.14.3.. @once
      proxyproto                                    @1.14.2..
        allow CIDR*
        default ~use|ignore|reject|skip
        udp_session_tracking DURATION INTEGER:1..?  @1.14.3..
      quic                                          @1.12.2.. @first
        max_connections INTEGER:0..                 @1.15.0.. @once
        max_streams INTEGER:1..                     @once
        worker_pool_size INTEGER:1..                @once
      ready HOST_PORT?                              @1.5.0..1.12.2 @once
      ready HOST_PORT?                              @1.12.2..1.14.4 @once @lax
      ready HOST_PORT?                              @1.14.4.. @once
        monitor until-ready|continuously            @1.12.2..
      reload DURATION:2s..? DURATION:1s..?          @first @lax
      reload DURATION:2s.. DURATION:0s..0s          @1.14.2.. @first @lax
      root WORD
      shed                                          @1.14.7.. @once @block
      shutdown WORD+                                @..1.1.1
      startup WORD+                                 @..1.1.1
      timeouts                                      @1.10.1.. @needs=read|write|idle|maxtcpqueries
        read INTERVAL:1s..24h
        write INTERVAL:1s..24h
        idle INTERVAL:1s..24h
        maxtcpqueries INTEGER:1..                   @1.14.7..
        maxtcpqueries INTEGER:-1..-1                @1.14.7..
      tls WORD WORD WORD                            @..1.1.3
      tls WORD WORD WORD?                           @1.1.3..
      tls                                           @1.14.7.. @needs=acme
        client_auth nocert|request|require|verify_if_given|require_and_verify  @1.5.1..
        keylog WORD                                 @1.14.3..
        acme WORD+                                  @1.14.7.. @once
        email WORD                                  @1.14.7.. @once
        ca WORD                                     @1.14.7.. @once
        ca_root WORD                                @1.14.7.. @once
        storage WORD                                @1.14.7.. @once
        resolver WORD                               @1.14.7.. @once
      trace WORD?                                   @..1.14.4 @lax
      trace ~zipkin|datadog WORD                    @..1.14.4 @lax
      trace WORD?                                   @1.14.4..
      trace ~zipkin|datadog WORD                    @1.14.4..
        every INTEGER:0..
        service WORD
        client_server ~true|false|t|f|1|0?
        datadog_analytics_rate NUMBER:0..1?         @1.8.0..
        zipkin_max_backlog_size INTEGER             @1.9.4..
        zipkin_max_batch_size INTEGER               @1.9.4..
        zipkin_max_batch_interval DURATION          @1.9.4..
      """;

  private ServerPlugins() {}
}
