package dev.gatun.pauli.store;

import dev.gatun.LongArray;
import dev.gatun.WorkItem;
import dev.gatun.pauli.algebra.Keys;

/**
 * Gives the bits that {@link Merge} would, in half its time, for the usual case: a local rotation under a cutoff. A group takes both buckets
 * of a pair, so each pair of terms is found once and turned at once.
 *
 * @param pairing the XOR of a pair's numbers, which is not 0
 */
record Rotate(
        Buckets terms,
        Marks marks,
        LongArray code,
        Window.Step step,
        double cutoff,
        double scale,
        Tally tally,
        int pairing) {
    void run(WorkItem item) {
        Table table = Table.of(item);
        byte[] paired = item.sharedBytes(Buckets.MOST_CAPACITY);
        int[] leftBirths = item.sharedInts(1);
        int[] rightBirths = item.sharedInts(1);
        Group group = Group.scalar(item);
        if (group.isSpare() || tally.halts(item)) return;
        int below = Integer.highestOneBit(pairing) - 1;
        int leftBucket = (group.number() & below) | ((group.number() & ~below) << 1);
        int rightBucket = leftBucket ^ pairing;
        int leftHits = marks.hits(leftBucket);
        int rightHits = marks.hits(rightBucket);
        if (leftHits + rightHits == 0) return;

        long left = terms.start(leftBucket);
        long right = terms.start(rightBucket);
        for (int k = group.first(); k < leftHits; k += group.size()) {
            table.enter(group, terms.key(left + marks.hit(left + k).slot()), k);
        }
        group.barrier();

        int length = terms.length().get();
        int at = step.entry(0, length);
        long[] mask = terms.read(code, at);
        int maskSyndrome = (int) code.get(at + length + 1);
        double cos = Double.longBitsToDouble(code.get(step.at() + 1));
        double sin = Double.longBitsToDouble(code.get(at + length + 3));
        Losses losses = new Losses(terms, marks, scale);
        Nursery leftNursery = new Nursery(terms, marks, group, leftBucket, leftBirths);
        for (int k = group.first(); k < rightHits; k += group.size()) {
            Marks.Hit hit = marks.hit(right + k);
            long[] key = Keys.xor(mask, terms.key(right + hit.slot()));
            double own = hit.value() * cos;
            double lost = hit.value() * sin;
            int partner = table.find(
                    key, found -> terms.key(left + marks.hit(left + found).slot()));
            if (partner >= 0) {
                Marks.Hit other = marks.hit(left + partner);
                paired[partner] = 1;
                double signedSin = Keys.signed(mask, key, sin);
                own -= other.value() * signedSin;
                lost = losses.settle(left, other, other.value() * cos + hit.value() * signedSin, cutoff);
            } else if (Math.abs(lost) > cutoff) {
                leftNursery.bear(key, Keys.signed(mask, key, lost), hit.syndrome() ^ maskSyndrome);
                lost = 0;
            }
            losses.count(lost, losses.settle(right, hit, own, cutoff));
        }
        group.barrier();

        Nursery rightNursery = new Nursery(terms, marks, group, rightBucket, rightBirths);
        for (int k = group.first(); k < leftHits; k += group.size()) {
            if (paired[k] != 0) continue;
            Marks.Hit hit = marks.hit(left + k);
            double lost = hit.value() * sin;
            if (Math.abs(lost) > cutoff) {
                long[] key = Keys.xor(mask, terms.key(left + hit.slot()));
                rightNursery.bear(key, Keys.signed(mask, key, lost), hit.syndrome() ^ maskSyndrome);
                lost = 0;
            }
            losses.count(lost, losses.settle(left, hit, hit.value() * cos, cutoff));
        }
        group.barrier();
        losses.report(group, tally, leftNursery.close(tally) + rightNursery.close(tally), leftHits + rightHits);
    }
}
