package dev.gatun.dispatch;

import static dev.gatun.dispatch.Examples.SCALE;
import static dev.gatun.dispatch.Examples.measured;
import static dev.gatun.dispatch.Examples.reference;
import static dev.gatun.dispatch.Examples.report;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class DispatchTableTest {
    private static final Policy FASTEST = Policy.of(Criterion.FASTEST);
    private static final SizeClass THOUSAND = SizeClass.of(1000);

    private final ProfileReport mixed = report(
            reference(1000, 1),
            measured(1000, "cpu", "broken", 2, Double.POSITIVE_INFINITY),
            measured(1000, "cpu", "rough", 100, 0.125),
            measured(1000, "cpu", "close", 200, 0.001),
            measured(1000, "jvm", "exact", 900, 0),
            measured(1000, "cpu", "exact", 400, 0));

    private String winner(Policy policy) {
        Measurement pick = mixed.table(policy).pick(SCALE, THOUSAND).orElseThrow();
        return pick.device() + " " + pick.implementation();
    }

    @Test
    void eachCriterionPicksItsLeastAndNamesTheImplementation() {
        assertEquals("cpu rough", winner(FASTEST));
        assertEquals("cpu exact", winner(Policy.of(Criterion.MOST_ACCURATE)));
        assertEquals("cpu close", winner(Policy.of(Criterion.BALANCED)));
        assertEquals("cpu rough", winner(Policy.of(Criterion.BALANCED).withPenalty(1)));
        assertEquals("cpu exact", winner(Policy.of(Criterion.BALANCED).withPenalty(2000)));
    }

    @Test
    void theReferenceWinsOnlyIfAskedForAndACeilingBoundsTheError() {
        assertEquals("reference reference", winner(FASTEST.withReference()));
        assertEquals("cpu close", winner(FASTEST.withErrorCeiling(0.001)));
        assertEquals("cpu exact", winner(FASTEST.withErrorCeiling(0)));
        assertThrows(IllegalArgumentException.class, () -> FASTEST.withErrorCeiling(Double.NaN));
        assertThrows(IllegalArgumentException.class, () -> FASTEST.withPenalty(-1));
    }

    @Test
    void theTwoViewsAgreeAndTheOracleKeepsEverything() {
        assertEquals(mixed.measurements(), mixed.oracle().measurements(SCALE, THOUSAND));
        assertEquals(List.of(THOUSAND), mixed.oracle().sizeClasses(SCALE));
        for (Criterion criterion : Criterion.values()) {
            List<Measurement> ranking = mixed.oracle().ranking(SCALE, THOUSAND, Policy.of(criterion));
            assertEquals(4, ranking.size());
            assertEquals(
                    List.of(ranking.getFirst()),
                    mixed.table(Policy.of(criterion)).winners());
        }
    }

    @Test
    void aSizeClassIsTheFloorOfTheLogarithmOfEachExtent() {
        assertEquals(
                "2^0 x 2^0 x 2^9 x 2^10 x 2^62",
                SizeClass.of(0, 1, 1023, 1024, Long.MAX_VALUE).toString());
        assertEquals(8, SizeClass.of(new long[8]).rank());
        assertNotEquals(SizeClass.of(1), SizeClass.of(1, 1));
        assertThrows(IllegalArgumentException.class, () -> SizeClass.of(-1));
        assertThrows(IllegalArgumentException.class, () -> SizeClass.of(new long[9]));
    }

    @Test
    void theNearestClassIsTheLargerOnATie() {
        DispatchTable table = report(measured(1 << 4, "cpu", "small", 1, 0), measured(1 << 8, "cpu", "large", 1, 0))
                .table(FASTEST);
        List<String> picks = LongStream.of(0, 1 << 4, 63, 64, 1 << 8, Long.MAX_VALUE)
                .mapToObj(
                        extent -> table.pickNearest(SCALE, extent).orElseThrow().implementation())
                .toList();
        assertEquals(List.of("small", "small", "small", "large", "large", "large"), picks);
        assertEquals(Optional.empty(), table.pick(SCALE, SizeClass.of(64)));
        assertEquals(Optional.empty(), table.pickNearest(SCALE, SizeClass.of(16, 16)));
    }

    @Test
    void classesOfSeveralExtentsNeverTakeEachOthersPicks() {
        List<Measurement> all = new ArrayList<>();
        for (int k = 0; k < 40 * 40; k++) {
            all.add(new Measurement(
                    "scale", ElementType.FLOAT, List.of(1L << (k / 40), 1L << (k % 40)), "cpu", "m" + k, "", 1, 0));
        }
        DispatchTable table = report(all.toArray(Measurement[]::new)).table(FASTEST);
        for (Measurement each : all.subList(0, 400)) {
            assertEquals(Optional.of(each), table.pickNearest(SCALE, each.sizeClass()));
        }
    }

    @Test
    void otherCodeIsAMiss() {
        Operation.Implementation exact = Examples.scaled(1);
        Operation same = Examples.scale()
                .implementation("exact", exact)
                .implementation("rough", Examples.scaled(1.125f))
                .build();
        Operation edited = Examples.scale()
                .implementation("exact", exact)
                .implementation("rough", Examples.scaled(1.25f))
                .build();
        Operation fewer = Examples.scale().implementation("exact", exact).build();
        assertTrue(mixed.covers(same.withSizes(List.of(new long[] {7}))));
        assertTrue(mixed.table(FASTEST).pick(same, THOUSAND).isPresent());
        for (Operation other : List.of(edited, fewer)) {
            assertFalse(mixed.covers(other));
            assertEquals(Optional.empty(), mixed.table(FASTEST).pickNearest(other, 1000));
            assertEquals(List.of(), mixed.oracle().measurements(other, THOUSAND));
        }
    }
}
