package dev.whydns.simulation.datapath;

import dev.whydns.kernel.CapturedExchange;
import dev.whydns.machine.AddressTable;
import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Place;
import dev.whydns.source.Evidence;
import dev.whydns.view.kernel.Sender;
import java.util.List;
import java.util.Optional;

/** What tcpdump saw at one kernel of one kind of query. */
record Captures(List<CapturedExchange> exchanges) {
  static Captures of(Place place, Sender sender, IpAddress server) {
    List<IpAddress> own = AddressTable.outwardAt(place);
    return new Captures(
        place.all(CapturedExchange.class).stream()
            .filter(
                exchange ->
                    exchange.server().equals(server) && isFrom(sender, own, exchange.client()))
            .toList());
  }

  private static boolean isFrom(Sender sender, List<IpAddress> own, IpAddress client) {
    return sender.isMachine()
        ? own.isEmpty() || own.contains(client)
        : sender.addresses().filter(range -> range.contains(client)).isPresent();
  }

  List<CapturedExchange.Frame> queries() {
    return exchanges.stream().flatMap(exchange -> exchange.queries().stream()).toList();
  }

  List<CapturedExchange.Frame> replies() {
    return exchanges.stream().flatMap(exchange -> exchange.replies().stream()).toList();
  }

  /** Tells whether queries were seen on a link with the sender's own address, and no reply. */
  boolean leaveUnansweredBy(String link) {
    return exchanges.stream()
        .filter(CapturedExchange::unanswered)
        .flatMap(exchange -> exchange.queries().stream())
        .anyMatch(query -> query.device().equals(Optional.of(link)));
  }

  List<Evidence> evidence() {
    return exchanges.stream().map(CapturedExchange::evidence).toList();
  }
}
