package dev.gatun.rtl;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/**
 * A seeded design with wires, registers and memories of odd widths, under several kinds of clock and reset. Nothing in it is x unless that is asked for, and
 * it avoids the races of Verilog and the known faults of Icarus.
 */
final class RandomVerilog {
    private static final int[] WIDTHS = {
        1, 1, 1, 2, 3, 4, 5, 7, 8, 8, 9, 13, 16, 17, 31, 32, 32, 33, 47, 63, 64, 64, 65, 96, 128, 131, 200
    };
    private static final String[] BINARY = {
        "+", "-", "*", "&", "|", "^", "~^", "<", "<=", ">", ">=", "==", "!=", "&&", "||", "+", "^"
    };
    private static final String[] UNARY = {"~", "-", "!", "&", "|", "^", "~^", "~&"};

    private static final int INPUTS = 5;

    private record Net(String name, int width) {}

    private final Random random;
    private final List<Net> nets = new ArrayList<>();
    private final List<String> ports = new ArrayList<>(List.of("input clk", "input other_clk", "input rst"));
    private final StringBuilder body = new StringBuilder();

    private final boolean unknowns;

    private RandomVerilog(long seed, boolean unknowns) {
        this.unknowns = unknowns;
        random = new Random(seed * 0x9e3779b97f4a7c15L);
    }

    static String of(long seed) {
        return new RandomVerilog(seed, false).module();
    }

    /** Registers and memories start as x, and x and z come from many places. Only the conditions of statements, and clocks, are always known. */
    static String withUnknowns(long seed) {
        return new RandomVerilog(seed, true).module();
    }

    private String module() {
        for (int k = 0; k < INPUTS; k++) ports.add("input " + declare("in" + k));
        List<Net> registers = new ArrayList<>();
        for (int k = 3 + random.nextInt(12); k > 0; k--) {
            ports.add("output reg " + declare("r" + k)
                    + (unknowns && k % 4 != 0 ? "" : " = " + constant(nets.getLast().width)));
            registers.add(nets.getLast());
        }
        List<Runnable> later = new ArrayList<>();
        for (int k = 4 + random.nextInt(16); k > 0; k--) {
            switch (random.nextInt(8)) {
                case 0 -> memory("m" + k, later);
                case 1, 2 -> combinationalBlock("c" + k);
                default -> wire("w" + k, expression(3));
            }
        }
        boolean plain = random.nextBoolean();
        body.append("reg half = 0, gate = 0, late_rst = 0;\nwire gated = clk & gate;\n");
        // Without the delays, which Yosys ignores, what these two trigger would race with the wires.
        body.append("always @(posedge clk) begin half <= #1 !half; late_rst <= #1 %s && %s; end\n"
                .formatted(condition(), condition()));
        body.append("always @(negedge clk) %sgate <= %s;\n".formatted(unknowns ? "if (half) " : "", condition()));
        while (!registers.isEmpty()) {
            List<Net> own = registers.subList(0, 1 + random.nextInt(Math.min(5, registers.size())));
            clockedBlock(
                    own,
                    plain
                            ? "posedge clk"
                            : pick(
                                    "posedge clk",
                                    "posedge clk",
                                    unknowns ? "posedge clk" : "negedge clk",
                                    "posedge other_clk",
                                    "posedge half",
                                    "posedge gated"),
                    plain);
            own.clear();
        }
        later.forEach(Runnable::run);
        return "module top(\n" + String.join(",\n", ports) + ");\n" + body + "endmodule\n";
    }

    private String declare(String name) {
        nets.add(new Net(name, WIDTHS[random.nextInt(WIDTHS.length)]));
        return (random.nextInt(4) == 0 ? "signed " : "") + "[" + (nets.getLast().width - 1) + ":0] " + name;
    }

    private void wire(String name, String value) {
        if (random.nextBoolean()) ports.add("output " + declare(name));
        else body.append("wire ").append(declare(name)).append(";\n");
        body.append("assign ").append(name).append(" = ").append(value).append(";\n");
    }

    private void memory(String name, List<Runnable> later) {
        int first = random.nextInt(3) * random.nextInt(6);
        int size = 2 + random.nextInt(20);
        int width = WIDTHS[random.nextInt(WIDTHS.length)];
        body.append("reg [%d:0] %s [%d:%d];\ninteger %2$s_k;\n".formatted(width - 1, name, first, first + size - 1));
        if (!unknowns)
            body.append("initial for (%s_k = %d; %1$s_k < %d; %1$s_k = %1$s_k + 1) %1$s[%1$s_k] = %1$s_k * 77;\n"
                    .formatted(name, first, first + size));
        body.append("wire [4:0] %s_at = %s;\n".formatted(name, expression(1)));
        wire(name + "_out", "%s[%d + %1$s_at %% %d]".formatted(name, first, unknowns ? size + 1 : size));
        later.add(() -> {
            StringBuilder writes = new StringBuilder();
            for (int port = random.nextInt(3); port >= 0; port--) {
                body.append("wire [4:0] %s_to%d = %s;\n".formatted(name, port, expression(1)));
                String part = random.nextBoolean() ? "" : range(width);
                writes.append("if (%s) %s[%s_to%d]%s <= {%s};\n"
                        .formatted(condition(), name, name, port, part, expression(2)));
            }
            body.append("always @(posedge clk) begin\n").append(writes).append("end\n");
        });
    }

    private void combinationalBlock(String name) {
        String declared = declare(name);
        Net target = nets.removeLast();
        ports.add("output reg " + declared);
        body.append("always_comb begin\n%s = in0 ^ %s;\n%send\n"
                .formatted(name, expression(1), statement(List.of(target), " = ", 3)));
        nets.add(target);
    }

    private void clockedBlock(List<Net> targets, String edge, boolean plain) {
        String statements = statement(targets, " <= ", 4) + statement(targets, " <= ", 3);
        // A netlist cannot tell a register that nothing assigns, which is x, from a wire that nothing drives.
        for (Net target : unknowns ? targets : List.<Net>of())
            statements += "if (%s && %s) %s <= %s;\n".formatted(condition(), condition(), target.name, expression(1));
        if (random.nextInt(3) > 0) {
            body.append("always @(%s) begin\n%send\n".formatted(edge, statements));
            return;
        }
        String reset = plain || !edge.equals("posedge clk") || random.nextBoolean() ? "rst" : "late_rst";
        StringBuilder values = new StringBuilder();
        for (Net target : targets)
            values.append(target.name)
                    .append(" <= ")
                    .append(constant(target.width))
                    .append("; ");
        body.append("always @(%s or posedge %s) if (%2$s) begin %send else begin\n%send\n"
                .formatted(edge, reset, values, statements));
    }

    private String statement(List<Net> targets, String assigns, int depth) {
        Net target = targets.get(random.nextInt(targets.size()));
        return switch (depth == 0 ? random.nextInt(3) : random.nextInt(11)) {
            case 0 -> target.name + assigns + (random.nextBoolean() ? constant(target.width) : net().name) + ";\n";
            case 1 -> target.name + assigns + expression(2) + ";\n";
            case 2 -> target.name + range(target.width) + assigns + "{" + expression(2) + "};\n";
            case 3, 4 -> "begin if (" + condition() + ") " + statement(targets, assigns, depth - 1) + "end\n";
            case 5, 6 ->
                "begin if (" + condition() + ") " + statement(targets, assigns, depth - 1) + "else "
                        + statement(targets, assigns, depth - 1) + "end\n";
            case 7 -> caseStatement(targets, assigns, depth);
            default ->
                "begin\n" + statement(targets, assigns, depth - 1) + statement(targets, assigns, depth - 1) + "end\n";
        };
    }

    private String caseStatement(List<Net> targets, String assigns, int depth) {
        Net subject = unknowns ? nets.get(random.nextInt(INPUTS)) : net();
        int bits = Math.min(subject.width, 1 + random.nextInt(5));
        boolean wildcards = random.nextInt(4) == 0;
        boolean many = bits == 5;
        StringBuilder text =
                new StringBuilder("%s (%s[%d:0])\n".formatted(wildcards ? "casez" : "case", subject.name, bits - 1));
        for (int label = 0; label < 1 << bits; label += 1 + random.nextInt(many ? 2 : 3)) {
            String digits = Integer.toBinaryString(label | 1 << bits).substring(1);
            text.append(bits)
                    .append("'b")
                    .append(wildcards && random.nextBoolean() ? "?" + digits.substring(1) : digits);
            if (random.nextInt(5) == 0)
                text.append(", ").append(bits).append("'d").append(++label % (1 << bits));
            text.append(": ").append(statement(many ? targets.subList(0, 1) : targets, assigns, many ? 0 : depth / 2));
        }
        return text + (random.nextBoolean() ? "default: " + statement(targets, assigns, depth / 2) : "") + "endcase\n";
    }

    private String condition() {
        Net net = nets.get(random.nextInt(unknowns ? INPUTS : Math.min(nets.size(), random.nextBoolean() ? 6 : 99)));
        return switch (random.nextInt(6)) {
            case 0 -> "(" + condition() + pick(" && ", " || ") + condition() + ")";
            case 1 -> "(" + net.name + "[" + Math.min(1, net.width - 1) + ":0] == " + random.nextInt(2) + ")";
            case 2 -> "(^" + (unknowns ? net.name : expression(1)) + ")";
            default -> pick("", "!") + net.name + "[" + pick("0", "0", "" + random.nextInt(net.width)) + "]";
        };
    }

    private String expression(int depth) {
        if (unknowns && depth > 0 && random.nextInt(5) == 0) return doubtful(depth);
        Net net = net();
        return switch (depth == 0 ? random.nextInt(5) : random.nextInt(22)) {
            case 0, 1, 2 -> net.name;
            case 3 -> net.name + range(net.width);
            case 4 -> constant(WIDTHS[random.nextInt(WIDTHS.length)]);
            case 5, 6 -> "(" + pick(UNARY) + "(" + expression(depth - 1) + "))";
            case 7 -> "{" + expression(depth - 1) + ", " + expression(depth - 1) + "}";
            case 8 -> "{" + (1 + random.nextInt(5)) + "{" + expression(0) + "}}";
            case 9 -> pick("$signed(", "$unsigned(") + expression(depth - 1) + ")";
            case 10, 11 -> "(" + condition() + " ? " + expression(depth - 1) + " : " + expression(depth - 1) + ")";
            case 12, 13 -> "(" + expression(depth - 1) + pick(" << ", " >> ", " >>> ", " <<< ") + count(net) + ")";
            case 14 -> "{" + narrow() + pick(" / ", " % ") + "(" + narrow() + " | 2'sb01)}";
            case 15 ->
                net.width < 8
                        ? net.name
                        : "%s[%s[0] * 3 + in1[0] +: %d]"
                                .formatted(net.name, net().name, 1 + random.nextInt(net.width - 4));
            default -> "(" + expression(depth - 1) + " " + pick(BINARY) + " " + expression(depth - 1) + ")";
        };
    }

    private String doubtful(int depth) {
        Net net = net();
        return switch (random.nextInt(7)) {
            case 0, 1 -> "(" + expression(0) + " ? " + expression(depth - 1) + " : " + expression(depth - 1) + ")";
            case 2 -> "(" + expression(depth - 1) + pick(" === ", " !== ") + expression(0) + ")";
            case 3 -> "{" + narrow() + pick(" / ", " % ") + narrow() + "}";
            case 4 -> "%s[%s +: %d]".formatted(net.name, count(net()), 1 + random.nextInt(net.width));
            default -> {
                String digits = random.ints(net.width, 0, 6)
                        .mapToObj(k -> "0101xz".substring(k, k + 1))
                        .collect(Collectors.joining());
                yield "(%s ? %s : %d'%s%s)".formatted(condition(), net.name, net.width, pick("b", "sb"), digits);
            }
        };
    }

    private String count(Net net) {
        return random.nextBoolean()
                ? "" + random.nextInt(70)
                : net.name + "[" + Math.min(net.width - 1, random.nextInt(9)) + ":0]";
    }

    /** Icarus divides only up to 64 bits reliably. */
    private String narrow() {
        Net net = net();
        return pick("$signed(", "$unsigned(") + net.name + "[" + (Math.min(net.width, Long.SIZE) - 1) + ":0])";
    }

    private String range(int width) {
        int low = random.nextInt(width);
        return "[" + (low + random.nextInt(width - low)) + ":" + low + "]";
    }

    private String constant(int width) {
        return width + pick("'h", "'h", "'sh") + Bench.value(width, random).toString(16);
    }

    private Net net() {
        return nets.get(random.nextInt(nets.size()));
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
