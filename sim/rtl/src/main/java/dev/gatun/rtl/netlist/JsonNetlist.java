package dev.gatun.rtl.netlist;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.gatun.rtl.DesignException;
import dev.gatun.rtl.Port;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads what Yosys's {@code write_json} writes, as a stream. */
public final class JsonNetlist {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    /** The connections say these again. */
    private static final Set<String> REDUNDANT = Set.of("A_WIDTH", "B_WIDTH", "Y_WIDTH", "S_WIDTH");

    /** Yosys escapes a byte over 127 with eight hex digits, of which JSON takes four. */
    private static final Pattern WIDE_ESCAPE = Pattern.compile("\uffffFF([0-9A-F]{2})");

    private static final Pattern PLACE = Pattern.compile("([^|]*:[1-9][0-9]*)(?:\\.[0-9.-]*)?(?:\\||$)");

    private interface Member {
        void read(String name) throws IOException;
    }

    private final JsonParser in;
    private final Map<String, String> shared = new HashMap<>();
    private final Map<String, Netlist> modules = new LinkedHashMap<>();
    private final List<String> markedTop = new ArrayList<>();
    private Map<Integer, Integer> numbers = new HashMap<>();
    private int[] buffer = new int[64];

    private JsonNetlist(JsonParser in) {
        this.in = in;
    }

    /** Without the name of a top module, it is the one that Yosys has marked, or the only one that no other uses. */
    public static Netlist read(InputStream bytes, String origin, @Nullable String top) throws IOException {
        try (JsonParser in = JSON.createParser(bytes)) {
            JsonNetlist reader = new JsonNetlist(in);
            in.nextToken();
            reader.members(key -> {
                if (key.equals("modules")) reader.members(reader::module);
                else in.skipChildren();
            });
            if (reader.modules.isEmpty())
                throw new DesignException(origin + " has no modules. Make it with Yosys's write_json.");
            return Flattening.of(
                    reader.modules,
                    top == null && reader.markedTop.size() == 1 ? reader.markedTop.getFirst() : top,
                    origin);
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            String problem = e.getOriginalMessage().lines().findFirst().orElse("");
            throw new DesignException(origin + (at == null ? "" : ":" + at.getLineNr())
                    + ": this is no netlist from Yosys's write_json: " + problem);
        }
    }

    private void module(String name) throws IOException {
        numbers = new HashMap<>();
        List<Netlist.Terminal> ports = new ArrayList<>();
        List<Netlist.Wire> wires = new ArrayList<>();
        List<Cell> cells = new ArrayList<>();
        Map<String, String> attributes = new HashMap<>();
        members(key -> {
            switch (key) {
                case "attributes" -> texts(attributes);
                case "ports" -> members(port -> ports.add(port(port)));
                case "cells" -> members(cell -> cells.add(cell(cell)));
                case "netnames" -> members(wire -> wire(wire, wires));
                default -> in.skipChildren();
            }
        });
        if (attributes.getOrDefault("blackbox", "").contains("1")) return;
        if (attributes.getOrDefault("top", "").contains("1")) markedTop.add(name);
        modules.put(name, new Netlist(name, Netlist.FIRST_NET + numbers.size(), ports, wires, cells));
    }

    private Netlist.Terminal port(String name) throws IOException {
        Map<String, String> texts = new HashMap<>();
        int[] bits = bitsAnd(texts);
        String direction = texts.getOrDefault("direction", "");
        if (!Set.of("input", "output", "inout").contains(direction))
            throw new JsonParseException(in, "the port " + name + " has no direction");
        return new Netlist.Terminal(name, Port.Direction.valueOf(direction.toUpperCase(Locale.ROOT)), bits);
    }

    private void wire(String name, List<Netlist.Wire> wires) throws IOException {
        Map<String, String> texts = new HashMap<>();
        int[] bits = bitsAnd(texts);
        boolean hidden = name.startsWith("$");
        String initial = texts.getOrDefault("init", "");
        if (!hidden || !initial.isEmpty()) {
            wires.add(new Netlist.Wire(
                    name, hidden, texts.getOrDefault("signed", "").contains("1"), initial, bits));
        }
    }

    /** Reads an object's bits, and puts its other members and its attributes in one map. */
    private int[] bitsAnd(Map<String, String> texts) throws IOException {
        int[][] bits = {{}};
        members(key -> {
            switch (key) {
                case "bits" -> bits[0] = bits();
                case "attributes" -> texts(texts);
                default -> texts.put(key, text());
            }
        });
        return bits[0];
    }

    private Cell cell(String name) throws IOException {
        Map<String, String> texts = new HashMap<>();
        Map<String, String> attributes = new HashMap<>();
        Map<String, String> parameters = new HashMap<>();
        Map<String, int[]> connections = new HashMap<>();
        members(key -> {
            switch (key) {
                case "attributes" -> texts(attributes);
                case "parameters" ->
                    members(parameter -> {
                        if (!REDUNDANT.contains(parameter)) parameters.put(share(parameter), share(text()));
                    });
                case "connections" -> members(port -> connections.put(share(port), bits()));
                default -> texts.put(key, text());
            }
        });
        String type = share(texts.getOrDefault("type", ""));
        return new Cell(
                name,
                type,
                share(place(attributes.getOrDefault("src", ""))),
                Map.copyOf(parameters),
                Map.copyOf(connections));
    }

    /** Of the places that Yosys lists, the first with a line. */
    private static String place(String places) {
        Matcher place = PLACE.matcher(places);
        for (int start = 0; start < places.length(); start = places.indexOf('|', start) + 1) {
            if (place.region(start, places.length()).lookingAt()) return place.group(1);
            if (places.indexOf('|', start) < 0) break;
        }
        return "";
    }

    private int[] bits() throws IOException {
        expect(JsonToken.START_ARRAY, "a list of bits");
        int count = 0;
        while (in.nextToken() != JsonToken.END_ARRAY) {
            if (count == buffer.length) buffer = Arrays.copyOf(buffer, 2 * count);
            buffer[count++] =
                    in.currentToken() == JsonToken.VALUE_NUMBER_INT ? net(in.getIntValue()) : constant(in.getText());
        }
        return Arrays.copyOf(buffer, count);
    }

    private int net(int number) {
        Integer known = numbers.putIfAbsent(number, Netlist.FIRST_NET + numbers.size());
        return known != null ? known : Netlist.FIRST_NET + numbers.size() - 1;
    }

    private int constant(String text) throws IOException {
        return switch (text) {
            case "0" -> Netlist.ZERO;
            case "1" -> Netlist.ONE;
            case "x" -> Netlist.X;
            case "z" -> Netlist.Z;
            default -> throw new JsonParseException(in, text + " is not a bit");
        };
    }

    private void texts(Map<String, String> texts) throws IOException {
        members(key -> texts.put(key, text()));
    }

    /** A number as its 32 bits, or a string. Anything else is skipped. */
    private String text() throws IOException {
        if (in.currentToken() == JsonToken.VALUE_NUMBER_INT) return Integer.toBinaryString((int) in.getLongValue());
        if (in.currentToken() == JsonToken.VALUE_STRING) return mended(in.getText());
        in.skipChildren();
        return "";
    }

    private static String mended(String text) {
        if (text.indexOf('\uffff') < 0) return text;
        String bytes = WIDE_ESCAPE
                .matcher(text)
                .replaceAll(escape -> Character.toString(Integer.parseInt(escape.group(1), 16)));
        return new String(bytes.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
    }

    private String share(String text) {
        String known = text.length() > 200 ? null : shared.putIfAbsent(text, text);
        return known == null ? text : known;
    }

    private void members(Member member) throws IOException {
        expect(JsonToken.START_OBJECT, "an object");
        for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
            in.nextToken();
            member.read(mended(name));
        }
    }

    private void expect(JsonToken token, String what) throws IOException {
        if (in.currentToken() != token) throw new JsonParseException(in, "expected " + what);
    }
}
