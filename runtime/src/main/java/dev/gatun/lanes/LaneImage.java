package dev.gatun.lanes;

import dev.gatun.DeviceException;
import dev.gatun.runtime.cpu.CpuProvider;
import dev.gatun.runtime.schedule.Contents;
import dev.gatun.runtime.schedule.ImageFormat;
import dev.gatun.x86.TaskCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadFactory;

/**
 * A compiled {@link LaneProgram}: machine code, schedules and symbols, with offsets and no pointers. It is immutable. Loading and
 * running one uses no compiler.
 *
 * <p>An image is a program. Its checks find damage, not malice, so load only those that you would run.
 */
public final class LaneImage {
    final Contents contents;

    LaneImage(Contents contents) {
        this.contents = contents;
    }

    /**
     * {@return the image in a file}
     *
     * @param file what {@link #save} wrote
     * @throws InvalidImageException if it is no sound image
     * @throws IOException if it cannot be read
     */
    public static LaneImage load(Path file) throws IOException {
        if (Files.size(file) > Integer.MAX_VALUE - 8) {
            throw new InvalidImageException(file + " is refused: no lane image is so large");
        }
        return read(file.toString(), Files.readAllBytes(file));
    }

    /**
     * {@return the image in some bytes}
     *
     * @param bytes what {@link #toBytes} gave
     * @throws InvalidImageException if they are no sound image
     */
    public static LaneImage of(byte[] bytes) throws InvalidImageException {
        return read("The image", bytes.clone());
    }

    private static LaneImage read(String origin, byte[] bytes) throws InvalidImageException {
        try {
            return new LaneImage(ImageFormat.read(bytes));
        } catch (IllegalArgumentException e) {
            throw (InvalidImageException)
                    new InvalidImageException(origin + " is refused: " + e.getMessage()).initCause(e);
        }
    }

    /** {@return the image in its stored format, which later releases read too} */
    public byte[] toBytes() {
        return ImageFormat.write(contents);
    }

    /**
     * Writes {@link #toBytes} to a file.
     *
     * @param file created or replaced
     * @throws IOException if it cannot be written
     */
    public void save(Path file) throws IOException {
        Files.write(file, toBytes());
    }

    /** {@return the size of the state} */
    public int stateBytes() {
        return contents.stateBytes();
    }

    /** {@return the number of lanes} */
    public int lanes() {
        return contents.lanes();
    }

    /** {@return the symbols, in the order in which they were added} */
    public List<Symbol> symbols() {
        return List.copyOf(contents.symbols());
    }

    /**
     * {@return a kernel's tasks and their waits}
     *
     * @param kernel its name
     * @throws IllegalArgumentException if there is none
     */
    public Schedule schedule(String kernel) {
        for (Contents.Kernel each : contents.kernels()) {
            if (each.name().equals(kernel)) {
                return contents.schedule(each);
            }
        }
        throw new IllegalArgumentException("The image has no kernel " + kernel);
    }

    /** {@return why this machine cannot run the code, if it cannot} */
    public Optional<String> problem() {
        return contents.processor().equals(TaskCode.ISA.name())
                ? new CpuProvider(TaskCode.ISA).problem()
                : Optional.of("it is for another kind of processor: " + contents.processor());
    }

    /**
     * {@return a new machine with a zeroed state, whose lanes are virtual threads, one for each processor at most}
     *
     * @throws DeviceException if there is a {@link #problem}, or too little memory
     */
    public LaneMachine map() {
        return map(Runtime.getRuntime().availableProcessors(), LaneImage::virtualThread);
    }

    /**
     * {@return a new machine with a zeroed state}
     *
     * @param threads the most threads that share the lanes, the caller among them
     * @param factory makes the others
     * @throws DeviceException if there is a {@link #problem}, or too little memory
     */
    public LaneMachine map(int threads, ThreadFactory factory) {
        if (threads < 1) {
            throw new IllegalArgumentException("A machine cannot have " + threads + " threads");
        }
        Optional<String> problem = problem();
        if (problem.isPresent()) {
            throw new DeviceException("The image cannot run here: " + problem.get());
        }
        return new LaneMachine(contents, Math.min(threads, lanes()), Objects.requireNonNull(factory));
    }

    private static Thread virtualThread(Runnable work) {
        return Thread.ofVirtual()
                .name("gatun-lane")
                .inheritInheritableThreadLocals(false)
                .unstarted(work);
    }
}
