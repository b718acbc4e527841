package dev.gatun.runtime.image;

import dev.gatun.runtime.image.Parameter.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the declarations of PTX. Whatever else is wrong with it is for the driver's compiler to say. */
final class Ptx {
    private static final String NAME = "[A-Za-z_$%][\\w$]*+";
    private static final Pattern ENTRY = Pattern.compile("\\.entry\\s++(" + NAME + ")\\s*+(?:\\(([^)]*+)\\))?");
    private static final Pattern VARIABLE =
            Pattern.compile("(?<![\\w.])\\.(?:global|const)\\s[^;=(){}\\[,]*?(?<![\\w.$%])(" + NAME + ")\\s*+[;=\\[]");
    private static final Pattern TYPE = Pattern.compile("\\.([bsuf])(8|16|32|64|128)\\b");
    private static final Pattern COUNT = Pattern.compile("\\[\\s*+(0[xX]\\p{XDigit}{1,5}|\\d{1,6})\\s*+]");

    private Ptx() {}

    /** Returns ASCII with the same lines, since the driver takes nothing else, even in a comment. */
    static String clean(String origin, String text) {
        String ptx = withoutComments(SourceText.tidy(text));
        if (!ptx.stripLeading().startsWith(".version")) {
            String problem = ptx.isBlank()
                    ? " is empty"
                    : ptx.contains("__global__")
                            ? " is CUDA C++, and no module yet. Pass it to CudaDevice.compile, or build it with nvcc --ptx"
                            : " is neither PTX, which starts with .version, nor a cubin or a fatbin";
            throw new IllegalArgumentException(origin + problem);
        }
        int line = 1;
        for (int k = 0; k < ptx.length(); k++) {
            char c = ptx.charAt(k);
            line += c == '\n' ? 1 : 0;
            if (c == 0 || c > '~') {
                throw new IllegalArgumentException(
                        "%s:%d: PTX cannot have the character U+%04X".formatted(origin, line, (int) c));
            }
        }
        return ptx;
    }

    /** Also makes plain blanks of others, and ASCII of strings, which only name files. */
    static String withoutComments(String text) {
        StringBuilder out = new StringBuilder(text.length());
        boolean quoted = false;
        for (int k = 0; k < text.length(); k++) {
            char c = text.charAt(k);
            if (!quoted && text.startsWith("//", k)) {
                int end = text.indexOf('\n', k);
                k = (end < 0 ? text.length() : end) - 1;
            } else if (!quoted && text.startsWith("/*", k) && text.indexOf("*/", k + 2) >= 0) {
                int end = text.indexOf("*/", k + 2);
                out.append(' ').append(text.substring(k, end).replaceAll("[^\n]", ""));
                k = end + 1;
            } else {
                quoted = c == '"' ? !quoted : quoted && c != '\n';
                out.append(Character.isSpaceChar(c) ? ' ' : quoted && c > '~' ? '_' : c);
            }
        }
        return out.toString();
    }

    /** The text has no comments. */
    static void read(String ptx, ModuleImage image) {
        for (Matcher entry = ENTRY.matcher(ptx); entry.find(); ) {
            String list = Objects.requireNonNullElse(entry.group(2), "");
            List<Parameter> parameters = new ArrayList<>();
            for (String declaration : list.isBlank() ? new String[0] : list.split(",", -1)) {
                parameters.add(parameter(declaration));
            }
            image.addKernel(entry.group(1), parameters, true);
        }
        for (Matcher variable = VARIABLE.matcher(ptx); variable.find(); ) {
            image.addVariable(variable.group(1));
        }
    }

    private static Parameter parameter(String declaration) {
        Matcher type = TYPE.matcher(declaration);
        if (!type.find()) {
            // Textures, samplers and surfaces are passed as handles.
            return Parameter.ofSize(Long.BYTES);
        }
        int bytes = Integer.parseInt(type.group(2)) / Byte.SIZE;
        Matcher count = COUNT.matcher(declaration);
        if (count.find()) {
            int elements = Integer.decode(count.group(1));
            return new Parameter(bytes * elements, Set.of(Kind.STRUCT), "a struct");
        }
        Set<Kind> kinds = switch (type.group(1)) {
            case "f" -> bytes == Short.BYTES ? Set.of(Kind.STRUCT) : Set.of(Kind.FLOATING);
            case "b" -> Set.of(Kind.values());
            default -> bytes == Long.BYTES ? Set.of(Kind.INTEGER, Kind.POINTER) : Set.of(Kind.INTEGER);
        };
        return new Parameter(bytes, kinds, type.group());
    }
}
