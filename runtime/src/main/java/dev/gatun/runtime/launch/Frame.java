package dev.gatun.runtime.launch;

import dev.gatun.jit.Arguments;
import dev.gatun.jit.ir.FaultRecord;
import dev.gatun.jit.ir.Setting;
import dev.gatun.jit.ir.Space;
import dev.gatun.jit.lift.ArrayUse;
import dev.gatun.jit.lift.Packing;
import dev.gatun.runtime.backend.Channel;
import dev.gatun.runtime.backend.CompiledBackend;
import dev.gatun.runtime.backend.InitialiserCheck;
import dev.gatun.runtime.backend.JavaBackend;
import dev.gatun.runtime.backend.Launch;
import dev.gatun.runtime.modes.Tallies;
import dev.gatun.runtime.threads.Log;
import dev.gatun.runtime.threads.Rethrow;
import java.lang.System.Logger.Level;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The working state of one launch of one {@link Shape}, which pools it so that a launch allocates nothing. An idle frame
 * refers to no device and to none of the user's objects.
 */
final class Frame {
    private final Shape shape;
    private final ArrayUse[] uses;
    private final Arguments arguments;
    private final Placement placement;
    private final Launch launch;
    private final Claims claims = new Claims();
    private final long[] faultRecord = new long[FaultRecord.WORDS];

    private @Nullable PackedClaims packedClaims;

    Frame(Shape shape) {
        this.shape = shape;
        uses = shape.kernel().arrays().toArray(new ArrayUse[0]);
        arguments = shape.kernel().newArguments();
        placement = new Placement(uses, arguments);
        launch = new Launch(uses.length);
    }

    /** Reads what the body has captured. Returns false if the body has another shape. */
    boolean read(Object body) {
        return arguments.read(body);
    }

    /** Checks and holds the device arrays, and notes the Java arrays that need a turn. */
    void claimArrays(Inventory device, ApiTypes types) {
        for (int k = 0; k < uses.length; k++) {
            if (uses[k].kind() == ArrayUse.Kind.PACKED) {
                continue;
            }
            Object array = arguments.array(k);
            if (uses[k].kind() == ArrayUse.Kind.SEGMENT) {
                MemorySegment segment = (MemorySegment) array;
                claims.check(segment, uses[k].name());
                claims.use(segment, uses[k].written());
                arguments.bind(k, 0, segment.byteSize());
            } else if (uses[k].device()) {
                Allocation allocation = Objects.requireNonNull(types.allocationOf(array));
                claims.hold(allocation, device, uses[k].name());
                MemorySegment wrapped = allocation.wrapped();
                if (wrapped != null) {
                    claimWrapped(k, wrapped);
                }
                arguments.bind(k, wrapped == null ? allocation.address() : 0, allocation.length());
            } else {
                if (uses[k].written()) {
                    claims.willWrite(array);
                }
                // Where the array goes depends on the analysis, which needs only its length.
                arguments.bind(k, 0, Array.getLength(array));
            }
        }
        Packing packing = arguments.packing();
        if (packing != null) {
            packedClaims = new PackedClaims(claims, device, types);
            packing.claim(packedClaims);
        }
    }

    private void claimWrapped(int k, MemorySegment segment) {
        claims.check(segment, uses[k].name());
        if (uses[k].written() && segment.isReadOnly()) {
            throw new IllegalArgumentException(
                    "A kernel cannot write " + uses[k].name() + ": it wraps a read-only segment");
        }
        claims.use(segment, uses[k].written());
        placement.standIn(k, segment);
    }

    /** Checks the arrays of a launch that will run later, and has its order hold them. */
    void claimDeviceArrays(Order order, Inventory device, ApiTypes types) {
        for (ArrayUse use : uses) {
            if (!use.device()) {
                throw notOnAStream(use.name());
            }
        }
        claimArrays(device, types);
        if (claims.usesHostMemory() || arguments.packing() != null) {
            throw notOnAStream("an array of references, or one that wraps a segment");
        }
        claims.moveTo(order.claims());
    }

    static IllegalArgumentException notOnAStream(String what) {
        return new IllegalArgumentException("A kernel on a stream cannot use " + what
                + ": a stream takes only device arrays. Copy the data to one, or launch on the device, which waits.");
    }

    InitialiserCheck initialisers() {
        return shape.initialisers();
    }

    /** Chooses the code as {@link #run} does, and writes the launch into an order. */
    void fill(
            Order order, CompiledBackend backend, Builds builds, Tallies tallies, long width, long height, long depth) {
        Specialisation specialisation = choose(backend, width, height, depth);
        LoadedCode code = builds.require(specialisation, arguments.objects(), backend, tallies);
        order.hold(code);
        launch.setParameters(code.variant(), arguments.slots(code.variant()));
        order.step().setKernel(code.code(), launch);
        order.remember(shape.kernel(), arguments);
    }

    /** Calls the body as plain Java, in its turn. Outside a group, a body that could be lifted never blocks, so it may keep a carrier. */
    void runAsJava(JavaBackend backend, Object body, ApiTypes types, long width, long height, long depth) {
        Setting setting = shape.kernel().setting();
        claims.awaitTurn();
        if (claims.needsCarrier() && setting.space() != Space.GRID) {
            synchronized (this) {
                backend.run(body, setting, types, width, height, depth, claims.threads(shape.initialisers()));
            }
        } else {
            backend.run(body, setting, types, width, height, depth, claims.threads(shape.initialisers()));
        }
    }

    private Specialisation choose(CompiledBackend backend, long width, long height, long depth) {
        arguments.analyse(width, height, depth);
        if (arguments.sharedBytes() > backend.maxSharedBytes()) {
            throw new IllegalArgumentException("The shared arrays of "
                    + shape.kernel().name() + " need " + arguments.sharedBytes()
                    + " bytes for each group: the limit on " + backend.name() + " is " + backend.maxSharedBytes());
        }
        launch.setRange(width, height, depth, arguments.itemCost(), (int) arguments.sharedBytes());
        return shape.specialisationFor(arguments.proven());
    }

    /** Chooses the code for these arguments, compiling it if need be, runs it in its turn, and throws its fault. */
    void run(CompiledBackend backend, Builds builds, Tallies tallies, long width, long height, long depth) {
        Specialisation specialisation = choose(backend, width, height, depth);
        LoadedCode code = builds.require(specialisation, arguments.objects(), backend, tallies);
        boolean completed;
        try {
            // The turn comes first: whoever has a channel must not wait for a launch that still needs one.
            claims.awaitTurn();
            Channel channel = backend.channel();
            try {
                if (claims.needsCarrier()) {
                    synchronized (this) {
                        completed = runOn(channel, backend, code);
                    }
                } else {
                    completed = runOn(channel, backend, code);
                }
            } finally {
                channel.release();
            }
        } finally {
            code.endUse();
        }
        if (!completed) {
            throw Rethrow.asItIs(shape.kernel().explain(faultRecord, arguments.objects()));
        }
    }

    /** Chooses the code as {@link #run} does, and has it queued, or with {@code now} built. A failure is not thrown. */
    void discard(
            CompiledBackend backend, Builds builds, Tallies tallies, boolean now, long width, long height, long depth) {
        Specialisation specialisation = choose(backend, width, height, depth);
        if (now) {
            builds.build(specialisation, arguments.objects(), backend, tallies);
            builds.prepare(specialisation, arguments);
        } else {
            builds.enqueue(specialisation, arguments.objects(), backend, tallies);
        }
    }

    /** Chooses the code for these arguments as {@link #run} does, without loading it. */
    Watcher.Plan plan(long width, long height, long depth) {
        arguments.analyse(width, height, depth);
        return new Watcher.Plan(
                shape.kernel(), shape.specialisationFor(arguments.proven()).variant(arguments.objects()));
    }

    /** Ends the launch, however far it got, and returns this frame to its pool. */
    void release() {
        claims.release();
        packedClaims = null;
        placement.clear();
        launch.clear();
        arguments.clear();
        shape.giveBack(this);
    }

    /** Returns false after a fault. */
    private boolean runOn(Channel channel, CompiledBackend backend, LoadedCode code) {
        Packing packing = arguments.packing();
        if (packing != null) {
            packing.pack(Objects.requireNonNull(packedClaims));
        }
        place(backend, channel, code);
        launch.setParameters(code.variant(), arguments.slots(code.variant()));
        channel.launch(code.code(), launch);
        placement.copyBack(channel, backend.name());
        boolean completed = channel.await(faultRecord);
        if (packing != null) {
            packing.unpack();
        }
        return completed;
    }

    private void place(CompiledBackend backend, Channel channel, LoadedCode code) {
        int inPlaceLimit = backend.inPlaceLimit(launch.itemCost());
        placement.copyIn(channel, backend.name(), launch, inPlaceLimit, backend.segmentLimit());
        if (placement.copies() && backend.sharesHostMemory() && code.isFirstToCopy()) {
            Log.write(
                    Level.DEBUG,
                    shape.kernel().name() + " on " + backend.name() + " copies "
                            + placement.describeCopies(inPlaceLimit) + ". Device arrays are never copied.");
        }
    }
}
