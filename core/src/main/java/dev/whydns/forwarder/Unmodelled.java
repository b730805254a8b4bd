package dev.whydns.forwarder;

import dev.whydns.net.DomainName;
import dev.whydns.net.RecordType;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Span;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A setting that could bear on some lookups, and that the model cannot follow.
 *
 * @param types the types of record that it bears on; empty for all
 * @param onlyAdds whether it can only give records to a name that would have none
 * @param need the input that would let the model follow it
 */
public record Unmodelled(
    NameGroup names, Set<RecordType> types, boolean onlyAdds, Optional<Need> need, Span span) {
  public static Unmodelled everything(Span setting) {
    return in(NameGroup.ALL, setting);
  }

  public static Unmodelled in(NameGroup names, Span setting) {
    return new Unmodelled(names, Set.of(), false, Optional.empty(), setting);
  }

  public static Unmodelled adding(NameGroup names, Span setting) {
    return new Unmodelled(names, Set.of(), true, Optional.empty(), setting);
  }

  public Unmodelled forTypes(String... mnemonics) {
    Set<RecordType> only = Set.copyOf(Stream.of(mnemonics).map(RecordType::new).toList());
    return new Unmodelled(names, only, onlyAdds, need, span);
  }

  public Unmodelled needing(Need input) {
    return new Unmodelled(names, types, onlyAdds, Optional.of(input), span);
  }

  public boolean bearsOn(DomainName name, RecordType type) {
    return names.matches(name) && (types.isEmpty() || types.contains(type));
  }
}
