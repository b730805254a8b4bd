/** JUnit Jupiter support: start from {@link dev.whydns.junit.DnsConfig}. */
package dev.whydns.junit;
