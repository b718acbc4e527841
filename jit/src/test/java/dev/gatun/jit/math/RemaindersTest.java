package dev.gatun.jit.math;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class RemaindersTest {
    private final SplittableRandom random = new SplittableRandom(4);

    @Test
    void remaindersAreJavasAtEveryPairOfEdges() {
        double[] edges = Inputs.edges();
        for (double x : edges) {
            for (double y : edges) {
                check(x, y);
                check((float) x, (float) y);
            }
        }
    }

    @Test
    void remaindersAreJavasForRandomBits() {
        for (int i = Inputs.count(30_000); i > 0; i--) {
            check(Double.longBitsToDouble(random.nextLong()), Double.longBitsToDouble(random.nextLong()));
            check(Float.intBitsToFloat(random.nextInt()), Float.intBitsToFloat(random.nextInt()));
        }
    }

    @Test
    void remaindersAreJavasForTheLargestQuotients() {
        for (int i = Inputs.count(4_000); i > 0; i--) {
            check(
                    Inputs.binades(1020, 1024).next(random),
                    Inputs.binades(-1074, -1015).next(random));
            check((float) Inputs.binades(124, 128).next(random), (float)
                    Inputs.binades(-149, -120).next(random));
        }
    }

    @Test
    void remaindersAreJavasWhereTheQuotientIsNearlyWholeOrHalf() {
        Inputs divisors = Inputs.mixed(Inputs.positive(), Inputs.binades(-149, 128), r -> r.nextInt(1, 100))
                .signed();
        for (int i = Inputs.count(50_000); i > 0; i--) {
            double y = divisors.next(random);
            double quotient = Math.rint(Inputs.binades(0, 58).signed().next(random)) / 2;
            int ulps = random.nextInt(-1, 2);
            double x = quotient * y;
            check(x + ulps * Math.ulp(x), y);
            float narrow = (float) (quotient * (float) y);
            check(narrow + ulps * Math.ulp(narrow), (float) y);
        }
    }

    private static void check(double x, double y) {
        assertEquals(x % y, Remainders.remainder(x, y), () -> "%a %% %a".formatted(x, y));
        assertEquals(
                Math.IEEEremainder(x, y),
                Remainders.IEEEremainder(x, y),
                () -> "IEEEremainder(%a, %a)".formatted(x, y));
    }

    private static void check(float x, float y) {
        assertEquals(x % y, Remainders.remainder(x, y), () -> "%af %% %af".formatted(x, y));
    }
}
