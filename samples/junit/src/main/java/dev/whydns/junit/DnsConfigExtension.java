package dev.whydns.junit;

import dev.whydns.diagnosis.Report;
import dev.whydns.snapshot.Snapshot;
import java.util.Set;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.platform.commons.support.AnnotationSupport;

/** Hands the configuration to the tests. Classes with equal annotations share one reading. */
final class DnsConfigExtension implements ParameterResolver {
  private static final Set<Class<?>> TYPES =
      Set.of(Snapshot.class, Report.class, CheckedConfig.class);

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return TYPES.contains(parameter.getParameter().getType());
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    DnsConfig annotation =
        AnnotationSupport.findAnnotation(
                context.getRequiredTestClass(), DnsConfig.class, context.getEnclosingTestClasses())
            .orElseThrow();
    CheckedConfig config =
        context
            .getRoot()
            .getStore(ExtensionContext.Namespace.create(DnsConfig.class))
            .getOrComputeIfAbsent(annotation, CheckedConfig::new, CheckedConfig.class);
    Class<?> type = parameter.getParameter().getType();
    if (type == CheckedConfig.class) {
      return config;
    }
    return type == Report.class ? config.report() : config.report().snapshot();
  }
}
