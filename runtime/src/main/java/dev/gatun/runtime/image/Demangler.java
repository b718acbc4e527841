package dev.gatun.runtime.image;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Reads the part of the Itanium C++ ABI's mangling that kernels commonly have: namespaces, templates over types and numbers,
 * pointers and qualifiers. nvcc uses that ABI for device code on every system. At anything else it stops, and keeps the name
 * as far as it got.
 */
final class Demangler {
    private static final Map<Character, String> BUILT_IN = Map.ofEntries(
            Map.entry('v', "void"),
            Map.entry('w', "wchar_t"),
            Map.entry('b', "bool"),
            Map.entry('c', "char"),
            Map.entry('a', "signed char"),
            Map.entry('h', "unsigned char"),
            Map.entry('s', "short"),
            Map.entry('t', "unsigned short"),
            Map.entry('i', "int"),
            Map.entry('j', "unsigned int"),
            Map.entry('l', "long"),
            Map.entry('m', "unsigned long"),
            Map.entry('x', "long long"),
            Map.entry('y', "unsigned long long"),
            Map.entry('n', "__int128"),
            Map.entry('o', "unsigned __int128"),
            Map.entry('f', "float"),
            Map.entry('d', "double"));

    /** Far deeper than real types nest. */
    private static final int DEEPEST = 50;

    private final String text;
    private int at = 2;
    private int depth;

    /** What {@code S_}, {@code S0_} and so on stand for: the prefixes and the types that are not built in, as they end. */
    private final List<String> substitutions = new ArrayList<>();

    /** What {@code T_}, {@code T0_} and so on stand for. */
    private List<String> templateArguments = List.of();

    private String nameSoFar;

    private Demangler(String text) {
        this.text = text;
        this.nameSoFar = text;
    }

    static Symbol read(String symbol) {
        Demangler reader = new Demangler(symbol);
        List<String> types = List.of();
        if (symbol.startsWith("_Z")) {
            try {
                types = reader.encoding();
            } catch (IndexOutOfBoundsException | IllegalArgumentException notUnderstood) {
                // The sizes of the parameters are still checked.
            }
        }
        return new Symbol(symbol, reader.nameSoFar, types);
    }

    static boolean isBuiltIn(String type) {
        return BUILT_IN.containsValue(type);
    }

    private List<String> encoding() {
        if (name(true).endsWith(">")) {
            // A template's encoding has its result.
            type();
        }
        List<String> types = new ArrayList<>();
        while (at < text.length()) {
            types.add(type().replaceFirst("^const (.*[^*&])$", "$1"));
        }
        types.remove("void");
        return List.copyOf(types);
    }

    /** The symbol's own name, or a type's. The whole of it is not yet a substitution. */
    private String name(boolean own) {
        boolean nested = accept('N');
        String name = "";
        boolean known = true;
        do {
            if (!known) {
                substitutions.add(name);
            }
            known = name.isEmpty() && peek() == 'S';
            if (known) {
                name = substitution();
            } else if (peek() == 'I') {
                List<String> arguments = arguments();
                templateArguments = own ? arguments : templateArguments;
                name += "<" + String.join(", ", arguments) + ">";
            } else {
                accept('L');
                name += (name.isEmpty() ? "" : "::") + identifier();
            }
            nameSoFar = own ? name : nameSoFar;
        } while (nested ? !accept('E') : peek() == 'I');
        return name;
    }

    private List<String> arguments() {
        at++;
        List<String> arguments = new ArrayList<>();
        while (!accept('E')) {
            arguments.add(accept('L') ? literal() : type());
        }
        return arguments;
    }

    private String literal() {
        boolean truth = type().equals("bool");
        String number = (accept('n') ? "-" : "") + digits();
        require(accept('E'));
        return truth ? String.valueOf(!number.equals("0")) : number;
    }

    private String type() {
        char first = peek();
        String builtIn = BUILT_IN.get(first);
        if (builtIn != null) {
            at++;
            return builtIn;
        }
        require(++depth < DEEPEST);
        int start = at;
        String type = switch (first) {
            case 'P', 'R' -> {
                at++;
                yield type() + (first == 'P' ? "*" : "&");
            }
            case 'r', 'V', 'K' -> {
                accept('r');
                accept('V');
                boolean constant = accept('K');
                String inner = type();
                yield constant && !inner.endsWith("*") ? "const " + inner : inner;
            }
            case 'T' -> templateArguments.get(reference(10));
            default -> name(false);
        };
        depth--;
        boolean repeated = first == 'S' && text.indexOf('_', start) == at - 1;
        if (!repeated) {
            substitutions.add(type);
        }
        return type;
    }

    private String substitution() {
        return substitutions.get(reference(Character.MAX_RADIX));
    }

    /** Reads a letter, a number that may be absent, and an underscore. */
    private int reference(int radix) {
        int start = ++at;
        while (Character.isDigit(peek()) || Character.isUpperCase(peek())) {
            at++;
        }
        String number = text.substring(start, at);
        require(accept('_'));
        return number.isEmpty() ? 0 : Integer.parseInt(number, radix) + 1;
    }

    private String identifier() {
        int length = Integer.parseInt(digits());
        String identifier = text.substring(at, at + length);
        at += length;
        return identifier.startsWith("_GLOBAL__N_") ? "(anonymous)" : identifier;
    }

    private String digits() {
        int start = at;
        while (Character.isDigit(peek())) {
            at++;
        }
        return text.substring(start, at);
    }

    private char peek() {
        return at < text.length() ? text.charAt(at) : 0;
    }

    private boolean accept(char expected) {
        boolean found = peek() == expected;
        at += found ? 1 : 0;
        return found;
    }

    private void require(boolean understood) {
        if (!understood) {
            throw new IllegalArgumentException(text + " is not understood at " + at);
        }
    }
}
