package dev.whydns.symptom;

import dev.whydns.net.Endpoint;
import dev.whydns.source.Word;
import dev.whydns.symptom.SeenLookup.Result;
import dev.whydns.text.Prose;
import java.util.List;
import java.util.Optional;

/**
 * A failed lookup that the model cannot follow, because the input does not show its name or the
 * name is no host name.
 */
public interface UntracedLookup extends Symptom {
  /** Returns what was looked up, exactly as written. */
  Optional<Word> asked();

  String program();

  Optional<Endpoint> server();

  Result result();

  @Override
  default boolean isFailure() {
    return true;
  }

  @Override
  default Object subject() {
    return List.of(UntracedLookup.class, asked().map(Word::text), server());
  }

  @Override
  default String describe() {
    String unshown = result() == Result.NXDOMAIN ? "such name" : "a name";
    return result().tell(program(), asked().map(name -> Prose.quote(name.text())).orElse(unshown));
  }
}
