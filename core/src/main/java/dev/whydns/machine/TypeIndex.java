package dev.whydns.machine;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Values of any types, found by type in the order in which they were given. */
public final class TypeIndex {
  private final List<Object> values;
  private final ClassSet classes = new ClassSet();
  private final Map<Class<?>, List<?>> byType = new ConcurrentHashMap<>();

  public TypeIndex(Collection<?> values) {
    this.values = List.copyOf(values);
    values.forEach(classes::addClassOf);
  }

  @SuppressWarnings("unchecked") // Each list is stored under the class of its elements.
  public <T> List<T> all(Class<T> type) {
    if (!classes.hasKindOf(type)) {
      return List.of();
    }
    return (List<T>)
        byType.computeIfAbsent(type, key -> ImmutableList.copyOf(Iterables.filter(values, key)));
  }
}
