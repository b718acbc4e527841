package dev.gatun.runtime.schedule;

import dev.gatun.lanes.Schedule;
import dev.gatun.lanes.Symbol;
import dev.gatun.runtime.schedule.Contents.Action;
import dev.gatun.runtime.schedule.Contents.Kernel;
import dev.gatun.runtime.schedule.Contents.Routine;
import dev.gatun.runtime.schedule.Contents.Run;
import dev.gatun.runtime.schedule.Contents.Step;
import dev.gatun.runtime.schedule.Contents.Task;
import dev.gatun.runtime.schedule.Contents.WhenSet;
import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32C;

/** A lane image's bytes, as docs/formats.md lays them out. Reading checks everything but the machine code itself. */
public final class ImageFormat {
    /** GTNL in ASCII. */
    private static final int MAGIC = 0x47544e4c;

    private static final int VERSION = 1;
    private static final int RUN = 0;
    private static final int IF = 1;
    private static final int WHILE = 2;

    /** The first instructions of every entry, which save registers. */
    private static final int ENTRY_START = 0x53554154;

    private ImageFormat() {}

    public static byte[] write(Contents image) {
        Writer out = new Writer();
        out.number(MAGIC)
                .number(VERSION)
                .text(image.processor())
                .number(image.stateBytes())
                .number(image.arenas().size());
        for (int arena : image.arenas()) {
            out.number(arena);
        }
        out.bytes(image.code()).number(image.symbols().size());
        for (Symbol symbol : image.symbols()) {
            out.text(symbol.name()).number(symbol.offset()).number(symbol.bytes());
        }
        out.number(image.tasks().size());
        for (Task task : image.tasks()) {
            out.text(task.name()).number(task.lane()).number(task.entry());
        }
        out.number(image.kernels().size());
        for (Kernel kernel : image.kernels()) {
            out.text(kernel.name()).number(kernel.entry()).number(kernel.steps().size());
            for (Step step : kernel.steps()) {
                out.number(step.task()).number(step.waits().size());
                for (Schedule.Wait wait : step.waits()) {
                    out.number(wait.lane()).number(wait.count());
                }
            }
        }
        out.number(image.routines().size());
        for (Routine routine : image.routines()) {
            out.text(routine.name()).number(routine.entry()).actions(routine.actions());
        }
        return out.number(checksum(out.bytes.toByteArray(), out.bytes.size()))
                .bytes
                .toByteArray();
    }

    /** Throws {@link IllegalArgumentException} with what is wrong. */
    public static Contents read(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        int end = bytes.length - Integer.BYTES;
        require(end >= 2 * Integer.BYTES && in.getInt() == MAGIC, "it is not a lane image");
        require(in.getInt(end) == checksum(bytes, end), "it is cut short or damaged: its checksum is wrong");
        int version = in.limit(end).getInt();
        require(version == VERSION, "it has the format version " + version + ", of a later release");
        try {
            Contents contents = new Reader(in).contents();
            require(!in.hasRemaining(), "it goes on after its tables");
            return contents;
        } catch (BufferUnderflowException e) {
            throw new IllegalArgumentException("it ends inside a table", e);
        }
    }

    private static int checksum(byte[] bytes, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }

    private static void require(boolean holds, String problem) {
        if (!holds) {
            throw new IllegalArgumentException(problem);
        }
    }

    private static final class Writer {
        final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

        Writer number(int value) {
            bytes.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(value).array());
            return this;
        }

        Writer bytes(byte[] content) {
            number(content.length).bytes.writeBytes(content);
            return this;
        }

        Writer text(String text) {
            return bytes(text.getBytes(StandardCharsets.UTF_8));
        }

        void actions(List<Action> actions) {
            number(actions.size());
            for (Action action : actions) {
                switch (action) {
                    case Run run -> number(RUN).number(run.kernel());
                    case WhenSet when ->
                        number(when.repeats() ? WHILE : IF)
                                .number(when.offset())
                                .actions(when.actions());
                }
            }
        }
    }

    private static final class Reader {
        private final ByteBuffer in;
        private final List<Kernel> kernels = new ArrayList<>();
        private final Set<String> names = new HashSet<>();
        private ByteBuffer code = ByteBuffer.allocate(0);
        private int stateBytes;

        Reader(ByteBuffer in) {
            this.in = in;
        }

        Contents contents() {
            String processor = text();
            stateBytes = below(Contents.MAX_STATE_BYTES + 1, "the state's size");
            List<Integer> arenas = arenas();
            code = ByteBuffer.wrap(bytes());
            List<Symbol> symbols = new ArrayList<>();
            for (int k = length(); k > 0; k--) {
                String name = text();
                int offset = below(stateBytes + 1, "a symbol's offset");
                symbols.add(new Symbol(name, offset, below(stateBytes - offset + 1, "a symbol's size")));
            }
            List<Task> tasks = new ArrayList<>();
            for (int k = length(); k > 0; k--) {
                tasks.add(new Task(text(), below(arenas.size() - 1, "a task's lane"), entry()));
            }
            for (int k = length(); k > 0; k--) {
                kernels.add(new Kernel(name(), entry(), steps(tasks.size())));
            }
            List<Routine> routines = new ArrayList<>();
            for (int k = length(); k > 0; k--) {
                routines.add(new Routine(name(), entry(), actions(0)));
            }
            require(kernels.size() <= Contents.MAX_TASKS, "it has too many kernels");
            Contents contents =
                    new Contents(processor, stateBytes, arenas, symbols, tasks, kernels, routines, code.array());
            for (Kernel kernel : kernels) {
                try {
                    contents.schedule(kernel);
                } catch (IllegalArgumentException e) {
                    throw new IllegalArgumentException(
                            "the kernel " + kernel.name() + " has a bad schedule: " + e.getMessage(), e);
                }
            }
            return contents;
        }

        private List<Integer> arenas() {
            List<Integer> arenas = new ArrayList<>();
            for (int k = length(); k > 0; k--) {
                int start = in.getInt();
                boolean follows = arenas.isEmpty() ? start >= stateBytes : start > arenas.getLast();
                require(follows && start % Contents.ARENA_ALIGNMENT == 0, "its arenas overlap or are not aligned");
                arenas.add(start);
            }
            require(
                    arenas.size() > 1 && arenas.size() <= Contents.MAX_LANES + 1,
                    "it has " + (arenas.size() - 1) + " lanes");
            return arenas;
        }

        private List<Step> steps(int taskCount) {
            List<Step> steps = new ArrayList<>();
            for (int k = below(Contents.MAX_TASKS + 1, "a kernel's length"); k > 0; k--) {
                int task = below(taskCount, "a step's task");
                List<Schedule.Wait> waits = new ArrayList<>();
                for (int left = length(); left > 0; left--) {
                    waits.add(new Schedule.Wait(in.getInt(), in.getInt()));
                }
                steps.add(new Step(task, waits));
            }
            return steps;
        }

        private List<Action> actions(int depth) {
            require(depth <= Contents.MAX_NESTING, "a routine nests too deeply");
            List<Action> actions = new ArrayList<>();
            for (int k = length(); k > 0; k--) {
                int kind = below(WHILE + 1, "an action's kind");
                actions.add(
                        kind == RUN
                                ? new Run(below(kernels.size(), "a routine's kernel"))
                                : new WhenSet(
                                        below(stateBytes, "a routine's flag"), kind == WHILE, actions(depth + 1)));
            }
            return actions;
        }

        private int entry() {
            int offset = below(code.limit() - Integer.BYTES, "an offset into the code");
            require(offset % 16 == 0 && code.getInt(offset) == ENTRY_START, "an offset into the code is no entry");
            return offset;
        }

        private String name() {
            String name = text();
            require(names.add(name), "two of its kernels and routines have one name");
            return name;
        }

        private int below(int limit, String what) {
            int value = in.getInt();
            if (value < 0 || value >= limit) {
                throw new IllegalArgumentException(what + " is out of range: " + value);
            }
            return value;
        }

        private int length() {
            return below(in.remaining() - Integer.BYTES + 1, "a table's length");
        }

        private byte[] bytes() {
            byte[] bytes = new byte[length()];
            in.get(bytes);
            return bytes;
        }

        private String text() {
            return new String(bytes(), StandardCharsets.UTF_8);
        }
    }
}
