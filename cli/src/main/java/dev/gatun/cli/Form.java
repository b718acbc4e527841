package dev.gatun.cli;

import dev.gatun.compile.KernelReport;
import dev.gatun.compile.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The ways in which {@code gatun inspect} prints a kernel. Each quotes the Java lines that it names. */
enum Form {
    SUMMARY,
    IR,
    PTX,
    SPIRV,
    X86;

    /** The text of a program's lines. */
    interface Sources {
        Optional<String> line(String fileName, int number);
    }

    private static final Pattern FINDING = Pattern.compile(" +((.+\\.java):(\\d+)): (.*)");
    private static final Pattern COMMENT = Pattern.compile(".*(?://|;) (.+\\.java):(\\d+)");

    /** The target to compile for, given the one that the user named, if any. */
    Target target(@Nullable Target named) {
        List<Target> fitting = switch (this) {
            case SUMMARY, IR -> List.of(Target.values());
            case PTX -> List.of(Target.CUDA);
            case SPIRV -> List.of(Target.ZE);
            case X86 -> List.of(Target.AVX2, Target.AVX512);
        };
        if (named != null && !fitting.contains(named)) {
            throw new BadInputException(
                    ("--as " + this + " does not go with --target " + named).toLowerCase(Locale.ROOT)
                            + ": cuda runs PTX, ze runs SPIR-V, and avx2 and avx512 run x86");
        }
        return named == null ? fitting.getFirst() : named;
    }

    List<String> lines(KernelReport report, Sources sources) {
        List<String> summary = summary(report, sources);
        if (this == SUMMARY) {
            return summary;
        }
        // The summary becomes a comment, so that an assembler takes the output as it is.
        List<String> lines = new ArrayList<>();
        summary.forEach(line -> lines.add((this == SPIRV ? "; " : "// ") + line));
        for (String line : (this == IR ? report.ir() : report.code()).lines().toList()) {
            Matcher comment = COMMENT.matcher(line);
            lines.add(comment.matches() ? line + quote(sources, comment.group(1), comment.group(2)) : line);
        }
        return this == PTX ? lines.stream().map(Form::ascii).toList() : lines;
    }

    private static List<String> summary(KernelReport report, Sources sources) {
        List<String> lines = new ArrayList<>();
        String place = "";
        for (String line : report.toString().lines().toList()) {
            Matcher finding = FINDING.matcher(line);
            if (!finding.matches()) {
                lines.add(line);
                continue;
            }
            if (!place.equals(finding.group(1))) {
                place = finding.group(1);
                lines.add("  " + place + quote(sources, finding.group(2), finding.group(3)));
            }
            lines.add("      " + finding.group(4));
        }
        return lines;
    }

    private static String quote(Sources sources, String fileName, String number) {
        return sources.line(fileName, Integer.parseInt(number))
                .map(text -> "   " + text.strip())
                .orElse("");
    }

    /** ptxas rejects any other character, even in a comment. */
    private static String ascii(String line) {
        return line.replaceAll("[^\\t -~]", "?");
    }
}
