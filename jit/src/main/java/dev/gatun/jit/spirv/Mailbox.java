package dev.gatun.jit.spirv;

import dev.gatun.jit.ir.Atomic;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Region;
import dev.gatun.jit.ir.Setting;
import dev.gatun.jit.ir.Type;

/**
 * The shared memory through which a group's items meet in {@link Rounds}, with one real barrier to a round.
 *
 * <p>Odd and even rounds have a half each, since an item may post for the next round while another still reads this one. A
 * <em>notice</em> is a site with the round's low bits above it, so nothing is ever cleared. A stale notice that seems current
 * only costs the whole group an idle round.
 */
final class Mailbox {
    private static final int SITE_BITS = 24;

    /** The cells of the notices that some item is at a barrier, and that some item is at a subgroup operation. */
    private static final int BARRIER_CELL = 0;

    private static final int BUSY_CELL = 1;

    /** Then each subgroup has a notice, then each has its votes, and then each item has its value. */
    private static final int FIRST_SUBGROUP_CELL = 2;

    /**
     * What an item has come to.
     *
     * @param from the place that a shuffle reads, or -1 for a ballot on whether the value is not 0
     */
    record Post(Node atBarrier, Node atCollective, Node site, Node value, Node from) {}

    /**
     * @param goesOn whether the item's wait is over
     * @param otherSite where those that it has met are, or one of them
     * @param anyLeft whether an item of the group has not ended; the same for all
     */
    record Reply(Node goesOn, Node answer, Node otherSite, Node anyLeft) {}

    private final Builder b;
    private final Setting setting;
    private final boolean collectives;

    Mailbox(Builder b, boolean collectives) {
        this.b = b;
        this.collectives = collectives;
        setting = b.function().setting();
    }

    /** Its size, which keeps what follows it aligned. */
    static int bytes(int items, int subgroupSize, boolean collectives) {
        return Math.ceilDiv(2 * Integer.BYTES * cells(items, subgroupSize, collectives), 16) * 16;
    }

    private static int cells(int items, int subgroupSize, boolean collectives) {
        return FIRST_SUBGROUP_CELL + (collectives ? Math.ceilDiv(items, subgroupSize) * (2 + subgroupSize) : 0);
    }

    Reply exchange(Node round, Post post) {
        int halfBytes = Integer.BYTES * cells(setting.items(), setting.subgroupSize(), collectives);
        Node half = b.convert(Type.I64, b.op(Op.MUL, b.op(Op.AND, round, 1), halfBytes));
        Node stamp = b.op(Op.SHL, round, SITE_BITS);
        Node notice = b.op(Op.OR, stamp, post.site);
        b.when(post.atBarrier, () -> update(Atomic.EXCHANGE, half, b.i32(BARRIER_CELL), notice));
        if (collectives) postCollective(half, notice, post);
        b.ordered(Op.BARRIER, 0);
        Node waiting = read(half, b.i32(BARRIER_CELL));
        if (!collectives) return new Reply(post.atBarrier, b.i32(0), site(waiting), isCurrent(waiting, stamp));
        Node busy = isCurrent(read(half, b.i32(BUSY_CELL)), stamp);
        Node first = b.op(Op.MUL, b.local(Setting.SUBGROUP), setting.subgroupSize());
        Node size = b.op(Op.MIN, b.op(Op.SUB, b.i32(setting.items()), first), setting.subgroupSize());
        Node votes = b.op(Op.AND, read(half, votesCell()), b.op(Op.USHR, b.i32(-1), b.op(Op.SUB, b.i32(0), size)));
        Node shuffled = read(half, valueCell(b.op(Op.ADD, first, b.op(Op.MAX, post.from, 0))));
        return new Reply(
                b.op(Op.OR, post.atCollective, b.op(Op.AND, post.atBarrier, b.not(busy))),
                b.select(b.op(Op.LT, post.from, 0), votes, shuffled),
                site(b.select(post.atCollective, read(half, noticeCell()), waiting)),
                b.op(Op.OR, busy, isCurrent(waiting, stamp)));
    }

    private void postCollective(Node half, Node notice, Post post) {
        Node bit = b.op(Op.SHL, b.i32(1), b.local(Setting.LANE));
        update(Atomic.AND, half, votesCell(), b.op(Op.XOR, bit, -1));
        b.when(post.atCollective, () -> {
            update(Atomic.EXCHANGE, half, b.i32(BUSY_CELL), notice);
            update(Atomic.EXCHANGE, half, noticeCell(), notice);
            update(Atomic.OR, half, votesCell(), b.select(b.op(Op.NE, post.value, 0), bit, b.i32(0)));
            b.access(
                    Op.STORE,
                    Type.VOID,
                    Element.INT,
                    Region.SHARED,
                    half,
                    valueCell(b.local(Setting.ITEM)),
                    post.value);
        });
    }

    private Node noticeCell() {
        return b.op(Op.ADD, b.local(Setting.SUBGROUP), FIRST_SUBGROUP_CELL);
    }

    private Node votesCell() {
        return b.op(Op.ADD, noticeCell(), setting.subgroups());
    }

    private Node valueCell(Node item) {
        return b.op(Op.ADD, item, FIRST_SUBGROUP_CELL + 2L * setting.subgroups());
    }

    private Node site(Node notice) {
        return b.op(Op.AND, notice, (1 << SITE_BITS) - 1);
    }

    private Node isCurrent(Node notice, Node stamp) {
        return b.op(Op.EQ, b.op(Op.AND, notice, -1 << SITE_BITS), stamp);
    }

    private void update(Atomic atomic, Node half, Node cell, Node value) {
        b.atomic(atomic, Element.INT, Region.SHARED, half, cell, value);
    }

    private Node read(Node half, Node cell) {
        return b.access(Op.LOAD, Type.I32, Element.INT, Region.SHARED, half, cell);
    }
}
