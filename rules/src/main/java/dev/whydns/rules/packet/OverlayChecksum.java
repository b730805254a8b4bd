package dev.whydns.rules.packet;

import dev.whydns.diagnosis.Diagnosis;
import dev.whydns.diagnosis.Fix;
import dev.whydns.diagnosis.Rule;
import dev.whydns.rules.topic.DatapathTopics;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Evidence;
import dev.whydns.source.Located;
import dev.whydns.text.Printable;
import dev.whydns.view.PlaceView;
import dev.whydns.view.datapath.Datapath;
import dev.whydns.view.kernel.Ending;
import dev.whydns.view.kernel.Kernel;
import dev.whydns.view.kernel.ServiceFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** With checksum offload on an overlay device, a translated query leaves with a wrong checksum. */
public final class OverlayChecksum extends Diagnosis {
  static final Rule RULE =
      DatapathTopics.CHECKSUMS.ruleAtEachPlace("overlay-checksum-offload", OverlayChecksum::find);

  private OverlayChecksum(Draft draft, Kernel kernel) {
    super(draft.at(kernel.place()).about("checksum").fix(turnOff(kernel)));
  }

  /** Offload is on by default, and works on most kernels, so it takes a further sign. */
  private static Optional<OverlayChecksum> find(PlaceView here) {
    Datapath datapath = Datapath.of(here.view());
    Kernel kernel = datapath.kernelOf(here.place());
    if (kernel.offloadingOverlay().isEmpty()) {
      return Optional.empty();
    }
    List<Evidence> onlyServiceFails = new ArrayList<>();
    for (ServiceFailure failure : datapath.serviceFailures()) {
      if (failure.kernel().equals(kernel) && failure.likelyEnding() == Ending.BAD_CHECKSUM) {
        onlyServiceFails.addAll(failure.signs());
      }
    }
    List<Evidence> wrongChecksums = datapath.wrongChecksumsFrom(here.place());
    List<Evidence> lost =
        datapath.lostLookups(place -> place.equals(here.place()) || kernel.mayCarry(place));
    if (lost.isEmpty() || (onlyServiceFails.isEmpty() && wrongChecksums.isEmpty())) {
      return Optional.empty();
    }
    return Optional.of(
        new OverlayChecksum(
            describe(kernel, wrongChecksums).citing(onlyServiceFails).explaining(lost), kernel));
  }

  private static Draft describe(Kernel kernel, List<Evidence> wrongChecksums) {
    Located<String> device = kernel.offloadingOverlay().orElseThrow();
    String message =
        "with checksum offload on %s, %s sends a service's queries to other nodes with a wrong"
            + " checksum, and those drop them";
    Draft draft =
        error(message.formatted(device.value(), kernel.place().name()))
            .citing(device.span(), "the checksum is left to a device that never fills it in")
            .citing(wrongChecksums);
    return wrongChecksums.isEmpty()
        ? draft.toBeConfirmedBy(new Need("tcpdump -vvni any 'udp port 4789 or udp port 8472'"))
        : draft;
  }

  private static Fix turnOff(Kernel kernel) {
    String device = Printable.shellWord(kernel.offloadingOverlay().orElseThrow().value());
    return Fix.of(
            "run 'ethtool -K "
                + device
                + " tx-checksum-ip-generic off' on each node, or update the kernel")
        .costing("the setting is lost when the device is made again");
  }
}
