package dev.gatun.rtl.yosys;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns what Yosys says into messages, and adds what it does differently from a simulator, where the sources show that to matter. */
final class Advice {
    private static final int MAX_WARNINGS = 100;

    /** The first version that has a cell for {@code $display}. */
    private static final int PRINTING_VERSION = 35;

    private static final Pattern ERROR = Pattern.compile("(?m)^(.*?)(?:ERROR|error): (.*)$");
    private static final Pattern MISSING_MODULE =
            Pattern.compile("Module `\\\\(\\S+)' referenced in module .* cell `\\\\(\\S+)'");
    private static final Pattern DOTTED = Pattern.compile("`\\S+\\.\\S+' is implicitly declared");
    private static final Pattern VERSION = Pattern.compile("Yosys 0\\.([0-9]{1,4})");

    private Advice() {}

    static String error(String log, int status, Sources sources) {
        Matcher error = ERROR.matcher(log);
        if (!error.find())
            return "Yosys ended with the status " + status + ". " + log.lines().reduce("", (_, last) -> last);
        String place = error.group(1).strip();
        String problem = error.group(2);
        Matcher missing = MISSING_MODULE.matcher(problem);
        if (missing.find()) {
            Pattern instance = Pattern.compile(
                    "\\b" + Pattern.quote(missing.group(1)) + "\\b[^;]*\\b" + Pattern.quote(missing.group(2)) + "\\b");
            return sources.find(instance).map(line -> line + ": ").orElse("") + "there is no module " + missing.group(1)
                    + " for the instance " + missing.group(2) + ". Add its source.";
        }
        String hint = Pattern.compile("\\$(finish|stop|fatal|error|warning|info|f[a-z]+)\\b")
                        .matcher(problem)
                        .find()
                ? "\nYosys has no such task in a clocked block. Use $display or assert, or set an output that the test bench waits for."
                : "";
        return (place.isEmpty() ? "Yosys:" : place) + " " + problem + hint;
    }

    /** {@code read_verilog} takes a name that it cannot resolve, such as a member of an interface, for a new wire. */
    static boolean mayBeMisread(String log, Job job) {
        return job.isSystemVerilog()
                ? log.contains("is implicitly declared")
                : DOTTED.matcher(log).find();
    }

    /** {@code header} is the start of the netlist, which names the version. */
    static List<String> warnings(String log, String header, Sources sources) {
        List<String> warnings = new ArrayList<>();
        if (sources.mentions("SYNTHESIS")) {
            sources.find(Pattern.compile("`(ifn?def|elsif)\\s+SYNTHESIS\\b"))
                    .ifPresent(line -> warnings.add(line + ": Yosys defines SYNTHESIS, which a simulator does not"));
        }
        Matcher version = VERSION.matcher(header);
        if (version.find() && Integer.parseInt(version.group(1)) < PRINTING_VERSION) {
            sources.find(Pattern.compile("\\$(display|write)\\b"))
                    .ifPresent(line -> warnings.add(
                            line + ": " + version.group() + " drops $display and $write; use a newer one"));
            sources.find(Pattern.compile("(<<|>>)\\s*[0-9]*'s?[hH]_*[89a-fA-F](_*[0-9a-fA-F]){7}"))
                    .ifPresent(line -> warnings.add(
                            line + ": " + version.group() + " gets a shift by a huge constant wrong; use a newer one"));
        }
        for (Path file : sources.unmended()) {
            warnings.add(
                    file
                            + ": some versions of Yosys ignore a non-blocking assignment that overrides a conditional one; name this file as a source, or read it with slang");
        }
        // Tri-state nets and memories that become registers are simulated as they should be.
        log.lines()
                .filter(line ->
                        line.contains("arning: ") && !line.contains("tri-state") && !line.contains("Replacing memory"))
                .map(line -> line.replaceFirst("[Ww]arning: ", ""))
                .distinct()
                .limit(MAX_WARNINGS)
                .forEach(warnings::add);
        return warnings;
    }
}
