package dev.gatun.random;

import dev.gatun.conformance.Primitive;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Writes code over the objects of {@link Things}, from templates like those of {@link Operations}. A hole is {@code #} and
 * the letter of a primitive type or of a {@link Kind}, and {@code $} is a number that makes the names in a template new.
 */
final class References {
    /** A type of reference, with the ways to get one that need no other, and those that do. Only a form can be null. */
    enum Kind {
        PAIR('p', "Pair", true, "new Pair(#I, #F); UNIT; pair; nests[#I & 7].pair()", """
                #p.plus(#p); #p.larger(#p); #Z ? #p : #p; #n.pair(); new Pair(#p.a() + 1, #F)
                ((Object) #f) instanceof Pair p$ ? p$ : #p; new Pair[] {#p, #p}[#I & 1]
                """),
        NEST('n', "Nest", true, "nests[#I & 7]; nests[i % nests.length]", "new Nest(#p, #L, #c); #Z ? #n : #n"),
        COLOUR('c', "Colour", true, "Colour.RED; Colour.GREEN; Colour.values()[(#I & 3) % 3]", """
                #n.colour(); #Z ? #c : #c
                """),
        FORM('f', "Form", true, "forms[#I & 7]; (Form) null; (Form) Colour.BLUE", """
                (Form) #p; (Form) #n; (Form) #c; #Z ? #f : #f; (Form) (#Z ? #p : #n)
                """),
        OP('o', "IntOp", true, "adding(#I); (IntOp) Math::abs; (IntOp) e$ -> e$ ^ n; op", "#Z ? #o : #o"),
        ROW('r', "int[]", true, "jagged[#I & 7]; jagged[i & 3]; p", "#Z ? #r : #r"),
        // These are mutable, so a loop that made one could not hand it on through two variables.
        CELLS('l', "int[]", false, "new int[4]; new int[12]; new int[70]; new int[] {#I, i, 7, #I}", """
                Arrays.copyOf(#r, 5); new int[size.get()]
                """),
        TALLY('t', "Tally", false, "new Tally()", "new Tally()");

        final char letter;
        final String type;
        final boolean assignable;
        final String leaves;
        final String composites;

        Kind(char letter, String type, boolean assignable, String leaves, String composites) {
            this.letter = letter;
            this.type = type;
            this.assignable = assignable;
            this.leaves = leaves;
            this.composites = composites;
        }
    }

    record Reference(String name, Kind kind) {}

    /** What the templates name besides the things themselves. */
    static final String SET_UP = """
            Pair pair = Things.pair(in.any);
            Nest[] nests = nests(in.any);
            Form[] forms = forms(in.any);
            int[][] jagged = jagged(in.any);
            IntOp op = adding(in.between("addend", -9, 9));
            Constant<Integer> size = Constant.of(in.between("size", 4, 10));
            """;

    private static final Pattern HOLE = Pattern.compile("#(.)");

    private static final List<String> INT = Operations.rows("""
            #p.a(); #p.a(); #n.corners(); #c.mix(#I); #c.ordinal(); #c.compareTo(#c); #c == #c ? 1 : 2; #o.apply(#I)
            #p.hashCode(); #p.equals(#f) ? 1 : 0; #r.length; #r[0]; #l[#I & 3]; #l[2]; #l.length; #t.last.a()
            #f instanceof Nest(Pair(int a$, var b$), var c$, var d$) ? a$ + d$.weight : #I
            Objects.requireNonNullElse(#f, Colour.GREEN).corners(); ((Integer) (#I)).compareTo(#I)
            switch (#c) { case RED -> #I@ case GREEN -> 2@ case BLUE -> #I@ }
            switch (#f) { case null -> 0@ case Pair q$ when q$.a() > 0 -> q$.a()@ case Nest m$ -> #I@ default -> 9@ }
            switch (#f) { case Colour.RED -> 4@ case Nest(var q$, var c$, var d$) -> q$.a()@ case null, default -> #I@ }
            """);

    private static final List<String> STATEMENTS = Operations.rows("""
            #l[#I & 3] += #I@; #l[1] = #I@; #t.add(#p)@; #t.sum ^= #L@; Arrays.fill(#l, 1, (#I & 3) + 1, #I)@
            System.arraycopy(#l, #I & 1, #l, #I & 1, #I & 3)@; System.arraycopy(#r, 0, #l, #I & 3, 1)@
            for (int e$ : #l) hash = 5 * hash + e$@; for (Nest e$ : nests) #t.add(e$.pair().larger(#p))@
            { int[] e$ = #l@ e$[(#I >>> 1) % e$.length] ^= #I@ }
            """);

    private static final List<String> HAZARDS = Operations.rows("""
            hash += #f.corners()@; hash += #r[#I & 3]@; hash += #l[#I & 4]@; hash += nests[i & 15].c()@
            System.arraycopy(#r, 1, #l, 0, #I & 1)@
            if (#Z && (hash & 3) == 1) throw new IllegalArgumentException(#n + " and " + #c)@
            """);

    private final Dice dice;
    private final Scope scope;

    References(Dice dice, Scope scope) {
        this.dice = dice;
        this.scope = scope;
    }

    /** A number that is read from objects. */
    String number(Primitive type, int depth) {
        return switch (dice.below(8)) {
            case 0 -> Expressions.convert(fill("#p.b()", depth), Primitive.FLOAT, type);
            case 1 -> Expressions.convert(fill(dice.pick("#n.c()", "#t.sum"), depth), Primitive.LONG, type);
            default -> Expressions.convert("(" + fill(dice.pick(INT), depth) + ")", Primitive.INT, type);
        };
    }

    /** Declares or assigns a variable, or changes an object. */
    String statement() {
        List<Reference> assignable =
                scope.references.stream().filter(each -> each.kind().assignable).toList();
        if (!assignable.isEmpty() && dice.oneIn(2)) {
            Reference target = dice.pick(assignable);
            return target.name() + " = " + of(target.kind(), 2) + ";";
        }
        return dice.oneIn(3) ? declaration() : fill(dice.pick(STATEMENTS), 1);
    }

    String declaration() {
        Reference made = new Reference(dice.name("o"), dice.pick(List.of(Kind.values())));
        String text = made.kind().type + " " + made.name() + " = " + of(made.kind(), 1) + ";";
        scope.references.add(made);
        return text;
    }

    String hazard() {
        return fill(dice.pick(HAZARDS), 1);
    }

    /** A statement that makes the hash depend on a variable's object. */
    static String fold(Reference variable) {
        String number = switch (variable.kind()) {
            case PAIR -> "%s.hashCode()";
            case NEST -> "%s.corners()";
            case COLOUR -> "%s.mix(i)";
            case FORM -> "(%s == null ? 0 : %1$s.corners())";
            case OP -> "%s.apply(i)";
            case ROW -> "%s[0]";
            case CELLS -> "%s[i & 3]";
            case TALLY -> "(int) %s.sum + %1$s.last.a()";
        };
        return "hash = hash * 31 + " + number.formatted(variable.name()) + ";";
    }

    private String of(Kind kind, int depth) {
        List<Reference> named =
                scope.references.stream().filter(each -> each.kind() == kind).toList();
        boolean composite = depth > 0 && dice.oneIn(kind.assignable ? 2 : 5);
        if (!composite && !named.isEmpty() && !dice.oneIn(4))
            return dice.pick(named).name();
        return "(" + fill(dice.pick(Operations.rows(composite ? kind.composites : kind.leaves)), depth - 1) + ")";
    }

    private String fill(String template, int depth) {
        return HOLE.matcher(template.replace("$", dice.name("_"))).replaceAll(hole -> {
            for (Kind kind : Kind.values()) {
                if (kind.letter == hole.group(1).charAt(0)) return of(kind, depth);
            }
            return new Expressions(dice, scope, false).of(dice.type(hole.group(1)), depth);
        });
    }
}
