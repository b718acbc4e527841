package dev.gatun.jit;

import dev.gatun.jit.ir.Printer;
import dev.gatun.jit.ir.Setting;
import dev.gatun.jit.lift.ArrayUse;
import dev.gatun.jit.lift.FaultSite;
import dev.gatun.jit.lift.Lifted;
import dev.gatun.jit.lift.Shape;
import dev.gatun.jit.lift.StoredShape;
import dev.gatun.jit.range.Formulas;
import dev.gatun.jit.range.RangeProgram;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A lambda, for one shape of captured values: the classes of the objects that it reads, and which of them are null. It
 * holds no captured object.
 *
 * <p>A launch needs only the kernel's <em>plan</em>: how to read its arguments, and which checks they prove. A kernel that
 * is restored from a stored plan is lifted only if it comes to need its IR, for a new variant or to explain a fault.
 */
public final class Kernel {
    private final String name;
    private final Setting setting;
    private final Language language;
    private final Shape shape;
    private final Set<Class<?>> classes;
    private final RangeProgram ranges;
    private final @Nullable Formulas sharedBytes;

    /** The hash of a restored kernel's source, and null for one that was lifted. */
    private final byte @Nullable [] storedHash;

    private final byte @Nullable [] storedPlan;

    private volatile @Nullable Source source;

    private Kernel(Source source, Language language) {
        Lifted lifted = source.lifted;
        this.source = source;
        this.language = language;
        name = lifted.function().name();
        setting = lifted.function().setting();
        shape = lifted.shape();
        classes = lifted.classes();
        ranges = RangeProgram.of(lifted.function());
        sharedBytes = source.sharedBytes;
        storedHash = null;
        storedPlan = null;
    }

    private Kernel(StoredShape.Restored restored, Setting setting, Language language, byte[] plan, DataInput in)
            throws IOException {
        storedPlan = plan;
        this.setting = setting;
        this.language = language;
        shape = restored.shape();
        classes = restored.classes();
        name = in.readUTF();
        ranges = RangeProgram.read(in);
        sharedBytes = in.readBoolean() ? new Formulas(in) : null;
        byte[] hash = new byte[in.readInt()];
        in.readFully(hash);
        storedHash = hash;
    }

    /**
     * Lifts the one abstract method of the language's interface, as {@code body} implements it.
     *
     * @throws Refusal if the code is outside the kernel language, or its bytecode cannot be had
     */
    public static Kernel lift(Object body, Setting setting, Language language) {
        return new Kernel(Source.lift(body, null, setting, language), language);
    }

    /** Text that is the same in any process for this body's class and this setting, or null if there is none. */
    public static @Nullable String identity(Object body, Setting setting, Language language) {
        String identity = StoredShape.identity(body, language.opener());
        return identity == null ? null : identity + " " + Printer.print(setting);
    }

    /**
     * The kernel of a {@link #plan} that had the same {@link #identity}, build and JDK. Returns null if the body has another
     * shape, or any code or constant that the kernel was lifted from has changed.
     */
    public static @Nullable Kernel restore(byte[] plan, Object body, Setting setting, Language language) {
        try {
            DataInput in = new DataInputStream(new ByteArrayInputStream(plan));
            StoredShape.Restored restored = StoredShape.read(body, language.opener(), in);
            return restored == null ? null : new Kernel(restored, setting, language, plan, in);
        } catch (IOException e) {
            throw new IllegalArgumentException("these bytes are no plan", e);
        }
    }

    /** The bytes for {@link #restore}. Returns null if the kernel relies on what another process cannot check. */
    public byte @Nullable [] plan() {
        if (storedPlan != null) return storedPlan;
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            if (!StoredShape.write(Objects.requireNonNull(source).lifted, language.intrinsics(), out)) return null;
            out.writeUTF(name);
            ranges.write(out);
            out.writeBoolean(sharedBytes != null);
            if (sharedBytes != null) sharedBytes.write(out);
            out.writeInt(hash().length);
            out.write(hash());
        } catch (IOException e) {
            // A name of more than 64 KiB.
            return null;
        }
        return bytes.toByteArray();
    }

    /** The hash of the optimised IR. Kernels with equal hashes have equal variants. Callers must not change it. */
    public byte[] hash() {
        return storedHash != null ? storedHash : Objects.requireNonNull(source).hash();
    }

    /** Whether {@link #specialise} and {@link #explain} would have to lift it first, and so need the objects. */
    public boolean needsLifting() {
        return source == null;
    }

    public String name() {
        return name;
    }

    public Setting setting() {
        return setting;
    }

    /** The arrays that the code uses. Two of them may be the same array in a launch. */
    public List<ArrayUse> arrays() {
        return shape.arrays();
    }

    /** The classes that this keeps from being unloaded. */
    public Set<Class<?>> classes() {
        return classes;
    }

    /** What the check with this immediate stands for, in a kernel that has made a variant. */
    public FaultSite site(int number) {
        return Objects.requireNonNull(source).lifted.faults().get(number);
    }

    public Arguments newArguments() {
        return new Arguments(shape, setting, ranges.newRun(), sharedBytes);
    }

    /**
     * What the JVM would have thrown for a {@link FaultRecord}, with the kernel's frames on top of the caller's.
     *
     * @param objects the launch's {@link Arguments#objects}
     */
    public Throwable explain(long[] faultRecord, @Nullable Object[] objects) {
        return source(objects).lifted.faults().get((int) faultRecord[0] - 1).explain(faultRecord, objects);
    }

    /**
     * The code without the given checks, which are numbered as in {@link Arguments#proven}.
     *
     * @param objects the {@link Arguments#objects} of any launch of this kernel
     */
    public Variant specialise(BitSet assumed, @Nullable Object[] objects) {
        return source(objects).specialise(assumed);
    }

    /** The variant that {@link Variant#write} has written for a kernel with the same hash. It has no IR. */
    public Variant restoreVariant(BitSet assumed, DataInput in) throws IOException {
        return new Variant(null, setting, (BitSet) assumed.clone(), shape.slotCount(), new Formulas(in));
    }

    private Source source(@Nullable Object[] objects) {
        Source known = source;
        if (known != null) return known;
        known = Source.lift(Objects.requireNonNull(objects[0]), objects, setting, language);
        if (!Arrays.equals(known.hash(), storedHash)) {
            throw new IllegalStateException("What " + name + " holds in a Constant has changed since its launch");
        }
        source = known;
        return known;
    }
}
