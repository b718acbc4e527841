package dev.gatun.jit;

import dev.gatun.jit.flow.Verifier;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Copier;
import dev.gatun.jit.ir.Digest;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Position;
import dev.gatun.jit.ir.Setting;
import dev.gatun.jit.lift.Lifted;
import dev.gatun.jit.lift.Lifter;
import dev.gatun.jit.lift.Refusal;
import dev.gatun.jit.lift.SharedMemory;
import dev.gatun.jit.opt.HoistToHost;
import dev.gatun.jit.opt.Optimiser;
import dev.gatun.jit.range.Formulas;
import java.util.BitSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A kernel's optimised IR with all its checks, from which its variants are made. */
final class Source {
    final Lifted lifted;
    final @Nullable Formulas sharedBytes;
    private volatile byte @Nullable [] hash;

    private Source(Lifted lifted) {
        this.lifted = lifted;
        boolean shares = lifted.function().has(Op.SHARE);
        if (shares) SharedMemory.refuseLoops(lifted.function());
        Optimiser.general(lifted.function());
        sharedBytes = shares ? SharedMemory.place(lifted.function()) : null;
        if (shares) Optimiser.general(lifted.function());
        assert Verifier.verify(lifted.function());
    }

    /** Lifts the body as it is now, or with the objects that an earlier launch has read from it. */
    static Source lift(Object body, @Nullable Object @Nullable [] earlier, Setting setting, Language language) {
        Source source = new Source(lift(body, earlier, setting, language, Set.of()));
        Set<Object> inMemory = source.lifted.indexed().stillChosenFrom(source.lifted.function());
        if (inMemory.isEmpty()) return source;
        try {
            return new Source(lift(body, earlier, setting, language, inMemory));
        } catch (Refusal _) {
            // An array in memory cannot do all that one in registers can.
            return source;
        }
    }

    private static Lifted lift(
            Object body,
            @Nullable Object @Nullable [] earlier,
            Setting setting,
            Language language,
            Set<Object> inMemory) {
        return Lifter.lift(
                body, earlier, language.kernelInterface(), setting, language.intrinsics(), language.opener(), inMemory);
    }

    /** Equal hashes give equal variants. Source positions count only as far as fast math tells by them. */
    byte[] hash() {
        byte[] known = hash;
        if (known != null) return known;
        StringBuilder text = new StringBuilder()
                .append(lifted.function())
                .append(lifted.shape().slotCount());
        for (Block block : lifted.function().blocks()) {
            for (Node node : block.nodes()) {
                if (lifted.function().setting().fastMath()) text.append(Position.isUsers(node) ? 'u' : 'l');
            }
        }
        hash = known = Digest.of(text.toString());
        return known;
    }

    Variant specialise(BitSet assumed) {
        Function function = Copier.copy(lifted.function());
        int check = 0;
        for (Block block : function.blocks()) {
            for (Node node : block.takeNodes()) {
                if (node.op() != Op.CHECK || !assumed.get(check++)) block.append(node);
            }
        }
        Optimiser.special(function);
        int firstDerived = lifted.shape().slotCount();
        Formulas derived = HoistToHost.run(function, firstDerived);
        assert Verifier.verify(function);
        return new Variant(function, function.setting(), (BitSet) assumed.clone(), firstDerived, derived);
    }
}
