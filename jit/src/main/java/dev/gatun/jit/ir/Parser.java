package dev.gatun.jit.ir;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads the text form that {@link Printer} writes, without folding. A value is defined on a line above its uses. */
public final class Parser {
    private static final Pattern SEPARATORS = Pattern.compile("[\\s,()=]+");

    private final Function function;
    private final Map<String, Node> values = new HashMap<>();
    private final Map<String, Block> blocks = new HashMap<>();
    private Block block;

    private Parser(Function function) {
        this.function = function;
        this.block = function.entry();
    }

    /** Parses a function, or throws {@link IllegalArgumentException} with the line that is wrong. */
    public static Function parse(String text) {
        List<String> lines = text.strip().lines().toList();
        int number = 0;
        try {
            Deque<String> header = words(lines.getFirst());
            if (!header.pop().equals("function")) throw new IllegalArgumentException("expected 'function'");
            Parser parser = new Parser(new Function(header.pop(), setting(header)));
            for (String line : lines) parser.declare(line);
            for (number = 1; number < lines.size(); number++) parser.line(lines.get(number));
            return parser.function;
        } catch (IllegalArgumentException | java.util.NoSuchElementException | IndexOutOfBoundsException e) {
            String reason = e instanceof IllegalArgumentException ? e.getMessage() : "something is missing";
            throw new IllegalArgumentException("line " + (number + 1) + ": " + reason, e);
        }
    }

    private static Setting setting(Deque<String> words) {
        Space space = named(Space.class, words.pop());
        int[] sizes = {1, 1, 1, 1};
        for (int k = 0; space == Space.GRID && k < sizes.length; k++) sizes[k] = Integer.parseInt(words.pop());
        return new Setting(
                space,
                sizes[0],
                sizes[1],
                sizes[2],
                sizes[3],
                words.contains("tensor"),
                words.contains("fast"),
                words.contains("unchecked"));
    }

    private static Deque<String> words(String line) {
        Deque<String> words = new ArrayDeque<>();
        SEPARATORS.splitAsStream(line).filter(word -> !word.isEmpty()).forEach(words::add);
        return words;
    }

    private static <E extends Enum<E>> E named(Class<E> type, String name) {
        return Enum.valueOf(type, name.toUpperCase(Locale.ROOT));
    }

    private static boolean isLabel(String line) {
        return line.stripTrailing().endsWith(":");
    }

    private static Deque<String> labelWords(String line) {
        return words(line.substring(0, line.lastIndexOf(':')));
    }

    private void declare(String line) {
        if (isLabel(line))
            blocks.put(labelWords(line).pop(), blocks.isEmpty() ? function.entry() : function.newBlock());
    }

    private void line(String line) {
        if (line.isBlank()) return;
        if (isLabel(line)) {
            Deque<String> words = labelWords(line);
            block = block(words.pop());
            block.setCold(words.remove("cold"));
            for (String word : words) values.put(before(word, ':'), block.addParameter(typeOf(word)));
            return;
        }
        Deque<String> words = words(line);
        String first = words.pop();
        switch (first) {
            case "table" -> function.tables().add(HexFormat.of().parseHex(words.pop()));
            case "shared" -> function.setSharedBytes(Integer.parseInt(words.pop()));
            case "private" -> function.setPrivateBytes(Integer.parseInt(words.pop()));
            case "return" -> block.clearExits();
            case "jump" -> block.jump(block(words.pop())).addAll(operands(words));
            case "branch" -> {
                Node condition = operand(words.pop());
                Block ifTrue = block(words.pop());
                List<Node> arguments = operands(words);
                block.branch(condition, ifTrue, block(words.pop()));
                block.exit(0).addAll(arguments);
                block.exit(1).addAll(operands(words));
            }
            default -> {
                if (first.contains(":")) {
                    values.put(before(first, ':'), node(words.pop(), typeOf(first), words));
                } else {
                    node(first, Type.VOID, words);
                }
            }
        }
    }

    private Node node(String name, Type type, Deque<String> words) {
        Deque<String> parts = words(name.replace('.', ' '));
        Op op = named(Op.class, parts.pop());
        Element element = null;
        long immediate = op.hasNumber() ? Long.parseLong(parts.pop()) : 0;
        if (op.accessesMemory()) {
            element = named(Element.class, parts.pop());
            Atomic atomic = op == Op.ATOMIC ? named(Atomic.class, parts.pop()) : null;
            immediate = Node.immediateOf(parts.isEmpty() ? Region.GLOBAL : named(Region.class, parts.pop()), atomic);
        }
        Node node = function.node(op, type, immediate, element, operands(words).toArray(Node.NONE), null);
        block.append(node);
        return node;
    }

    private List<Node> operands(Deque<String> words) {
        List<Node> operands = new ArrayList<>();
        while (!words.isEmpty() && !blocks.containsKey(words.getFirst())) operands.add(operand(words.pop()));
        return operands;
    }

    private Node operand(String word) {
        if (!word.contains(":")) {
            Node value = values.get(word);
            if (value == null) throw new IllegalArgumentException(word + " is not defined");
            return value;
        }
        Type type = typeOf(word);
        String text = before(word, ':');
        if (Character.isLetter(text.charAt(0))) {
            long immediate = Long.parseLong(text.substring(text.indexOf('.') + 1));
            return function.leaf(named(Op.class, before(text, '.')), type, immediate);
        }
        if (text.startsWith("#")) return function.constant(type, Long.parseUnsignedLong(text.substring(1), 16));
        if (!type.isFloating()) return function.constant(type, Long.parseLong(text));
        return function.constant(
                type, Semantics.bits(type, type.isWide() ? Double.parseDouble(text) : Float.parseFloat(text)));
    }

    private Block block(String name) {
        Block named = blocks.get(name);
        if (named == null) throw new IllegalArgumentException(name + " is not a block");
        return named;
    }

    private static Type typeOf(String word) {
        return named(Type.class, word.substring(word.indexOf(':') + 1));
    }

    private static String before(String word, char separator) {
        int at = word.indexOf(separator);
        return at < 0 ? word : word.substring(0, at);
    }
}
