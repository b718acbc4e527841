package dev.gatun.cli;

import dev.gatun.rtl.Design;
import dev.gatun.rtl.DesignSource;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments that say which design to load. */
final class DesignOptions {
    private static final Pattern NUMBER = Pattern.compile(
            "(-?)(?:(?:0x|[0-9]*'s?h)([0-9a-f_]+)|(?:0b|[0-9]*'s?b)([01_]+)|(?:[0-9]*'s?d)?([0-9][0-9_]*))");

    @Parameters(
            arity = "1..*",
            paramLabel = "FILES",
            description = "Verilog or SystemVerilog, or one Yosys netlist (.json), or one image.")
    private List<Path> files = new ArrayList<>();

    @Option(
            names = "--top",
            paramLabel = "MODULE",
            description = "The top module. The default is the one that no other uses.")
    private @Nullable String top;

    @Option(
            names = {"-G", "--parameter"},
            paramLabel = "NAME=VALUE",
            description = "Sets a parameter of the top module to a number or a string.")
    private List<String> parameters = new ArrayList<>();

    @Option(
            names = {"-D", "--define"},
            paramLabel = "NAME[=TEXT]",
            description = "Defines a macro.")
    private List<String> defines = new ArrayList<>();

    @Option(
            names = {"-I", "--include"},
            paramLabel = "FOLDER",
            description = "Where `include also looks.")
    private List<Path> includes = new ArrayList<>();

    @Option(
            names = "--front-end",
            paramLabel = "READER",
            description = "yosys, slang, or automatic, which takes slang where Yosys's own reader fails.")
    private DesignSource.FrontEnd frontEnd = DesignSource.FrontEnd.AUTOMATIC;

    @Option(names = "--keep-unread", description = "Keeps the signals that no output depends on.")
    private boolean keepUnread;

    @Option(
            names = "--lanes",
            paramLabel = "N",
            description = "The most threads to split the design among. The default is 1, or an image's own.")
    private @Nullable Integer lanes;

    /** Prints the warnings. */
    Design load(boolean keepAll, boolean fourState) throws IOException {
        DesignSource source = Design.from(files).frontEnd(frontEnd);
        try {
            if (top != null) source.top(top);
            if (lanes != null) source.lanes(lanes);
            if (keepUnread || keepAll) source.keepUnread();
            if (fourState) source.fourState();
            for (Path folder : includes) source.include(folder);
            for (String parameter : parameters) setParameter(source, parameter);
            for (String define : defines) {
                String[] parts = define.split("=", 2);
                source.define(parts[0], parts.length > 1 ? parts[1] : "1");
            }
        } catch (IllegalArgumentException e) {
            throw new BadInputException(String.valueOf(e.getMessage()));
        }
        Design design = source.load();
        for (String warning : design.warnings()) System.err.println("warning: " + warning);
        return design;
    }

    /** Refuses an output that would replace one of the design's files, or another input. */
    void requireApart(Path output, List<Path> others) throws IOException {
        List<Path> inputs = new ArrayList<>(files);
        inputs.addAll(others);
        OutputFile.requireApart(output, inputs);
    }

    /** A whole number as Java or Verilog writes it. */
    static Optional<BigInteger> number(String text) {
        Matcher number = NUMBER.matcher(text.toLowerCase(Locale.ROOT));
        if (!number.matches()) return Optional.empty();
        int group = number.group(2) != null ? 2 : number.group(3) != null ? 3 : 4;
        return Optional.of(new BigInteger(
                number.group(1) + number.group(group).replace("_", ""), group == 2 ? 16 : group == 3 ? 2 : 10));
    }

    private static void setParameter(DesignSource source, String setting) {
        String[] parts = setting.split("=", 2);
        if (parts.length < 2)
            throw new BadInputException("The parameter " + setting + " has no value. Write " + setting + "=VALUE.");
        Optional<BigInteger> number = number(parts[1]);
        if (number.isPresent()) {
            source.parameter(parts[0], number.get());
        } else if (parts[1].matches("[-+]?[0-9.']+([eE][-+]?[0-9]+)?|[0-9]*'.*")) {
            throw new BadInputException(setting
                    + ": a number must be whole, and decimal, hexadecimal or binary. Put a string in double quotes.");
        } else {
            source.parameter(parts[0], parts[1].replaceFirst("^\"(.*)\"$", "$1"));
        }
    }
}
