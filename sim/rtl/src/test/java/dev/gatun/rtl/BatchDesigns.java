package dev.gatun.rtl;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The designs of {@link BatchTest}. A machine without Yosys finds their images in the folder that {@code GATUN_RTL_IMAGES} names. */
public final class BatchDesigns {
    static final int RANDOM = Integer.getInteger("gatun.test.designs", Tools.FULL ? 200 : 6);
    private static final int PACKED = 40;

    private static final Map<String, String> SMALL = Map.of("counter", """
            module top(input clk, input rst, input [7:0] step, input [69:0] wide, output reg [15:0] total = 3, output [69:0] mixed, output [99:0] word);
              reg [99:0] words [2:5];
              reg [69:0] kept;
              assign mixed = kept ^ wide, word = words[2 + total[1:0]];
              always @(posedge clk) begin
                total <= rst ? 0 : total + step;
                kept <= kept * 3 + wide;
                if (step == 7) words[2 + wide[1:0]] <= {2{kept}};
                never_200: assert (total != 200);
                assert (total[5:0] != 50);
              end
            endmodule
            """, "loop", """
            module top(input go, input [3:0] x, output ring, output [3:0] y);
              assign ring = !(ring && go && x == 5), y = x + 1;
              always @* assert (x != 9);
            endmodule
            """);

    private BatchDesigns() {}

    /** Saves images in a folder, if the tools are there. */
    public static void main(String[] arguments) throws IOException {
        if (System.getenv("GATUN_RTL_DESIGNS") == null) {
            System.out.println("The designs of BatchTest are not packed: this is not under scripts/with-rtl-tools");
            return;
        }
        List<String> names = new ArrayList<>(List.of("attosoc", "sha256", "Pinsec"));
        names.addAll(SMALL.keySet());
        for (int seed = 0; seed < PACKED; seed++) names.add(Integer.toString(seed));
        Path folder = Files.createDirectories(Path.of(arguments[0]));
        for (String name : names) named(name).save(folder.resolve(name + ".image"));
    }

    /** A number names a random design. */
    static Design named(String name) throws IOException {
        Path image = Path.of(System.getenv().getOrDefault("GATUN_RTL_IMAGES", ""), name + ".image");
        if (Files.exists(image)) return Design.from(image).noCache().load();
        if (!SMALL.containsKey(name) && !Character.isDigit(name.charAt(0)))
            return Tools.source(files(name)).top(name).load();
        Path folder = Files.createTempDirectory("gatun");
        try {
            return Tools.source(
                            folder, SMALL.containsKey(name) ? SMALL.get(name) : RandomVerilog.of(Long.parseLong(name)))
                    .load();
        } finally {
            Files.delete(folder.resolve("top.v"));
            Files.delete(folder);
        }
    }

    private static List<Path> files(String top) {
        return switch (top) {
            case "sha256" -> List.of(Tools.ROOT.resolve("examples/rtl/sha256.v"));
            case "attosoc" ->
                List.of(
                        Tools.realDesigns().resolve("attosoc/attosoc.v"),
                        Tools.realDesigns().resolve("attosoc/picorv32.v"));
            default -> List.of(Tools.realDesigns().resolve(top + ".v"));
        };
    }
}
