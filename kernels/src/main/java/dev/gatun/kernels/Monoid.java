package dev.gatun.kernels;

import dev.gatun.DoubleBinaryOp;
import dev.gatun.FloatBinaryOp;
import dev.gatun.IntBinaryOp;
import dev.gatun.LongBinaryOp;
import dev.gatun.Subgroup;
import dev.gatun.Unroll;
import dev.gatun.WorkItem;
import java.io.Serializable;
import java.util.Objects;

/**
 * An associative operator with its identity, and the ways in which a subgroup applies it. Those always combine neighbours in order.
 *
 */
@SuppressWarnings("overloads") // Callers of the factories pass on an operator that has its type.
record Monoid<T>(Kind<T> kind, T identity, Operator<T> operator) {
    interface Operator<T> extends Serializable {
        T apply(T a, T b);
    }

    /** An operator that every kind has. */
    interface Family {
        <T> Monoid<T> of(Kind<T> kind);
    }

    /** One of the library's, which commute and need no checks. */
    private interface Own<T> extends Operator<T> {}

    static <T> Monoid<T> sum(Kind<T> kind) {
        return new Monoid<>(kind, kind.nearest(0), (Own<T>) (a, b) -> kind.add(a, b));
    }

    static <T> Monoid<T> min(Kind<T> kind) {
        return new Monoid<>(kind, kind.nearest(Double.POSITIVE_INFINITY), (Own<T>) (a, b) -> kind.min(a, b));
    }

    static <T> Monoid<T> max(Kind<T> kind) {
        return new Monoid<>(kind, kind.nearest(Double.NEGATIVE_INFINITY), (Own<T>) (a, b) -> kind.max(a, b));
    }

    static Monoid<Integer> of(int identity, IntBinaryOp operator) {
        Objects.requireNonNull(operator, "operator");
        return new Monoid<>(Kinds.INT, identity, (a, b) -> operator.apply(a, b));
    }

    static Monoid<Long> of(long identity, LongBinaryOp operator) {
        Objects.requireNonNull(operator, "operator");
        return new Monoid<>(Kinds.LONG, identity, (a, b) -> operator.apply(a, b));
    }

    static Monoid<Float> of(float identity, FloatBinaryOp operator) {
        Objects.requireNonNull(operator, "operator");
        return new Monoid<>(Kinds.FLOAT, identity, (a, b) -> operator.apply(a, b));
    }

    static Monoid<Double> of(double identity, DoubleBinaryOp operator) {
        Objects.requireNonNull(operator, "operator");
        return new Monoid<>(Kinds.DOUBLE, identity, (a, b) -> operator.apply(a, b));
    }

    /** A box of the item's own. The compiler merges such boxes where paths join, but keeps a captured one apart. */
    @Override
    public T identity() {
        return kind.ofBits(kind.bits(identity));
    }

    boolean isUsers() {
        return !(operator instanceof Own);
    }

    T apply(T a, T b) {
        return operator.apply(a, b);
    }

    /** The balanced tree over a constant power of two of cells, which it uses up. */
    T tree(Cells<T> cells, int count) {
        Unroll.times(
                Integer.numberOfTrailingZeros(count),
                level -> Unroll.times(
                        count >> (level + 1), k -> cells.set(k, apply(cells.get(2 * k), cells.get(2 * k + 1)))));
        return cells.get(0);
    }

    /** The balanced tree over the values of a subgroup, for all its items. */
    T across(WorkItem item, T value) {
        Subgroup subgroup = item.subgroup();
        Cells<T> own = kind.local(1);
        own.set(0, value);
        Unroll.times(Integer.numberOfTrailingZeros(Spread.lanes(item)), level -> {
            T mine = own.get(0);
            T other = kind.shuffle(subgroup, mine, subgroup.index() ^ (1 << level));
            boolean first = !isUsers() || (subgroup.index() & (1 << level)) == 0;
            own.set(0, apply(kind.choose(first, mine, other), kind.choose(first, other, mine)));
        });
        return own.get(0);
    }

    /** The balanced tree over one value from each subgroup, for all items of the group. */
    T ofSubgroups(WorkItem item, T ofSubgroup) {
        int count = item.subgroup().count();
        if (count == 1) return ofSubgroup;
        return tree(gather(item, ofSubgroup).part(0, count), count);
    }

    /** Shows every item the value of each subgroup's first. */
    Cells<T> gather(WorkItem item, T value) {
        Cells<T> shared = kind.shared(item, item.subgroup().count());
        if (item.subgroup().index() == 0) shared.set(item.subgroup().id(), value);
        item.barrier();
        return shared;
    }

    /** The value of the item before this one in its subgroup, or the identity. */
    T previous(WorkItem item, T value) {
        Subgroup subgroup = item.subgroup();
        if (Spread.lanes(item) == 1) return identity();
        T other = kind.shuffle(subgroup, value, (subgroup.index() - 1) & (subgroup.size() - 1));
        return kind.choose(subgroup.index() == 0, identity, other);
    }

    /** The value of the subgroup's last item. A place that seems to vary keeps it in a vector on a CPU, where the next step needs it. */
    T last(WorkItem item, T value) {
        return Spread.lanes(item) == 1
                ? value
                : kind.shuffle(
                        item.subgroup(),
                        value,
                        (item.subgroup().index() | (Spread.lanes(item) - 1)) & (Spread.lanes(item) - 1));
    }

    /** The values of a subgroup's items up to this one, combined. At each level, an upper half takes the last of its lower half. */
    T scan(WorkItem item, T value) {
        Subgroup subgroup = item.subgroup();
        Cells<T> own = kind.local(1);
        own.set(0, value);
        Unroll.times(Integer.numberOfTrailingZeros(Spread.lanes(item)), level -> {
            T earlier = kind.shuffle(
                    subgroup,
                    own.get(0),
                    ((subgroup.index() & -(2 << level)) | ((1 << level) - 1)) & (subgroup.size() - 1));
            own.set(0, apply(kind.choose((subgroup.index() & (1 << level)) == 0, identity, earlier), own.get(0)));
        });
        return own.get(0);
    }
}
