package dev.gatun.dispatch;

import static dev.gatun.dispatch.Examples.SCALE;
import static dev.gatun.dispatch.Examples.filled;
import static dev.gatun.dispatch.Examples.measured;
import static dev.gatun.dispatch.Examples.reference;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.gatun.Device;
import dev.gatun.FloatArray;
import dev.gatun.TestDevices;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The times are made up: {@code jvm} plays a CPU, and the other device a GPU that is quick but far away. */
@ParameterizedClass(name = "on {0}", allowZeroInvocations = true)
@MethodSource("dev.gatun.dispatch.JudgeTest#otherDevices")
class RouterTest {
    private static final Policy FASTEST = Policy.of(Criterion.FASTEST);
    private static final int SMALL = 100;
    private static final int LARGE = 100_000;

    @org.junit.jupiter.params.Parameter
    String name;

    private Device near;
    private Device far;

    @BeforeEach
    void open() {
        near = Device.open("jvm");
        far = TestDevices.open(name);
    }

    @AfterEach
    void close() {
        near.close();
        if (far != null) far.close();
    }

    /** Near, an element takes 10 ns. Far, a call takes 2 us and 0.1 ns an element, and a copy 5 us and 0.1 ns a byte. */
    private Router router(Operation operation, Policy policy) {
        List<Link> links = new ArrayList<>();
        List<Link.Sample> samples = List.of(new Link.Sample(10, 5001), new Link.Sample(10_000, 6000));
        for (boolean output : new boolean[] {false, true}) {
            links.add(new Link(Link.JAVA, name, output, samples));
            links.add(new Link(name, "jvm", output, samples));
        }
        List<Measurement> all = new ArrayList<>();
        for (long n : new long[] {64, 4096}) {
            all.addAll(List.of(
                    reference(n, (double) n),
                    measured(n, "jvm", "exact", 10.0 * n, 0),
                    measured(n, name, "exact", 2000 + 0.1 * n, 0)));
            all.add(measured(n, name, "rough", 1900 + 0.1 * n, 0.125));
        }
        List<Device> devices = List.of(near, far);
        return Router.of(devices, Examples.report(operation, devices, links, all.toArray(Measurement[]::new)), policy);
    }

    private Router exact() {
        return router(SCALE, FASTEST.withErrorCeiling(0));
    }

    private static Arguments inJava(int n) {
        return Arguments.of(n, filled(n, 1), filled(n, 2));
    }

    @Test
    void aSmallJavaArrayStaysAndALargeOneMoves() {
        for (int n : new int[] {0, SMALL, 1600, 1900, LARGE}) {
            Arguments call = inJava(n);
            // The two lines cross at 17,000 / 8.7 elements, which is between the profiled sizes.
            assertEquals(new Route(n < 1954 ? "jvm" : name, "exact"), exact().run(SCALE, call), "for " + n);
            assertArrayEquals(filled(n, 4), call.get(1, float[].class));
            assertArrayEquals(filled(n, 1), call.get(0, float[].class));
        }
        assertEquals(name, exact().route(SCALE, inJava(2000)).device());
    }

    @Test
    void aSmallArrayOnTheFarDeviceStaysThere() {
        FloatArray y = far.floats(filled(SMALL, 2));
        assertEquals(
                name,
                exact().run(SCALE, Arguments.of(SMALL, far.floats(filled(SMALL, 1)), y))
                        .device());
        assertArrayEquals(filled(SMALL, 4), y.toArray());
    }

    @Test
    void everyRouteTakesArraysFromAnywhereAndLeavesNothingBehind() {
        try (Device twin = TestDevices.open(name)) {
            for (String device : List.of("jvm", name, Measurement.REFERENCE)) {
                Route route = new Route(device, device.equals(Measurement.REFERENCE) ? device : "exact");
                for (Device home : List.of(near, far, twin)) {
                    float[] inJava = filled(SMALL, 2);
                    try (FloatArray onDevice = home.floats(filled(SMALL, 1))) {
                        exact().run(SCALE, Arguments.of(SMALL, onDevice, inJava), route);
                        exact().run(SCALE, Arguments.of(SMALL, inJava, onDevice), route);
                        exact().run(SCALE, Arguments.of(SMALL, onDevice, onDevice), route);
                        exact().run(SCALE, Arguments.of(SMALL, inJava, inJava), route);
                        assertArrayEquals(filled(SMALL, 27), onDevice.toArray(), route + " from " + home);
                        assertArrayEquals(filled(SMALL, 12), inJava, route + " from " + home);
                    }
                    assertEquals(
                            0,
                            near.memoryUsage().used()
                                    + far.memoryUsage().used()
                                    + twin.memoryUsage().used());
                }
            }
        }
    }

    @Test
    void thePolicyAndWhatAnImplementationAcceptsBothCount() {
        assertEquals("rough", router(SCALE, FASTEST).route(SCALE, inJava(LARGE)).implementation());
        assertEquals(
                "exact",
                router(SCALE, Policy.of(Criterion.BALANCED))
                        .route(SCALE, inJava(LARGE))
                        .implementation());
        assertEquals(
                Measurement.REFERENCE,
                router(SCALE, FASTEST.withReference())
                        .route(SCALE, inJava(SMALL))
                        .device());
        Operation picky = Examples.scale()
                .implementation("exact", Examples.scaled(1))
                .implementation("rough", (_, call) -> call.extent(0) % 2 == 0, Examples.scaled(1.125f))
                .build();
        Router router = router(picky, FASTEST);
        assertEquals("rough", router.route(SCALE, inJava(LARGE + 1)).implementation());
        assertEquals("rough", router.route(picky, inJava(LARGE)).implementation());
        assertEquals("exact", router.route(picky, inJava(LARGE + 1)).implementation());
    }

    @Test
    void withoutMeasurementsTheFirstDeviceRunsTheFirstImplementation() {
        Operation edited =
                Examples.scale().implementation("half", Examples.scaled(0.5f)).build();
        Arguments call = inJava(LARGE);
        assertEquals(new Route("jvm", "half"), exact().run(edited, call));
        assertArrayEquals(filled(LARGE, 2), call.get(1, float[].class));
        ProfileReport elsewhere = Examples.report(measured(64, "jvm", "rough", 1, 0));
        assertEquals(
                new Route(name, "exact"),
                Router.of(List.of(far, near), elsewhere, FASTEST).route(SCALE, call));
    }

    @Test
    void aFaultFreesWhatWasLent() {
        Arguments tooLong = Arguments.of(SMALL + 1, filled(SMALL, 1), near.floats(SMALL));
        assertThrows(IndexOutOfBoundsException.class, () -> exact().run(SCALE, tooLong, new Route(name, "exact")));
        assertEquals(0, far.memoryUsage().used());
    }

    @Test
    void aCallThatDoesNotFitIsRefused() {
        Router router = exact();
        assertEquals(
                "Argument 1 of scale (float) must be a float[] or FloatArray, not a double[]",
                assertThrows(
                                IllegalArgumentException.class,
                                () -> router.run(SCALE, Arguments.of(1, new float[1], new double[1])))
                        .getMessage());
        assertThrows(IllegalArgumentException.class, () -> router.run(SCALE, Arguments.of(1, (Object) new float[1])));
        assertThrows(
                IllegalArgumentException.class,
                () -> router.run(SCALE, Arguments.of(new long[2], new float[1], new float[1])));
        assertThrows(IllegalArgumentException.class, () -> router.run(SCALE, inJava(1), new Route("ze:7", "exact")));
        ProfileReport roughOnly =
                Examples.report(SCALE, List.of(near), List.of(), measured(64, "jvm", "rough", 1, 0.125));
        Router strict = Router.of(List.of(near), roughOnly, FASTEST.withErrorCeiling(0));
        assertThrows(IllegalArgumentException.class, () -> strict.run(SCALE, inJava(1)));
    }
}
