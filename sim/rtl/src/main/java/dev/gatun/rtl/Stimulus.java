package dev.gatun.rtl;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.gatun.rtl.run.Planes;
import dev.gatun.rtl.run.TextFiles;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A table of values for a design's inputs, with a row for each cycle. It is immutable.
 *
 * <p>Its file is CSV as a spreadsheet saves it. The header names the inputs. Commas, semicolons or tabs part the columns, and blank rows
 * and spaces do not count. A value is decimal, perhaps negative, or starts with {@code 0x} or {@code 0b}. For a design with four states, digits after those may be x or z, and
 * so may a whole value.
 */
public final class Stimulus {
    private static final int LONGEST_HEADER = 1 << 20;
    private static final Pattern NUMBER =
            Pattern.compile("([-+]?)(?:0x([0-9a-f][0-9a-f_]*)|0b([01][01_]*)|([0-9][0-9_]*))");

    private static final Pattern UNKNOWN = Pattern.compile("([xz])|0x([0-9a-fxz][0-9a-fxz_]*)|0b([01xz][01xz_]*)");
    private static final Pattern MARGINS = Pattern.compile("^[\\h\\s]+|[\\h\\s\\x1a]+$");

    private final List<Port> columns = new ArrayList<>();

    /** Row after row. */
    private final List<BigInteger> values = new ArrayList<>();

    /** The unknown plane of those that have one, by their index. */
    private final Map<Integer, BigInteger> unknowns = new HashMap<>();

    private final Path file;
    private final boolean fourState;

    /** For each field of a row the column that it is, or null if it has no name. */
    private final List<@Nullable Port> fields = new ArrayList<>();

    private Stimulus(Path file, boolean fourState) {
        this.fourState = fourState;
        this.file = file;
    }

    /**
     * {@return the table in a file}
     *
     * @param file CSV
     * @param design whose inputs it names
     * @throws DesignException for an unknown port, or a value that is none or does not fit, with its row
     * @throws IOException if the file cannot be read
     */
    public static Stimulus read(Path file, Design design) throws IOException {
        Stimulus table = new Stimulus(file, design.isFourState());
        try (BufferedReader text = TextFiles.open(file)) {
            char separator = separator(text);
            CsvReader.CsvReaderBuilder reader = CsvReader.builder()
                    .fieldSeparator(separator)
                    .trimWhitespacesAroundQuotes(true)
                    .allowExtraFields(true)
                    .allowMissingFields(true);
            for (CsvRecord record : reader.ofCsvRecord(text)) {
                List<String> cells = record.getFields().stream()
                        .map(cell -> MARGINS.matcher(cell).replaceAll(""))
                        .toList();
                if (cells.stream().allMatch(String::isEmpty)
                        || (record.getStartingLineNumber() == 1
                                && cells.getFirst().equals("sep="))) continue;
                if (table.fields.isEmpty()) table.header(cells, record.getStartingLineNumber(), design);
                else table.row(cells, record.getStartingLineNumber());
            }
        } catch (CsvParseException e) {
            throw (DesignException) new DesignException(file + " is not CSV: "
                            + Objects.requireNonNullElse(e.getCause(), e).getMessage())
                    .initCause(e);
        } catch (UncheckedIOException e) {
            throw new IOException(e.getMessage(), e);
        }
        if (table.columns.isEmpty())
            throw new DesignException(file + ":1: there is no header with the names of inputs");
        return table;
    }

    /** {@return the inputs that it sets, in the order of its columns} */
    public List<Port> columns() {
        return List.copyOf(columns);
    }

    /** {@return the number of rows} */
    public int rows() {
        return values.size() / columns.size();
    }

    /**
     * {@return one value, as unsigned}
     *
     * @param row from 0
     * @param column from 0
     * @throws IllegalStateException if it has an x or a z
     */
    public BigInteger value(int row, int column) {
        Planes planes = planes(row, column);
        if (!planes.isKnown())
            throw new IllegalStateException(
                    file + " has an x or a z for " + columns.get(column).name() + " in row " + row);
        return planes.value();
    }

    /**
     * Sets a simulator's inputs to one row.
     *
     * @param row from 0
     * @param simulator one of the design's
     */
    public void apply(int row, Simulator simulator) {
        for (int k = 0; k < columns.size(); k++)
            simulator.signal(columns.get(k).name()).set(planes(row, k));
    }

    private Planes planes(int row, int column) {
        int index = Objects.checkIndex(row, rows()) * columns.size() + Objects.checkIndex(column, columns.size());
        return new Planes(
                values.get(index),
                unknowns.isEmpty() ? BigInteger.ZERO : unknowns.getOrDefault(index, BigInteger.ZERO));
    }

    /** No name of a port has one of the separators, so the first that occurs is it. */
    private static char separator(BufferedReader text) throws IOException {
        text.mark(LONGEST_HEADER);
        int found = 0;
        for (int k = 0; k < LONGEST_HEADER && found != ',' && found != ';' && found != '\t' && found >= 0; k++)
            found = text.read();
        text.reset();
        return found == ';' || found == '\t' ? (char) found : ',';
    }

    private void header(List<String> names, long line, Design design) {
        List<Port> inputs = design.ports().stream()
                .filter(port -> port.direction() != Port.Direction.OUTPUT)
                .toList();
        for (String name : names) {
            Port port = inputs.stream()
                    .filter(input -> input.name().equals(name))
                    .findFirst()
                    .orElse(null);
            if (port == null && !name.isEmpty()) {
                throw refusal(
                        line,
                        design + " has no input " + shown(name) + ". It has "
                                + String.join(
                                        ", ", inputs.stream().map(Port::name).toList()));
            }
            if (columns.contains(port)) throw refusal(line, "there are two columns for " + name);
            if (port != null) columns.add(port);
            fields.add(port);
        }
    }

    private void row(List<String> cells, long line) {
        for (int k = 0; k < Math.max(cells.size(), fields.size()); k++) {
            Port port = k < fields.size() ? fields.get(k) : null;
            String cell = k < cells.size() ? cells.get(k) : "";
            if (port != null) values.add(number(cell, port, line));
            else if (!cell.isEmpty())
                throw refusal(line, shown(cell) + " is in column " + (k + 1) + ", which has no name");
        }
    }

    private BigInteger number(String cell, Port port, long line) {
        if (cell.isEmpty()) throw refusal(line, "there is no value for " + port.name());
        Matcher number = NUMBER.matcher(cell.toLowerCase(Locale.ROOT));
        if (!number.matches()) return withUnknowns(cell, port, line);
        int group = number.group(2) != null ? 2 : number.group(3) != null ? 3 : 4;
        String digits = number.group(group).replace("_", "").replaceFirst("^0+(?=.)", "");
        BigInteger value = digits.length() > port.width()
                ? null
                : new BigInteger(number.group(1) + digits, group == 2 ? 16 : group == 3 ? 2 : 10);
        if (value == null || value.bitLength() > (value.signum() < 0 ? port.width() - 1 : port.width()))
            throw tooWide(cell, port, line);
        // The JDK shares its small numbers, and most of a table is those.
        return value.signum() < 0
                ? value.add(BigInteger.ONE.shiftLeft(port.width()))
                : value.bitLength() < 5 ? BigInteger.valueOf(value.longValue()) : value;
    }

    /** Notes the unknown plane of the next value, and returns the other. */
    private BigInteger withUnknowns(String cell, Port port, long line) {
        Matcher number = UNKNOWN.matcher(cell.toLowerCase(Locale.ROOT));
        if (!number.matches() || !fourState) {
            throw refusal(
                    line,
                    shown(cell) + " is no value for " + port.name()
                            + (number.matches()
                                    ? ". Only four states have x and z."
                                    : ". Write a whole number without separators, in decimal or after 0x or 0b."));
        }
        int group = number.group(1) != null ? 1 : number.group(2) != null ? 2 : 3;
        String digits = number.group(group).replace("_", "");
        Planes planes = digits.length() > port.width() + Long.SIZE
                ? null
                : Planes.parse(digits, group == 2 ? 4 : 1, port.width());
        if (planes == null || planes.bitLength() > port.width()) throw tooWide(cell, port, line);
        unknowns.put(values.size(), planes.unknown());
        return planes.value();
    }

    private DesignException tooWide(String cell, Port port, long line) {
        return refusal(
                line,
                shown(cell) + " is too wide for " + port.name() + ", which has " + port.width()
                        + (port.width() == 1 ? " bit" : " bits"));
    }

    private DesignException refusal(long line, String problem) {
        return new DesignException(file + ":" + line + ": " + problem);
    }

    private static String shown(String text) {
        return '"' + (text.length() > 40 ? text.substring(0, 40) + "..." : text).replaceAll("\\p{Cntrl}", "?") + '"';
    }
}
