package dev.whydns.clue;

import dev.whydns.source.Word;

/** A line of configuration that holds a name which was seen to fail. */
public record NameSetting(Word name) {}
