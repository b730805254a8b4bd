import org.jspecify.annotations.NullMarked;

/** Lints a folder of DNS configuration in JUnit Jupiter. */
@NullMarked
module dev.whydns.junit {
  requires transitive dev.whydns.loader;
  requires transitive org.assertj.core;
  requires transitive org.junit.jupiter.api;

  exports dev.whydns.junit;

  opens dev.whydns.junit to
      org.junit.platform.commons;
}
