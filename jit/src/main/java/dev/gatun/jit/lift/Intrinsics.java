package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Type;
import dev.gatun.jit.math.Exponentials;
import dev.gatun.jit.math.FloatExponentials;
import dev.gatun.jit.math.FloatLogarithms;
import dev.gatun.jit.math.FloatTrigonometry;
import dev.gatun.jit.math.InverseTrigonometry;
import dev.gatun.jit.math.Logarithms;
import dev.gatun.jit.math.Powers;
import dev.gatun.jit.math.Remainders;
import dev.gatun.jit.math.Trigonometry;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The methods whose bytecode is not lifted: what each becomes, or which class has the Java that stands in for it. */
public final class Intrinsics {
    static final String MATH_PACKAGE = Remainders.class.getPackageName();

    private static final Intrinsics STANDARD = new Intrinsics(Map.of(), Map.of(), Void.class, Set.of());
    private static final Map<String, Intrinsic> OPERATIONS = new HashMap<>();
    private static final Map<String, Class<?>> STAND_INS = new HashMap<>();

    static {
        for (Class<?> math : List.of(Math.class, StrictMath.class)) {
            operation(math, "abs", Op.ABS, "(I)I", "(J)J", "(F)F", "(D)D");
            operation(math, "min", Op.MIN, "(II)I", "(JJ)J", "(FF)F", "(DD)D");
            operation(math, "max", Op.MAX, "(II)I", "(JJ)J", "(FF)F", "(DD)D");
            operation(math, "fma", Op.FMA, "(FFF)F", "(DDD)D");
            operation(math, "sqrt", Op.SQRT, "(D)D");
            operation(math, "floor", Op.FLOOR, "(D)D");
            operation(math, "ceil", Op.CEIL, "(D)D");
            operation(math, "rint", Op.RINT, "(D)D");
            operation(math, "multiplyHigh", Op.MUL_HIGH, "(JJ)J");
            standIn(math, Remainders.class, "(DD)D", "IEEEremainder");
            standIn(math, StandIns.class, "(DI)D", "scalb");
        }
        for (Class<?> integer : List.of(Integer.class, Long.class)) {
            String t = integer == Long.class ? "J" : "I";
            operation(integer, "rotateLeft", Op.ROTATE_LEFT, "(" + t + "I)" + t);
            add(
                    integer,
                    "rotateRight",
                    "(" + t + "I)" + t,
                    (b, x) -> b.op(Op.ROTATE_LEFT, x[0], b.op(Op.SUB, b.i32(0), x[1])));
            add(integer, "bitCount", "(" + t + ")I", (b, x) -> b.convert(Type.I32, b.op(Op.BIT_COUNT, x)));
            add(
                    integer,
                    "numberOfLeadingZeros",
                    "(" + t + ")I",
                    (b, x) -> b.convert(Type.I32, b.op(Op.LEADING_ZEROS, x)));
            add(integer, "numberOfTrailingZeros", "(" + t + ")I", (b, x) -> b.convert(Type.I32, b.trailingZeros(x[0])));
        }
        add(Float.class, "floatToFloat16", "(F)S", (b, x) -> b.pure(Op.TO_HALF, Type.I32, x));
        add(Float.class, "float16ToFloat", "(S)F", (b, x) -> b.pure(Op.FROM_HALF, Type.F32, x));
        bitcast(Float.class, "floatToRawIntBits", "(F)I", Type.I32);
        bitcast(Float.class, "intBitsToFloat", "(I)F", Type.F32);
        bitcast(Double.class, "doubleToRawLongBits", "(D)J", Type.I64);
        bitcast(Double.class, "longBitsToDouble", "(J)D", Type.F64);

        standIn(Math.class, Exponentials.class, "(D)D", "exp", "expm1", "sinh", "cosh", "tanh");
        standIn(Math.class, Logarithms.class, "(D)D", "log", "log10", "log1p");
        standIn(Math.class, Powers.class, "(D)D", "cbrt");
        standIn(Math.class, Powers.class, "(DD)D", "pow", "hypot");
        standIn(Math.class, Trigonometry.class, "(D)D", "sin", "cos", "tan");
        standIn(Math.class, InverseTrigonometry.class, "(D)D", "asin", "acos", "atan");
        standIn(Math.class, InverseTrigonometry.class, "(DD)D", "atan2");
        standIn(Objects.class, StandIns.class, "(Ljava/lang/Object;Ljava/lang/Object;)Z", "equals");
        for (String t : List.of("I", "J")) {
            standIn(Objects.class, StandIns.class, "(" + t + t + ")" + t, "checkIndex");
            standIn(Objects.class, StandIns.class, "(" + t + t + t + ")" + t, "checkFromToIndex", "checkFromIndexSize");
        }
    }

    private final Map<Class<?>, Element> deviceArrays;

    /** The classes of the public API, each with its primitives by name. */
    private final Map<Class<?>, Map<String, Primitive>> api;

    private final Class<?> constant;

    private final Set<Class<?>> forHost;

    private Intrinsics(
            Map<Class<?>, Element> deviceArrays,
            Map<Class<?>, Map<String, Primitive>> api,
            Class<?> constant,
            Set<Class<?>> forHost) {
        this.forHost = forHost;
        this.constant = constant;
        this.deviceArrays = deviceArrays;
        this.api = api;
    }

    /** The table for the JDK's own methods. */
    public static Intrinsics standard() {
        return STANDARD;
    }

    /** This table, with {@code type} as an array on the device that has {@code length} and the given primitives. */
    public Intrinsics withDeviceArray(Class<?> type, Element element, Map<String, Primitive> primitives) {
        Map<Class<?>, Element> more = new HashMap<>(deviceArrays);
        more.put(type, element);
        return new Intrinsics(more, api, constant, forHost).withApi(type, primitives);
    }

    /** This table, with {@code type} as the class whose captured objects hold compile-time constants in their fields. */
    public Intrinsics withConstant(Class<?> type) {
        return new Intrinsics(deviceArrays, api, type, forHost);
    }

    /** This table, with the classes of the public API whose methods are for the host. */
    public Intrinsics withHostTypes(Class<?>... types) {
        return new Intrinsics(deviceArrays, api, constant, Set.of(types));
    }

    boolean isForHost(Class<?> type) {
        return forHost.contains(type);
    }

    boolean isConstant(Class<?> type) {
        return type == constant;
    }

    /** This table, with classes of the public API that have no primitives. */
    public Intrinsics withApi(Class<?>... types) {
        Intrinsics table = this;
        for (Class<?> type : types) table = table.withApi(type, Map.of());
        return table;
    }

    /**
     * This table, with {@code type} as a class of the public API, whose methods of the given names are primitives. Its
     * code counts as part of the line that calls it.
     */
    public Intrinsics withApi(Class<?> type, Map<String, Primitive> primitives) {
        Map<Class<?>, Map<String, Primitive>> more = new HashMap<>(api);
        more.put(type, primitives);
        return new Intrinsics(deviceArrays, more, constant, forHost);
    }

    /** Whether a class is one of Gatun's own that kernels are known to reach, and so the same throughout one build. */
    boolean isOwn(Class<?> type) {
        return isApi(type) || isConstant(type) || type.getPackageName().equals(MATH_PACKAGE) || type == StandIns.class;
    }

    boolean isApi(Class<?> type) {
        return api.containsKey(type.getNestHost());
    }

    @Nullable
    Primitive primitive(Callee callee) {
        return api.getOrDefault(callee.owner(), Map.of()).get(callee.name());
    }

    /** What a device array of this class holds, or null if the class is not one. */
    @Nullable
    Element deviceElement(Class<?> type) {
        return deviceArrays.get(type);
    }

    @Nullable
    Intrinsic find(Class<?> owner, String name, String descriptor) {
        return OPERATIONS.get(key(owner, name, descriptor));
    }

    /** The class whose static method is lifted for a call: a stand-in, or else the owner itself. */
    Class<?> implementer(Class<?> owner, String name, String descriptor) {
        return STAND_INS.getOrDefault(key(owner, name, descriptor), owner);
    }

    /** The class that has a method of {@link Math} on floats, if one does. */
    static @Nullable Class<?> singlePrecision(String name, String descriptor) {
        for (Class<?> type : List.of(FloatExponentials.class, FloatLogarithms.class, FloatTrigonometry.class)) {
            Callee callee = Callee.resolve(type, name, descriptor);
            if (callee != null && callee.is(Modifier.PUBLIC) && callee.is(Modifier.STATIC)) return type;
        }
        return null;
    }

    private static String key(Class<?> owner, String name, String descriptor) {
        return owner.getName() + "." + name + descriptor;
    }

    private static void add(Class<?> owner, String name, String descriptor, Intrinsic intrinsic) {
        OPERATIONS.put(key(owner, name, descriptor), intrinsic);
    }

    private static void operation(Class<?> owner, String name, Op op, String... descriptors) {
        for (String descriptor : descriptors) add(owner, name, descriptor, (b, operands) -> b.op(op, operands));
    }

    private static void bitcast(Class<?> owner, String name, String descriptor, Type type) {
        add(owner, name, descriptor, (b, operands) -> b.bitcast(type, operands[0]));
    }

    private static void standIn(Class<?> owner, Class<?> implementer, String descriptor, String... names) {
        for (String name : names) STAND_INS.put(key(owner, name, descriptor), implementer);
    }
}
