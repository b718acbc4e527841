package dev.gatun.runtime.image;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A module of SPIR-V for the kernel execution model, and what its kernels take. It checks the module's frame, so that a wrong or
 * cut file never comes to a driver, but it is no validator.
 */
public final class SpirvImage {
    /** A pointer to local memory is given as an int: the number of bytes. */
    public record Kernel(List<Parameter> parameters) {
        public boolean isShared(int parameter) {
            return parameters.get(parameter).equals(SpirvTypes.LOCAL_BYTES);
        }
    }

    private static final int MAGIC = 0x07230203;
    private static final int HEADER_WORDS = 5;

    // Opcodes.
    private static final int MEMORY_MODEL = 14;
    private static final int ENTRY_POINT = 15;
    private static final int CAPABILITY = 17;
    private static final int FUNCTION = 54;
    private static final int FUNCTION_END = 56;

    // Operands.
    private static final int PHYSICAL_64 = 2;
    private static final int KERNEL_MODEL = 6;
    private static final int FLOAT_64 = 10;
    private static final int INT_64_ATOMICS = 12;

    private final String origin;
    private final int[] words;
    private final SpirvTypes types = new SpirvTypes();
    private final Set<Integer> capabilities = new HashSet<>();

    /** The names of the entry points whose functions have not been seen yet, by function. */
    private final Map<Integer, List<String>> entries = new HashMap<>();

    private final Map<String, Kernel> kernels = new TreeMap<>();
    private int addressing = -1;
    private boolean inFunction;

    private SpirvImage(String origin, int[] words) {
        this.origin = origin;
        this.words = words;
    }

    /** Throws {@link IllegalArgumentException} with the reason if the bytes are no such module. */
    public static SpirvImage of(String origin, byte[] bytes) {
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        int magic = bytes.length < Integer.BYTES ? 0 : buffer.getInt(0);
        if (magic != MAGIC && magic != Integer.reverseBytes(MAGIC)) {
            throw new IllegalArgumentException(
                    origin + (bytes.length == 0 ? " is empty" : " is not binary SPIR-V")
                            + ". Assemble text with spirv-as, and compile OpenCL C with ocloc -spv_only or clang --target=spirv64.");
        }
        int[] words = new int[bytes.length / Integer.BYTES];
        buffer.order(magic == MAGIC ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN)
                .asIntBuffer()
                .get(words);
        SpirvImage image = new SpirvImage(origin, words);
        image.read();
        if (image.inFunction || !image.entries.isEmpty() || image.addressing < 0 || bytes.length % Integer.BYTES != 0) {
            throw new IllegalArgumentException(
                    origin + " is cut short or damaged at its end, after " + bytes.length + " bytes");
        }
        if (image.kernels.isEmpty()) {
            throw new IllegalArgumentException(
                    origin
                            + " has no kernel. Level Zero takes SPIR-V from OpenCL C or SYCL, and no shader for Vulkan or OpenGL.");
        }
        if (image.addressing != PHYSICAL_64) {
            throw new IllegalArgumentException(origin + " does not have 64-bit addresses. Compile it for spirv64.");
        }
        return image;
    }

    public String origin() {
        return origin;
    }

    /** The module in the host's byte order. */
    public byte[] bytes() {
        ByteBuffer bytes = ByteBuffer.allocate(words.length * Integer.BYTES).order(ByteOrder.nativeOrder());
        bytes.asIntBuffer().put(words);
        return bytes.array();
    }

    /** By name, sorted. */
    public Map<String, Kernel> kernels() {
        return kernels;
    }

    public boolean needsDoubles() {
        return capabilities.contains(FLOAT_64);
    }

    public boolean needsLongAtomics() {
        return capabilities.contains(INT_64_ATOMICS);
    }

    private void read() {
        for (int at = HEADER_WORDS; at < words.length; at += words[at] >>> 16) {
            int count = words[at] >>> 16;
            if (count == 0 || count > words.length - at) {
                throw damaged(at, null);
            }
            try {
                take(words[at] & 0xffff, Arrays.copyOfRange(words, at + 1, at + count));
            } catch (IndexOutOfBoundsException e) {
                throw damaged(at, e);
            }
        }
    }

    private IllegalArgumentException damaged(int word, @Nullable Exception cause) {
        return new IllegalArgumentException(
                origin + " is cut short or damaged at byte " + (long) word * Integer.BYTES, cause);
    }

    private void take(int opcode, int[] operands) {
        switch (opcode) {
            case CAPABILITY -> capabilities.add(operands[0]);
            case MEMORY_MODEL -> addressing = operands[0];
            case ENTRY_POINT -> {
                if (operands[0] == KERNEL_MODEL) {
                    entries.computeIfAbsent(operands[1], _ -> new ArrayList<>()).add(text(operands, 2));
                }
            }
            case FUNCTION -> {
                inFunction = true;
                for (String name : Objects.requireNonNullElse(entries.remove(operands[1]), List.<String>of())) {
                    kernels.put(name, new Kernel(types.parametersOf(operands[3])));
                }
            }
            case FUNCTION_END -> inFunction = false;
            default -> types.take(opcode, operands);
        }
    }

    private static String text(int[] operands, int first) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (int k = 0; ; k++) {
            int next = (operands[first + k / Integer.BYTES] >>> (8 * (k % Integer.BYTES))) & 0xff;
            if (next == 0) {
                return bytes.toString(StandardCharsets.UTF_8);
            }
            bytes.write(next);
        }
    }
}
