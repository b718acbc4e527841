package dev.gatun.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RtlIT {
    @TempDir
    Path folder;

    @BeforeEach
    void writeFiles() throws IOException {
        assumeTrue(
                Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                        .anyMatch(each -> Files.isExecutable(Path.of(each, "yosys"))),
                "needs yosys, which scripts/with-rtl-tools provides");
        Files.writeString(folder.resolve("sum.v"), """
                module sum #(parameter START = 0) (input clk, input [7:0] x, output reg [69:0] total = START, output \\=odd,1 );
                  assign \\=odd,1 = total[0];
                  always @(posedge clk) begin
                    total <= total + x;
                    if (x == 2) $display("two");
                    assert (total != 1000);
                  end
                endmodule
                """);
        Files.writeString(folder.resolve("in.csv"), "\ufeffx\r\n0x2\r\n\r\n 5\r\n");
    }

    private Outcome gatun(String arguments) {
        return Outcome.ofGatun(folder, "cpu", ("rtl " + arguments).split(" ", -1));
    }

    private Outcome withoutYosys(String arguments) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        ProcessBuilder process = new ProcessBuilder(java, "-jar", System.getProperty("gatun.test.cliJar"), "rtl");
        process.command().addAll(List.of(arguments.split(" ", -1)));
        return Outcome.of(process, folder, Map.of("PATH", folder.toString(), "GATUN_YOSYS", ""));
    }

    @Test
    void aRunPrintsARowForEachCycleAndOneAfterTheRest() throws IOException {
        Outcome outcome = gatun(
                "run sum.v --top sum -G START=0x10 --clock clk --stimulus in.csv --cycles 3 --vcd out.vcd --lanes 2");
        assertEquals(List.of("total,\"'=odd,1\"", "0x12,0x0", "0x17,0x1", "0x26,0x0"), outcome.lines());
        assertEquals("two\n", outcome.err());
        assertTrue(Files.readString(folder.resolve("out.vcd")).contains("#50"));
    }

    @Test
    void anImageRunsWithoutYosysAndSourcesSayHowToGetIt() throws IOException {
        assertEquals(List.of(), gatun("compile sum.v").lines());
        assertEquals(
                "0x7,0x1",
                withoutYosys("run sum.image --clock clk --stimulus in.csv")
                        .lines()
                        .getLast());
        withoutYosys("run sum.v").assertBadInput("sudo apt install yosys");
        byte[] image = Files.readAllBytes(folder.resolve("sum.image"));
        Files.write(folder.resolve("sum.image"), Arrays.copyOf(image, image.length - 1));
        gatun("run sum.image").assertBadInput("sum.image is refused: it is cut short or damaged");
    }

    @Test
    void aFailedAssertionKeepsTheRowsBeforeIt() {
        Outcome outcome = gatun("run sum.v --top sum -G START=3 --clock clk --stimulus in.csv --cycles 1000");
        assertEquals(1, outcome.status(), outcome::toString);
        assertEquals(3, outcome.out().lines().count());
        assertTrue(outcome.err().contains("sum.v:6"), outcome.err());
    }

    @Test
    void badInputIsNamedAndNoInputIsOverwritten() throws IOException {
        gatun("run absent.v").assertBadInput("absent.v: there is no such file");
        gatun("run sum.v --clock tick").assertBadInput("--clock tick");
        gatun("run sum.v --lanes 0").assertBadInput("1 to 256 lanes");
        gatun("compile sum.v -o sum.v").assertBadInput("sum.v is an input");
        Files.writeString(folder.resolve("in.csv"), "x\n1\n256\n");
        gatun("run sum.v --clock clk --stimulus in.csv").assertBadInput("in.csv:3: \"256\" is too wide for x");
    }

    @Test
    void aBatchPrintsEachTablesLastRowUnderItsFilesName() throws IOException {
        Path tables = Files.createDirectory(folder.resolve("tables"));
        Files.copy(folder.resolve("in.csv"), tables.resolve("b.CSV"));
        Files.writeString(tables.resolve("=a,1.csv"), "x\n1\n1\n1\n4");
        Files.writeString(tables.resolve("._b.csv"), "\0");
        Outcome outcome = gatun("batch sum.v --top sum --clock clk --stimuli tables --cycles 2 --device cpu");
        assertEquals(List.of("instance,total,\"'=odd,1\"", "\"'=a,1.csv\",0xf,0x1", "b.CSV,0x11,0x1"), outcome.lines());

        Files.writeString(tables.resolve("c.csv"), "x\n250");
        outcome = gatun("batch sum.v --clock clk --stimuli tables --cycles 9 --stop total=0x11 --outputs total");
        assertEquals(1, outcome.status(), outcome::toString);
        assertEquals(
                List.of("\"'=a,1.csv\",completed,13,0x2b", "b.CSV,stopped,4,0x11", "c.csv,failed,5,0x4e2"),
                outcome.out().lines().skip(1).toList());
        assertTrue(outcome.err().contains("Instance c.csv, cycle 5: sum.v:6"), outcome.err());

        outcome = gatun("batch sum.v --clock clk --stimuli tables --replay b.CSV --vcd b.vcd");
        assertEquals("b.CSV,0x7,0x1", outcome.lines().getLast());
        assertEquals("two\n", outcome.err());
        assertTrue(Files.readString(folder.resolve("b.vcd")).contains("#20"));

        Files.writeString(tables.resolve("c.csv"), "x,clk\n1,1");
        gatun("batch sum.v --clock clk --stimuli tables").assertBadInput("c.csv:1: clk is a clock");
        gatun("batch sum.v --clock clk --stimuli absent").assertBadInput("absent: there is no such file or folder");
        gatun("batch sum.v --seeds 5 --random x --cycles 3").assertBadInput("need a clock");
    }

    @Test
    void theExampleFindsAndReplaysABugThatFewSeedsReach() {
        Path examples = Outcome.ROOT.resolve("examples");
        List<String> lines = Outcome.ofGatun(folder, "cpu", "run", examples + "/BugHunt.java", examples + "/rtl/fifo.v")
                .lines();
        assertTrue(lines.getFirst().matches("cpu: 4999\\d\\d completed, 0 stopped, 1?\\d failed.*"), lines::toString);
        String found = lines.get(1).replaceFirst("^seed \\d+, ", "");
        assertTrue(
                found.endsWith("the assertion in_order fails") && lines.get(2).contains(found), lines::toString);
        assertTrue(Files.exists(folder.resolve("fifo.vcd")));
    }

    @Test
    void fourStatesReachTheCsvBothWays() throws IOException {
        Files.writeString(
                folder.resolve("late.v"),
                "module late(input clk, input [3:0] x, output reg [3:0] a, b); always @(posedge clk) {a, b} <= {x, a}; endmodule");
        Files.writeString(folder.resolve("in.csv"), "x\n0b1z0x\nZ\n3");
        assertEquals(
                List.of("a,b", "0b1z0x,x", "z,0b1z0x", "0x3,z"),
                gatun("run late.v --clock clk --stimulus in.csv --four-state").lines());
    }
}
