package dev.gatun.pauli.store;

import dev.gatun.LongArray;
import dev.gatun.WorkItem;
import dev.gatun.pauli.algebra.Keys;
import org.jspecify.annotations.Nullable;

/**
 * Applies any gate to each bucket: scales its own hits, adds what each entry brings from the hits of one other bucket, and drops what
 * the filter does not keep.
 *
 * <p>A group writes only its own bucket, and of others reads only the list and the keys of hits, which no group writes. An entry
 * brings at most one share to a key, and entries take turns, so each coefficient is summed in one order.
 *
 * @param scale brings every coefficient that can be dropped within -1 to 1
 */
record Merge(
        Buckets terms,
        Marks marks,
        LongArray code,
        Window.Step step,
        Filter filter,
        double scale,
        Tally tally,
        @Nullable Parcels inbox,
        int firstBucket) {
    void run(WorkItem item) {
        Table table = Table.of(item);
        int[] births = item.sharedInts(1);
        Group group = Group.scalar(item);
        if (group.isSpare() || tally.halts(item)) return;
        int bucket = firstBucket + group.number();
        long start = terms.start(bucket);
        int hits = marks.hits(bucket);
        int arriving = 0;
        for (int entry = 0; entry < step.entries(); entry++) arriving += arriving(bucket, entry);
        if (arriving + hits == 0) return;

        for (int k = group.first(); k < hits; k += group.size()) {
            Marks.Hit hit = marks.hit(start + k);
            terms.values().set(start + hit.slot(), hit.value() * amplitude(step.at(), hit));
            if (arriving > 0) table.enter(group, terms.key(start + hit.slot()), hit.slot());
        }
        Nursery nursery = new Nursery(terms, marks, group, bucket, births);
        Losses losses = new Losses(terms, marks, scale);
        int entered = 0;
        for (int entry = 0; arriving > 0 && entry < step.entries(); entry++) {
            int born = nursery.stored();
            for (int k = entered + group.first(); k < born; k += group.size()) {
                table.enter(group, terms.key(start + nursery.slot(k)), nursery.slot(k));
            }
            entered = born;
            group.barrier();
            receive(group, bucket, entry, table, nursery, losses);
            group.barrier();
        }
        // The last entry's births have passed the filter.
        for (int k = group.first(); k < entered; k += group.size()) losses.sift(start + nursery.slot(k), filter);
        for (int k = group.first(); k < hits; k += group.size()) {
            Marks.Hit hit = marks.hit(start + k);
            if (filter instanceof Filter.Cutoff plain) {
                losses.count(losses.settle(start, hit, terms.values().get(start + hit.slot()), plain.cutoff()));
            } else {
                losses.sift(start + hit.slot(), filter);
            }
        }
        losses.report(group, tally, nursery.close(tally), hits);
    }

    private void receive(Group group, int bucket, int entry, Table table, Nursery nursery, Losses losses) {
        int length = terms.length().get();
        int at = step.entry(entry, length);
        long[] mask = terms.read(code, at);
        int maskSyndrome = (int) code.get(at + length + 1);
        long start = terms.start(bucket);
        long from = terms.start(source(bucket, entry));
        long shelf = inbox == null ? 0 : inbox.shelfAt(entry, bucket - firstBucket, length);
        int count = arriving(bucket, entry);
        for (int k = group.first(); k < count; k += group.size()) {
            Marks.Hit hit;
            long[] key;
            if (inbox != null && inbox.has(entry)) {
                hit = Marks.Hit.load(inbox.words(), shelf + Parcels.shelf(k, length));
                key = terms.read(inbox.words(), shelf + Parcels.shelf(k, length) + 2);
            } else {
                hit = marks.hit(from + k);
                key = terms.key(from + hit.slot());
            }
            double share = hit.value() * amplitude(at + length + 2, hit);
            if (share == 0) continue;
            long[] result = Keys.xor(mask, key);
            int slot = table.find(result, found -> terms.key(start + found));
            if (slot < 0 && entry == step.entries() - 1 && !filter.keeps(result, share)) {
                losses.count(share);
                continue;
            }
            share = Keys.signed(mask, result, share);
            if (slot >= 0) terms.values().set(start + slot, terms.values().get(start + slot) + share);
            else nursery.bear(result, share, hit.syndrome() ^ maskSyndrome);
        }
    }

    private int source(int bucket, int entry) {
        return (bucket ^ step.hash(code, entry, terms.length().get())) & (terms.count() - 1);
    }

    private int arriving(int bucket, int entry) {
        return inbox != null && inbox.has(entry)
                ? (int) inbox.words()
                        .get(inbox.shelfAt(
                                entry, bucket - firstBucket, terms.length().get()))
                : marks.hits(source(bucket, entry));
    }

    private double amplitude(int table, Marks.Hit hit) {
        return Double.longBitsToDouble(code.get(table + step.pattern(hit.syndrome())));
    }
}
