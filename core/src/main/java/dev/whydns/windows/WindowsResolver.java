package dev.whydns.windows;

import dev.whydns.net.IpAddress;
import dev.whydns.snapshot.Observation;
import dev.whydns.source.Located;
import dev.whydns.source.Span;
import dev.whydns.source.Word;
import java.util.List;

/**
 * The resolver settings that {@code ipconfig /all} shows.
 *
 * @param suffixes what is appended to a name without a dot
 * @param suffixLine the line that sets the suffixes, or where they are missing
 * @param virtual whether the adapter with the servers is a Hyper-V one, as a container's is
 */
public record WindowsResolver(
    List<Located<IpAddress>> servers, List<Word> suffixes, Span suffixLine, boolean virtual)
    implements Observation {}
