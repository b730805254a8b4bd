package dev.whydns.engine;

import dev.whydns.diagnosis.Suspect;
import dev.whydns.snapshot.Need;
import dev.whydns.source.Evidence;
import java.util.List;

/**
 * What the model makes of a failure whose cause it has not found.
 *
 * @param needs the commands that best tell the suspects apart, best first
 */
public record Reasoning(
    String proves,
    List<String> ruledOut,
    List<Evidence> clues,
    List<Suspect> suspects,
    List<Need> needs) {}
