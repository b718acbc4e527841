package dev.gatun.runtime.image;

import dev.gatun.runtime.image.Parameter.Kind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/**
 * A kernel's or a variable's symbol, with what its mangling tells.
 *
 * @param name as in the source, such as {@code blas::fill<float, 4>}; the symbol itself if that is plain or not understood
 * @param types those of the parameters, such as {@code const float*}; empty if they are not known
 */
public record Symbol(String symbol, String name, List<String> types) {
    public static Symbol of(String symbol) {
        return Demangler.read(symbol);
    }

    /** The symbols that a name may mean, which may leave out leading namespaces and the template's arguments. */
    public static List<Symbol> matching(String wanted, Collection<String> symbols) {
        if (symbols.contains(wanted)) {
            return List.of(of(wanted));
        }
        String plain = wanted.replace(" ", "");
        List<Symbol> exact = new ArrayList<>();
        List<Symbol> nested = new ArrayList<>();
        for (String each : symbols) {
            Symbol symbol = of(each);
            String name = symbol.name.replace(" ", "");
            if (name.contains("<") && !plain.contains("<")) {
                name = name.substring(0, name.indexOf('<'));
            }
            if (name.equals(plain)) {
                exact.add(symbol);
            } else if (name.endsWith("::" + plain)) {
                nested.add(symbol);
            }
        }
        return exact.isEmpty() ? nested : exact;
    }

    /** The parameters with their C++ types, if those are known. */
    public List<Parameter> refine(List<Parameter> parameters) {
        if (types.size() != parameters.size()) {
            return parameters;
        }
        List<Parameter> refined = new ArrayList<>();
        for (int k = 0; k < types.size(); k++) {
            refined.add(parameters.get(k).refined(kinds(types.get(k)), types.get(k)));
        }
        return refined;
    }

    private static Set<Kind> kinds(String type) {
        if (type.endsWith("*") || type.endsWith("&")) {
            return Set.of(Kind.POINTER);
        }
        if (type.equals("float") || type.equals("double")) {
            return Set.of(Kind.FLOATING);
        }
        // A name may be an enum's, and PTX has no scalar for the widest integers.
        return Demangler.isBuiltIn(type) && !type.contains("128")
                ? Set.of(Kind.INTEGER)
                : Set.of(Kind.STRUCT, Kind.INTEGER);
    }

    @Override
    public String toString() {
        return name.equals(symbol)
                ? name
                : name + (types.isEmpty() ? "" : "(" + String.join(", ", types) + ")") + " [" + symbol + "]";
    }
}
