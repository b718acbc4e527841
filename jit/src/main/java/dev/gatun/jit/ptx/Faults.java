package dev.gatun.jit.ptx;

import dev.gatun.jit.ir.FaultRecord;
import dev.gatun.jit.ir.GpuBlock;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Type;
import java.util.List;

/**
 * Writes the ways out of a kernel for failed checks, which never trap. The first thread to set the claim word, which is in
 * device memory, writes the {@link FaultRecord}, which the host can read, and each failing thread then returns.
 */
final class Faults {
    private final Text text;

    Faults(Text text) {
        this.text = text;
    }

    /** Faults at a site, and records the values, unless the predicate holds. */
    void unless(String predicate, long site, List<Node> values) {
        StringBuilder out = text.faults;
        String label = text.newLabel("fault");
        text.add("@!" + predicate + " bra " + label);
        out.append(label).append(":\n");
        String claimed = text.fresh(Type.I32);
        String late = text.fresh(Type.BOOL);
        Text.line(out, "atom.global.exch.b32 " + claimed + ", [" + text.word(out, Type.I64, GpuBlock.CLAIM) + "], 1");
        Text.line(out, "setp.ne.s32 " + late + ", " + claimed + ", 0");
        Text.line(out, "@" + late + " ret");
        String record = text.word(out, Type.I64, GpuBlock.RECORD);
        int offset = 0;
        for (Node value : values) {
            Type type = value.type();
            String stored = text.of(value);
            if (type == Type.I32) {
                type = Type.I64;
                stored = text.fresh(type);
                Text.line(out, "cvt.s64.s32 " + stored + ", " + text.of(value));
            }
            offset += Long.BYTES;
            Text.line(out, "st.global." + Text.name(type) + " [" + record + "+" + offset + "], " + stored);
        }
        String ticket = text.word(out, Type.I64, GpuBlock.TICKET);
        Text.line(out, "st.global.u64 [" + record + "+" + Long.BYTES * FaultRecord.WORDS + "], " + ticket);
        // The host may look while the kernel runs, and takes the site to mean that the rest is there.
        Text.line(out, "membar.sys");
        Text.line(out, "st.global.u64 [" + record + "], " + (site + 1));
        Text.line(out, "ret");
    }

    /**
     * The load is cached, since it only has to see what earlier kernels did. A test of the sign and a branch keep an unguarded launch
     * out of the load units, whose latency a short kernel would feel.
     */
    void skipAfterFault() {
        String ticket = text.word(text.body, Type.I64, GpuBlock.TICKET);
        String start = text.newLabel("start");
        text.add("@" + text.compute(Type.BOOL, "setp.ge.s64", ticket + ", 0") + " bra.uni " + start);
        String claim = text.word(text.body, Type.I64, GpuBlock.CLAIM);
        String claimed = text.compute(Type.I32, "ld.global.ca.u32", "[" + claim + "]");
        text.add("@" + text.compute(Type.BOOL, "setp.ne.s32", claimed + ", 0") + " ret");
        text.mark(start);
    }

    /** Writes {@link Op#FAULTED}. */
    void watch(Node node) {
        String claim = text.word(text.body, Type.I64, GpuBlock.CLAIM);
        String claimed = text.compute(Type.I32, "ld.volatile.global.u32", "[" + claim + "]");
        text.add("setp.ne.s32 " + text.of(node) + ", " + claimed + ", 0");
    }
}
