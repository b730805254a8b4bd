package dev.whydns.simulation.coredns.release;

/** The stock plugins that answer or change queries. {@link SyntaxRow} explains the notation. */
final class QueryPlugins {
  static final String TABLE =
      """
      acl WORD*                                     @1.6.4..
        ~allow ACL_FILTER
        ~block ACL_FILTER
        ~filter ACL_FILTER                          @1.8.2..
        ~drop ACL_FILTER                            @1.10.1..
      any WORD*                                     @1.5.1..1.14.4 @first @lax
      any                                           @1.14.4.. @first
      auto WORD*                                    @..1.5.0 @lax
      auto WORD*                                    @1.5.0..
        directory WORD CAPTURE? WORD? INTEGER?      @..1.5.0 @chains
        directory WORD CAPTURE? WORD?               @1.5.0..1.5.1
        directory WORD                              @1.5.1..
        directory WORD CAPTURE WORD                 @1.5.1..
        reload DURATION WORD*                       @1.2.3..1.8.7
        reload DURATION:0s.. WORD*                  @1.8.7..
        no_reload                                   @..1.5.0 @chains
        upstream UPSTREAM+                          @..1.4.0
        upstream WORD*                              @1.4.0..
        transfer to PEER*                           @..1.8.0
      autopath WORD+
      bufsize INTEGER:512..4096?                    @1.6.6.. @first @lax
      cache TTL_OR_ZONE? WORD*                      @once
        success INTEGER INTEGER:1..? WORD*          @..1.2.3
        success INTEGER INTEGER:1..? INTEGER:0..? WORD*  @1.2.3..
        denial INTEGER INTEGER:1..? WORD*           @..1.2.3
        denial INTEGER INTEGER:1..? INTEGER:0..? WORD*   @1.2.3..
        prefetch INTEGER:0.. DURATION? PERCENTAGE:10%..90%?
        serve_stale DURATION:0s..?                  @1.6.6..
        serve_stale DURATION:0s.. ~immediate|verify @1.9.2..
        serve_stale DURATION:0s.. ~verify DURATION:0s..  @1.14.4..
        serve_stale DURATION:0s.. ~verify DURATION:0s.. SECONDS DURATION:0s..5m?  @1.14.7..
        serve_stale DURATION:0s.. ~immediate SECONDS DURATION:0s..5m?  @1.14.7..
        serve_stale_policy ~prefer_positive         @1.14.7.. @once @needs=serve_stale
        servfail DURATION:0s..5m                    @1.9.4..
        disable success|denial WORD*                @1.9.4..
        keepttl                                     @1.10.1..
      chaos WORD*                                   @..1.14.4 @first @lax
      chaos WORD*                                   @1.14.4.. @first @block
      dns64                                         @1.7.0..
      dns64 NAT64_PREFIX                            @1.7.0.. @lax
        prefix NAT64_PREFIX                         @chains
        translate_all                               @chains
        allow_ipv4                                  @1.8.7.. @chains
      dnssec WORD*                                  @once
        key file WORD+
        key aws_secretsmanager WORD+                @1.11.4..
        cache_capacity INTEGER                      @chains
      erratic WORD*
        drop INTEGER:0..?
        delay INTEGER:0..? DURATION?
        truncate INTEGER:0..?
        large                                       @1.2.5.. @chains
      federation WORD*                              @..1.7.0 @first
        upstream WORD*                              @1.2.3..
        * WORD
      file WORD+
        transfer to PEER*                           @..1.8.0
        no_reload                                   @..1.5.0 @chains
        reload DURATION WORD*                       @1.2.3..
        reload_by_mtime                             @1.14.4.. @chains
        upstream UPSTREAM*                          @..1.4.0
        upstream WORD*                              @1.4.0..
        fallthrough WORD*                           @1.12.2..
      forward ZONE FORWARDER+                       @..1.9.4 @once
      forward ZONE FORWARDER+                       @1.9.4..
        except WORD+
        max_fails INTEGER:0..4294967295             @chains
        health_check DURATION:0s..                  @..1.6.8 @chains
        health_check DURATION:0s.. no_rec*          @1.6.8..
        health_check DURATION:0s.. domain ZONE no_rec*  @1.9.2..
        health_check DURATION:0s.. no_rec domain ZONE   @1.9.2..
        force_tcp
        prefer_udp                                  @1.2.0..
        tls WORD WORD WORD                          @..1.1.2
        tls WORD? WORD? WORD?                       @1.1.2..
        tls_servername WORD                         @chains
        expire DURATION:0s..                        @chains
        policy random|round_robin                   @..1.1.2 @chains
        policy random|round_robin|sequential        @1.1.2.. @chains
        max_concurrent INTEGER:0..                  @1.6.8.. @chains
        next ~RCODE+                                @1.11.4..
        failfast_all_unhealthy_upstreams            @1.12.1..
        failover ~FAILURE+                          @1.13.0..
        max_connect_attempts INTEGER:0..4294967295  @1.13.2.. @chains
        max_idle_conns INTEGER:0..                  @1.14.1.. @chains
        max_age DURATION:0s..                       @1.14.3.. @chains
        next_on_nodata                              @1.14.4..
        resolver SERVER+                            @1.14.4..
        read_timeout DURATION:1ns..                 @1.14.5.. @chains
        doh_method GET|POST                         @1.14.5.. @chains
        source_address ADDRESS                      @1.14.6.. @chains
      grpc ZONE UPSTREAM+                           @1.5.0.. @once
        except WORD+
        tls WORD? WORD? WORD?
        tls_servername WORD                         @chains
        policy random|round_robin|sequential        @chains
        fallthrough WORD*                           @1.12.3..
      header                                        @1.8.5.. @first @needs=set|clear|query|response
        ~set ~aa|ra|rd+                             @..1.12.4 @deprecated=1.9.4
        ~clear ~aa|ra|rd+                           @..1.12.4 @deprecated=1.9.4
        ~query ~set|clear ~aa|ra|rd+                @1.9.4..
        ~response ~set|clear ~aa|ra|rd+             @1.9.4..
      hosts WORD*                                   @once
        fallthrough WORD*
        no_reverse                                  @1.4.0.. @chains
        ttl INTEGER:1..65535 WORD*                  @1.4.0..
        reload DURATION:0s..                        @1.4.0..
        fallthrough_unsupported                     @1.14.7.. @needs=fallthrough
        * WORD*                                     @before=fallthrough
      k8s_external WORD*                            @1.3.0..
        ttl INTEGER:0..3600 WORD*
        apex WORD+
        headless                                    @1.9.4.. @chains
        fallthrough WORD*                           @1.11.0..
      kubernetes WORD*                              @once
        pods disabled|insecure|verified
        endpoint_pod_names
        namespaces WORD+
        namespace_labels WORD+                      @1.5.0.. @excludes=namespaces
        labels WORD+
        endpoint WORD+
        tls WORD WORD WORD
        kubeconfig WORD WORD                        @1.2.3..1.8.2
        kubeconfig WORD WORD?                       @1.8.2..
        fallthrough WORD*
        ttl INTEGER:5..3600 WORD*                   @..1.3.0
        ttl INTEGER:0..3600 WORD*                   @1.3.0..
        noendpoints
        ignore empty_service? WORD*                 @1.1.3..
        upstream UPSTREAM*                          @..1.4.0
        upstream WORD*                              @1.4.0..1.7.0 @deprecated=1.4.0
        resyncperiod DURATION WORD*                 @..1.6.0 @deprecated=1.5.0
        resyncperiod                                @1.6.0..1.7.0 @deprecated=1.5.0 @chains
        transfer to PEER*                           @..1.8.0
        multicluster WORD*                          @1.12.2..
        startup_timeout DURATION WORD*              @1.12.3..
        apiserver_qps NUMBER:0..                    @1.14.0..
        apiserver_burst INTEGER:0..                 @1.14.0..
        apiserver_max_inflight INTEGER:0..          @1.14.0..
        zonal                                       @1.14.7.. @excludes=noendpoints
      loadbalance WORD*                             @..1.2.0 @first @lax
      loadbalance round_robin?                      @1.2.0..1.12.4 @first @lax
      loadbalance round_robin?                      @1.12.4..
      loadbalance weighted WORD                     @1.10.1..
        reload DURATION                             @1.10.1..
        prefer CIDR*                                @1.12.4..
      local WORD*                                   @1.8.1..1.14.4 @first @lax
      local                                         @1.14.4..
        localhost_prefix on|off                     @1.14.5..
      minimal                                       @1.8.4.. @first
      proxy WORD UPSTREAM+                          @..1.5.0 @deprecated=1.4.0
        policy random|least_conn|round_robin|first|sequential  @chains
        fail_timeout DURATION                       @chains
        max_fails INTEGER                           @chains
        health_check HOST_PORT DURATION?            @chains
        except WORD+
        spray                                       @chains
        protocol dns force_tcp? WORD*
        protocol grpc WORD? WORD? WORD?
        protocol https_google WORD*                 @..1.2.0
      reverse CIDR+                                 @..1.2.0
        hostname WORD                               @chains
        ttl INTEGER                                 @chains
        wildcard                                    @chains
        fallthrough WORD*
      rewrite                                       @needs=name|class|type|edns0|ttl|cname|rcode
        ~name NAME_RULE
        ~class ~CLASS ~CLASS
        ~type ~TYPE ~TYPE
        ~edns0 ~local ~set|append|replace CODE EDNS_DATA
        ~edns0 ~nsid ~set|append|replace
        ~edns0 ~subnet ~set|append|replace CODE:0..32 CODE:0..128
        ~edns0 ~local ~set|append|replace CODE EDNS_DATA revert  @1.11.4..
        ~edns0 ~nsid ~set|append|replace revert     @1.11.4..
        ~edns0 ~subnet ~set|append|replace CODE:0..32 CODE:0..128 revert  @1.11.4..
        ~edns0 ~local ~unset CODE                   @1.12.3..
        ~edns0 ~nsid|subnet ~unset                  @1.12.3..
        ~ttl WORD TTL                               @1.2.3..
        ~ttl ~exact|prefix|suffix|substring WORD TTL  @1.2.3..
        ~ttl ~regex REGEX TTL                       @1.2.3..
        ~cname WORD WORD                            @1.11.0..
        ~cname ~exact|prefix|suffix|substring WORD WORD  @1.11.0..
        ~cname ~regex WORD WORD                     @1.11.0..1.13.2
        ~cname ~regex REGEX WORD                    @1.13.2..
        ~rcode WORD ~REPLY ~REPLY                   @1.11.3..
        ~rcode ~exact|prefix|suffix|substring WORD ~REPLY ~REPLY  @1.11.3..
        ~rcode ~regex REGEX ~REPLY ~REPLY           @1.11.3..
      secondary WORD*                               @..1.12.2
      secondary WORD*                               @1.12.2.. @needs=transfer
        transfer to PEER*                           @..1.8.0
        transfer from SERVER+
        upstream WORD*                              @..1.8.0
        fallthrough WORD*                           @1.14.4..
        catalog                                     @1.14.5..1.14.7
        catalog ZONE*                               @1.14.7..
      sign WORD+                                    @1.6.3..
        key file WORD+
        directory WORD
      template CLASS TYPE WORD*                     @..1.1.3 @needs=answer|additional|rcode
      template CLASS TYPE WORD*                     @1.1.3..1.5.1 @needs=answer|authority|rcode
      template CLASS TYPE WORD*                     @1.5.1..
        match REGEX+
        answer TEMPLATE+
        additional TEMPLATE+
        authority TEMPLATE+
        rcode RCODE                                 @chains
        ederror INTEGER:0..65535 WORD?              @1.10.1..
        expr WORD+                                  @1.15.0..
        var WORD WORD+                              @1.15.0..
        fallthrough WORD*
        upstream UPSTREAM*                          @..1.4.0
        upstream WORD*                              @1.4.0..
      transfer WORD*                                @1.6.5.. @needs=to
        to PEER+
        source ADDRESS                              @1.14.5.. @once
      siit WORD*                                    @1.15.0.. @lax @block
      tsig WORD*                                    @1.9.4.. @once
        secret WORD WORD
        secrets WORD
        require all|none WORD*
        require TYPE+
        require_opcode all|none WORD*               @1.14.3..
        require_opcode QUERY|IQUERY|STATUS|NOTIFY|UPDATE|STATEFUL+  @1.14.3..
      view WORD                                     @1.10.0.. @once
        expr WORD+
      whoami                                        @first
      """;

  private QueryPlugins() {}
}
