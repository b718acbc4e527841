package dev.gatun.dispatch;

import dev.gatun.Device;
import dev.gatun.FloatArray;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Operations and made-up reports. */
final class Examples {
    /** y = 2 x + y, with the implementations "exact" and "rough", whose error is 1/8. */
    static final Operation SCALE = scale().implementation("exact", scaled(1))
            .implementation("rough", scaled(1.125f))
            .build();

    private Examples() {}

    static Operation.Builder scale() {
        return Operation.named("scale", ElementType.FLOAT)
                .reads(FloatArray.class)
                .updates(FloatArray.class)
                .inputs(extents -> List.of(filled(extents[0], 1), filled(extents[0], 2)))
                .reference(call -> {
                    float[] x = call.get(0, float[].class);
                    float[] y = call.get(1, float[].class);
                    return IntStream.range(0, y.length)
                            .mapToDouble(i -> 2.0 * x[i] + y[i])
                            .toArray();
                })
                .size(20);
    }

    static Operation.Implementation scaled(float factor) {
        return (device, call) -> {
            FloatArray x = call.get(0, FloatArray.class);
            FloatArray y = call.get(1, FloatArray.class);
            device.forEach(call.extent(0), i -> y.set(i, (2 * x.get(i) + y.get(i)) * factor));
        };
    }

    static float[] filled(long length, float value) {
        float[] values = new float[(int) length];
        Arrays.fill(values, value);
        return values;
    }

    static Measurement measured(long extent, String device, String implementation, double nanos, double error) {
        return new Measurement("scale", ElementType.FLOAT, List.of(extent), device, implementation, "", nanos, error);
    }

    static Measurement reference(long extent, double nanos) {
        return measured(extent, Measurement.REFERENCE, Measurement.REFERENCE, nanos, 0);
    }

    static ProfileReport report(
            Operation operation, List<Device> devices, List<Link> links, Measurement... measurements) {
        return new ProfileReport(
                ProfileReport.thisMachine(),
                devices.stream().map(DeviceProfile::of).toList(),
                Map.of(operation.toString(), operation.codeHash()),
                List.of(measurements),
                List.of(),
                links);
    }

    static ProfileReport report(Measurement... measurements) {
        return report(SCALE, List.of(), List.of(), measurements);
    }
}
