package dev.whydns.parsers.dnsmasq;

import com.google.common.base.Splitter;
import dev.whydns.dnsmasq.DnsmasqOption;
import dev.whydns.source.Word;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/** Reads dnsmasq's command line. */
final class Flags {
  private static final Map<String, String> VALUED =
      table(
          "a=listen-address i=interface I=except-interface p=port S=server A=address r=resolv-file"
              + " C=conf-file 7=conf-dir H=addn-hosts s=domain B=bogus-nxdomain F=dhcp-range"
              + " W=srv-host m=mx-host Y=txt-record x=pid-file u=user g=group c=cache-size"
              + " 8=log-facility T=local-ttl l=dhcp-leasefile G=dhcp-host O=dhcp-option M=dhcp-boot"
              + " X=dhcp-lease-max 6=dhcp-script Q=query-port P=edns-packet-max 0=dns-forward-max"
              + " 2=no-dhcp-interface");
  private static final Map<String, String> PLAIN =
      table(
          "z=bind-interfaces R=no-resolv h=no-hosts D=domain-needed o=strict-order 1=enable-dbus"
              + " b=bogus-priv E=expand-hosts f=filterwin2k e=selfmx L=localmx y=localise-queries");

  /** Flags without a value that bear on no lookup. */
  private static final String OTHER_PLAIN = "dkqnNKZ59";

  private Flags() {}

  private static Map<String, String> table(String pairs) {
    return Splitter.on(' ').withKeyValueSeparator('=').split(pairs);
  }

  static List<DnsmasqOption> of(List<Word> commandLine) {
    List<DnsmasqOption> options = new ArrayList<>();
    Deque<Word> rest = new ArrayDeque<>(commandLine.subList(1, commandLine.size()));
    while (!rest.isEmpty()) {
      Word word = rest.removeFirst();
      String text = word.text();
      if (text.startsWith("--")) {
        int end = text.contains("=") ? text.indexOf('=') : text.length();
        String name = text.substring(2, end);
        boolean detached =
            end == text.length()
                && VALUED.containsValue(name)
                && !name.equals("conf-file")
                && !rest.isEmpty();
        Word value =
            detached
                ? rest.removeFirst()
                : word.part(Math.min(end + 1, text.length()), text.length());
        options.add(new DnsmasqOption(name, value, word.span().through(value.span())));
      } else if (text.startsWith("-")) {
        readShort(word, rest, options);
      }
    }
    return options;
  }

  private static void readShort(Word word, Deque<Word> rest, List<DnsmasqOption> options) {
    int length = word.text().length();
    for (int at = 1; at < length; at++) {
      String flag = word.text().substring(at, at + 1);
      String plain = PLAIN.get(flag);
      String valued = VALUED.getOrDefault(flag, "-" + flag);
      if (plain != null) {
        options.add(new DnsmasqOption(plain, word.part(length, length), word.span()));
      } else if (!OTHER_PLAIN.contains(flag)) {
        Word value =
            at + 1 == length && !rest.isEmpty() ? rest.removeFirst() : word.part(at + 1, length);
        options.add(new DnsmasqOption(valued, value, word.span().through(value.span())));
        return;
      }
    }
  }
}
