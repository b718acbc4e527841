package dev.gatun.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.gatun.IntOp;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;

/** Captured arrays of records and other objects, which a kernel reads. */
@SuppressWarnings("ReferenceEquality") // Kernels compare identities.
class ObjectArrayTest extends DeviceSuite {
    private record Vec(float x, double y) {
        Vec plus(Vec other) {
            return new Vec(x + other.x, y + other.y);
        }
    }

    private enum Finish {
        MATT(1),
        GLOSS(5) {
            @Override
            int shine(int light) {
                return light * light;
            }
        },
        GLASS(9);

        final int depth;

        Finish(int depth) {
            this.depth = depth;
        }

        int shine(int light) {
            return light + depth;
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // The case is about such a component.
    private record Ball(Vec centre, Finish finish, int[] marks, String name) {}

    private record Every(boolean z, byte b, short s, char c, int i, long j, float f, double d, Integer box) {}

    private sealed interface Term {}

    private record Numeral(int value) implements Term {}

    private record Sum(Term left, Term right) implements Term {}

    private enum Unit implements Term {
        ZERO,
        ONE
    }

    private static class Link {
        int weight;
        Link next;

        int weigh() {
            return weight;
        }
    }

    private static final class HeavyLink extends Link {
        long extra = 1000;

        @Override
        int weigh() {
            return weight + (int) extra;
        }
    }

    private static Ball[] balls(int n) {
        Ball[] balls = new Ball[n];
        Arrays.setAll(
                balls, k -> new Ball(new Vec(k * 7 % 11, -k), Finish.values()[k % 3], new int[k % 4 + 1], "ball " + k));
        return balls;
    }

    @Test
    void fieldsOfEveryTypeAreRead() {
        Every[] all = new Every[N];
        Arrays.setAll(
                all, k -> new Every(k % 3 == 0, (byte) k, (short) -k, (char) -k, ~k, (long) k << 40, k, -k, 99 * k));
        double[] out = new double[N];
        same(i -> {
            Every e = all[N - 1 - i];
            out[i] = (e.z() ? e.b() : e.s()) + e.c() + e.i() + e.j() + e.f() * e.d() + e.box() + all[i].hashCode();
        });
    }

    @Test
    void theNearestElementIsKeptAcrossALoopAndMixedWithLocalOnes() {
        double[] out = new double[N];
        Vec captured = new Vec(4, 4);
        for (Ball[] balls : List.of(balls(13), balls(0), balls(40))) {
            same(i -> {
                Ball best = null;
                Vec sum = captured;
                for (Ball ball : balls) {
                    if (best == null
                            || Math.abs(ball.centre().x() - i % 11)
                                    < Math.abs(best.centre().x() - i % 11)) best = ball;
                    sum = ball.centre().x() > i % 13 ? ball.centre() : sum.plus(ball.centre());
                }
                out[i] += sum.y() + (best == null ? 0.5 : best.centre().y() + best.marks().length);
            });
        }
    }

    @Test
    void enumConstantsAreChosenForEachElement() {
        Ball[] balls = balls(N);
        int[] out = new int[N];
        Finish wanted = Finish.GLASS;
        same(i -> {
            Finish finish = balls[i].finish();
            int kind = switch (finish) {
                case MATT -> 1;
                case GLOSS -> 2;
                case GLASS -> 3;
            };
            out[i] =
                    finish.shine(i) * 100 + kind + (finish == wanted ? 10 : 0) + (finish == balls[0].finish() ? 20 : 0);
        });
    }

    @Test
    void arraysInElementsAreWritten() {
        Ball[] balls = balls(N);
        same(i -> balls[i].marks()[i % 4] = i + 1);
        faults(N, i -> balls[i].marks()[2] = -i);
    }

    @Test
    void aSealedTreeIsMatchedAndWalked() {
        Term deep = new Sum(new Sum(new Sum(Unit.ONE, null), new Numeral(4)), Unit.ZERO);
        Term[] terms = {new Numeral(3), deep, Unit.ONE, null, new Sum(new Numeral(8), deep), Unit.ZERO};
        int[] out = new int[N];
        same(i -> {
            Term term = terms[i % terms.length];
            for (int path = i; term instanceof Sum(Term left, Term right); path /= 2) {
                term = path % 2 == 0 ? left : right;
                out[i] += 100;
            }
            out[i] += switch (term) {
                case null -> -1;
                case Numeral(int value) -> value;
                case Unit.ONE -> 1;
                case Unit _, Sum _ -> 50;
            };
        });
    }

    @Test
    void aRingOfMutableObjectsIsReadAsItIsAtEachLaunch() {
        Link[] ring = new Link[2000];
        Arrays.setAll(ring, _ -> new Link());
        for (int k = 0; k < ring.length; k++) {
            ring[k].weight = k;
            ring[k].next = ring[(k + 1) % ring.length];
        }
        Link[] starts = {ring[0], ring[1995]};
        Link stop = ring[3];
        int[] out = new int[N];
        for (int launch = 0; launch < 3; launch++) {
            device.forEach(N, i -> {
                out[i] = 0;
                for (Link link = starts[i % 2]; link != stop && link != null; link = link.next) out[i] += link.weigh();
            });
            for (int k = 0; k < 2; k++) {
                int expected = 0;
                for (Link link = starts[k]; link != stop && link != null; link = link.next) expected += link.weigh();
                assertEquals(expected, out[N - 1 - k]);
            }
            ring[1].weight += 5;
            if (launch == 1) ring[1].next = new HeavyLink();
        }
    }

    @Test
    void elementsKeepTheirIdentity() {
        Vec twice = new Vec(1, 1);
        Vec[] vectors = {twice, new Vec(1, 1), twice, null};
        int[] out = new int[N];
        same(i -> {
            Vec one = vectors[i % 4];
            Vec other = vectors[i / 4 % 4];
            out[i] = (one == other ? 1 : 0) + (one == twice ? 2 : 0) + (Objects.equals(one, other) ? 4 : 0);
        });
    }

    @Test
    void eachElementMayBeAnotherLambdaOrBox() {
        int step = 7;
        IntOp[] ops = {v -> v + step, Math::abs, v -> -v};
        Object[] things = {1, 2.5, new int[] {4}, new Object[] {9L}, "text"};
        int[] out = new int[N];
        same(i -> out[i] = ops[i % 3].apply(
                switch (things[i % 5]) {
                    case Number number -> number.intValue();
                    case int[] ints -> ints[0];
                    case Object[] inner -> ((Long) inner[0]).intValue();
                    default -> -3;
                }));
    }

    @Test
    void faultsNameTheElements() {
        Ball[] balls = balls(N);
        int[] out = new int[N];
        faults(N, i -> {
            Ball ball = balls[i];
            if (i == 200)
                throw new IllegalStateException(ball.name() + " is " + ball.finish() + " at " + ball.centre());
        });
        RuntimeException[] errors = {new IllegalStateException("one"), new ArithmeticException("other")};
        assertSame(errors[1], faults(1, i -> {
            throw errors[i + 1];
        }));
        balls[9] = new Ball(null, null, null, null);
        assertInstanceOf(
                NullPointerException.class,
                faults(N, i -> out[i] = (int) balls[i].centre().x()));
    }
}
