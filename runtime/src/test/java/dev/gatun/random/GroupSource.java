package dev.gatun.random;

import static dev.gatun.conformance.Primitive.INT;

import dev.gatun.conformance.Primitive;
import dev.gatun.random.GroupStatements.Counters;
import dev.gatun.random.Scope.Buffer;
import dev.gatun.random.Scope.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Writes, from a seed, a class whose {@code static Object[] run(Inputs in)} launches a random group kernel and returns the
 * arrays that it wrote. The kernel has no race, and no fault but {@link GroupStatements#FAULT}.
 */
final class GroupSource {
    private static final List<Integer> SIZES = List.of(1, 2, 3, 4, 6, 8, 12, 16, 24);
    private static final List<String> SHAPES = List.of(
            "1, 1, 1",
            "3, 1, 1",
            "8, 1, 1",
            "16, 1, 1",
            "17, 1, 1",
            "32, 1, 1",
            "45, 1, 1",
            "64, 1, 1",
            "96, 1, 1",
            "8, 4, 1",
            "16, 3, 1",
            "5, 7, 1",
            "4, 4, 4",
            "3, 2, 5",
            "1, 1, 12");

    private final Dice dice;
    private final int size;
    private final boolean mayFault;
    private final Scope scope = new Scope();
    private final List<Buffer> tiles = new ArrayList<>();
    private final List<Counters> counters = new ArrayList<>();
    private final List<String> helpers = new ArrayList<>();

    /** What a helper is passed, as declarations. */
    private final List<String> parameters = new ArrayList<>(List.of(
            "WorkItem item",
            "int n",
            "int g",
            "int i",
            "int l",
            "int[] p",
            "HalfArray halves",
            "int[] quads",
            "int[] own"));

    private final List<String> outputs = new ArrayList<>(List.of("result", "halves.toFloats()", "quads"));
    private final StringBuilder setUp = new StringBuilder();
    private final StringBuilder prologue = new StringBuilder();
    private final StringBuilder methods = new StringBuilder();

    private GroupSource(long seed) {
        dice = new Dice(seed);
        size = dice.pick(SIZES);
        mayFault = dice.oneIn(8);
    }

    static String className(long seed) {
        return "Groups" + Long.toUnsignedString(seed);
    }

    static String of(long seed) {
        return new GroupSource(seed).write(className(seed));
    }

    private String write(String className) {
        List.of("n", "g").forEach(name -> scope.variables.add(new Variable(name, INT, false, true)));
        List.of("i", "l", "item.localX()", "item.localY()", "item.globalX()", "item.subgroup().index()")
                .forEach(name -> scope.variables.add(new Variable(name, INT, false, false)));
        prologue.append("int[] own = new int[%s];\n".formatted(dice.pick("3", "3", "70")));
        for (int k = dice.below(3); k >= 0; k--) input();
        for (int k = dice.below(3); k >= 0; k--) tile();
        for (int k = dice.below(2); k >= 0; k--) counters(true);
        for (int k = dice.below(2); k >= 0; k--) counters(false);
        String arguments =
                parameters.stream().map(p -> p.substring(p.indexOf(' ') + 1)).collect(Collectors.joining(", "));
        for (int k = size < 4 ? 0 : dice.below(3); k > 0; k--) {
            String name = dice.name("method");
            String body = statements(1 + dice.below(4), false);
            methods.append("\nstatic long %s(%s, long hash) {\n%s}\n"
                    .formatted(name, String.join(", ", parameters), body.indent(4)));
            helpers.add(name + "(" + arguments + ", hash)");
        }
        String shape = dice.pick(SHAPES);
        return """
                import dev.gatun.*;
                import dev.gatun.random.Inputs;

                public final class %s {
                    record Pair(float part, long whole) {}
                    public static Object[] run(Inputs in) {
                        Grid grid = Grid.of(in.between("columns", 1, 3), %s, %s);
                        int n = (int) (grid.groupCount() * grid.groupSize()), items = (int) grid.groupSize();
                        int[] p = in.any.permutation(n);
                        long[] result = in.any.longs(n);
                        HalfArray halves = in.own(in.device.halves(n));
                        int[] quads = in.any.ints(4 * n);
                %s        in.device.launch(grid, item -> {
                            int g = item.groupX() + item.groupCountX() * (item.groupY() + item.groupZ());
                            int l = %s;
                            int i = g * item.groupSize() + l;
                            long hash = 1;
                %s        });
                        return new Object[] {%s};
                    }
                %s}
                """.formatted(
                        className,
                        dice.pick("1, 1", "1, 1", "2, 1", "1, 2"),
                        shape,
                        setUp.toString().indent(8),
                        dice.pick(
                                "item.localIndex()",
                                "item.localX() + item.groupSizeX() * (item.localY() + item.groupSizeY() * item.localZ())"),
                        (prologue + statements(size, true)).indent(12),
                        String.join(", ", outputs),
                        methods.toString().indent(4));
    }

    private String statements(int budget, boolean kernel) {
        return new GroupStatements(dice, budget, kernel, mayFault, tiles, counters, helpers).body(scope.nested());
    }

    private void input() {
        Buffer input = new Buffer(dice.name("in"), dice.type(), Scope.Storage.JAVA, "");
        setUp.append("%s %s = in.any.%ss(3 * n + 16);\n".formatted(input.type(), input.name(), input.element()));
        scope.buffers.add(input);
        parameters.add(input.type() + " " + input.name());
    }

    /** A shared array with a cell for each item. */
    private void tile() {
        Buffer tile = new Buffer(
                dice.name("tile"),
                dice.type("BSIILFFD"),
                Scope.Storage.JAVA,
                dice.pick("#", "#", "item.groupSize() - 1 - (#)"));
        declareShared(tile, dice.pick("item.groupSize()", "items", "items + 3", "100"));
        tiles.add(tile);
    }

    private void counters(boolean shared) {
        Primitive type = dice.type("IILFD");
        Buffer cells = new Buffer(
                dice.name("cells"), type, !shared && dice.oneIn(2) ? Scope.Storage.DEVICE : Scope.Storage.JAVA, "");
        if (shared) {
            declareShared(cells, "4");
        } else {
            String array = cells.onDevice() ? "in.own(in.device.%ss(4))".formatted(type) : "new " + type + "[4]";
            setUp.append("%s %s = %s;\n".formatted(cells.type(), cells.name(), array));
            outputs.add(cells.name() + (cells.onDevice() ? ".toArray()" : ""));
            parameters.add(cells.type() + " " + cells.name());
        }
        counters.add(new Counters(
                cells,
                type.floating() ? dice.pick("Add", "Min", "Max") : dice.pick("Add", "Add", "Min", "Max", "Or", "Xor"),
                shared));
    }

    private void declareShared(Buffer array, String length) {
        prologue.append("%s %s = item.shared%ss(%s);\n"
                .formatted(array.type(), array.name(), GroupStatements.capital(array.element()), length));
        parameters.add(array.type() + " " + array.name());
    }
}
