package dev.whydns.view.coredns;

import dev.whydns.snapshot.Assumption;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Evidence;
import dev.whydns.source.Version;
import dev.whydns.source.Word;
import java.util.List;
import java.util.Optional;

/** A line that keeps CoreDNS from starting, or that will after an upgrade. */
public interface StartUpFault {
  String plugin();

  /** Returns the first word of the line: the plugin, or its option. */
  Word setting();

  /** Returns the word to blame. Without the Corefile, its span is the line of the log. */
  Word word();

  /** Returns a clause that names the setting and says what is wrong. */
  String complaint();

  /** Returns what {@link #word} was probably meant to be. */
  Optional<String> correction();

  /** Tells whether this build lacks the plugin, or has deprecated it. */
  boolean isOfPlugin();

  /** Tells whether only other releases have the option, or this one has deprecated it. */
  boolean isOfOption();

  /** Tells whether the arguments are wrong, or no release has the option. */
  boolean isInvalid();

  /** Tells whether a block repeats a plugin that it may hold only once. */
  boolean isRepeat();

  /** Tells whether the line is still accepted, though its removal was announced. */
  boolean isDeprecation();

  /** Tells whether the word is no plugin of any build, but a mistake in writing. */
  boolean isSlip();

  /** Returns the known stock releases that accept the line, oldest first. */
  List<Version> acceptedBy();

  /** Returns the release since which the line is refused, if earlier ones accepted it. */
  Optional<Version> refusedSince();

  /** Returns what the fault rests on, if another release might accept the line. */
  List<Assumption> assumptions();

  /** Returns what would show whether this build or this rendering really refuses the line. */
  Optional<Need> doubt();

  /** Returns the lines of the log that show the fault. */
  List<Evidence> logged();

  /** Tells whether the server is refused whatever is unknown about it. */
  default boolean isCertain() {
    return !isDeprecation() && assumptions().isEmpty() && doubt().isEmpty();
  }
}
