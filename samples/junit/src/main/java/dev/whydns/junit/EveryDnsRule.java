package dev.whydns.junit;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Gives a class that has {@link DnsConfig} one test for each rule, and one for the reading of the
 * input. Some test fails whenever {@code whydns check} would. A rule that lacks its input is
 * skipped, with the reason.
 */
public interface EveryDnsRule {
  @TestFactory
  default Stream<DynamicTest> dnsRules(CheckedConfig config) {
    return config.tests();
  }
}
