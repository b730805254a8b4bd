package dev.whydns.junit;

import dev.whydns.diagnosis.Rule;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Names the configuration that a test class is about. It is read and checked once, with the options
 * of the nearest {@code .whydns.yaml}. A test may take the {@code Snapshot} or the {@code Report}
 * as a parameter, and a class that implements {@link EveryDnsRule} gets one test for each rule.
 *
 * <pre>
 * &#64;DnsConfig("deploy")
 * class DnsTest implements EveryDnsRule {
 *   &#64;Test
 *   void everyPodFindsTheDatabase(Snapshot config) {
 *     assertThat(config).fromEveryPod().resolves("db.shop");
 *   }
 * }
 * </pre>
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@ExtendWith(DnsConfigExtension.class)
@SuppressWarnings("exports") // Only JUnit makes the extension.
public @interface DnsConfig {
  /** Files, folders and archives, from the working folder. The first decides the project file. */
  String[] value();

  /** States that the manifests are all that there is, as {@code --complete} does. */
  boolean complete() default false;

  /** The ids of rules whose tests fail, and are not skipped, when they lack their input. */
  String[] mustRun() default {};

  /** Rules of your own. Each needs a constructor without parameters. */
  Class<? extends Rule>[] rules() default {};
}
