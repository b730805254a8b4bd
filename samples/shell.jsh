import dev.whydns.*
import dev.whydns.diagnosis.*
import dev.whydns.net.*
import dev.whydns.render.*
import dev.whydns.snapshot.*
import dev.whydns.source.*
import dev.whydns.trace.*

var input = Path.of(System.getenv("WHYDNS_INPUT"))
var snapshot = WhyDns.read(Source.of(input.getFileName().toString(), Files.readString(input)))
var report = WhyDns.check(snapshot)

Trace explain(String name) { return WhyDns.explain(snapshot, Lookup.of(name)); }
void show(Report report) { System.out.print(TextRenderer.plain().render(report)); }
void show(Trace trace) { System.out.print(TextRenderer.plain().render(trace)); }

System.out.println("Try: snapshot, report, show(report), explain(\"example.com\")")
