package dev.whydns.render;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A JSON object whose fields keep their order. A value that JSON lacks is written as its text. */
final class Json {
  private static final int LAST_PRINTABLE_ASCII = '~';

  private final Map<String, Object> fields = new LinkedHashMap<>();

  /** Adds a field. An empty {@code Optional} is null, and a stream is read once, when written. */
  Json with(String name, Object value) {
    fields.put(name, value);
    return this;
  }

  String text() {
    StringWriter out = new StringWriter();
    writeTo(out);
    return out.toString();
  }

  void writeTo(Writer out) {
    JsonFactory factory =
        JsonFactory.builder().disable(StreamWriteFeature.AUTO_CLOSE_TARGET).build();
    try (JsonGenerator json = factory.createGenerator(out)) {
      // Escaped, the input's control characters cannot act on a terminal.
      write(json.useDefaultPrettyPrinter().setHighestNonEscapedChar(LAST_PRINTABLE_ASCII), this);
      json.writeRaw('\n');
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static void write(JsonGenerator json, @Nullable Object value) throws IOException {
    if (value instanceof Json object) {
      json.writeStartObject();
      for (Map.Entry<String, Object> field : object.fields.entrySet()) {
        json.writeFieldName(field.getKey());
        write(json, field.getValue());
      }
      json.writeEndObject();
    } else if (value instanceof Collection<?> items) {
      write(json, items.stream());
    } else if (value instanceof Stream<?> items) {
      json.writeStartArray();
      for (Iterator<?> each = items.iterator(); each.hasNext(); ) {
        write(json, each.next());
      }
      json.writeEndArray();
    } else if (value instanceof Optional<?> optional) {
      write(json, optional.orElse(null));
    } else if (value == null || value instanceof Number || value instanceof Boolean) {
      json.writeObject(value);
    } else {
      json.writeString(value.toString());
    }
  }
}
