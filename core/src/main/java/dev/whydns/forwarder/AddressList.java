package dev.whydns.forwarder;

import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import java.util.List;
import java.util.Optional;

/**
 * A list in which the first entry that fits an address decides. What fits none is left out.
 *
 * @param span the setting that leaves out what fits no entry
 */
public record AddressList(List<Entry> entries, Span span) implements AddressGroup {
  /** Some addresses, and whether they are in or out. */
  public record Entry(AddressGroup addresses, boolean allows, Span span) {}

  public AddressList {
    entries = List.copyOf(entries);
  }

  public static AddressList of(AddressGroup addresses, Span span) {
    return new AddressList(List.of(new Entry(addresses, true, span)), span);
  }

  public static AddressList allBut(AddressGroup addresses, Span span) {
    return new AddressList(
        List.of(new Entry(addresses, false, span), new Entry(UsualAddresses.ALL, true, span)),
        span);
  }

  /** Tells whether an address is in, and which line says so; empty if the input does not say. */
  public Optional<Located<Boolean>> judge(Place machine, IpAddress address) {
    for (Entry entry : entries) {
      Optional<Boolean> fits = entry.addresses().include(machine, address);
      if (fits.orElse(true)) {
        return fits.map(unused -> new Located<>(entry.allows(), entry.span()));
      }
    }
    return Optional.of(new Located<>(false, span));
  }

  @Override
  public Optional<Boolean> include(Place machine, IpAddress address) {
    return judge(machine, address).map(Located::value);
  }

  @Override
  public boolean includeAll(boolean v6) {
    return entries.stream()
        .takeWhile(Entry::allows)
        .anyMatch(entry -> entry.addresses().includeAll(v6));
  }
}
