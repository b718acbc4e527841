import dev.gatun.FloatArray;
import dev.gatun.dispatch.Arguments;
import dev.gatun.dispatch.ElementType;
import dev.gatun.dispatch.Operation;
import dev.gatun.dispatch.OperationProvider;
import java.util.List;
import java.util.stream.IntStream;

/** An operation of your own for {@code gatun tune --from examples/Polynomial.java}: one answer, in two precisions. */
public class Polynomial implements OperationProvider {
    static final int DEGREE = 24;

    @Override
    public List<Operation> operations() {
        return List.of(Operation.named("polynomial", ElementType.FLOAT)
                .updates(FloatArray.class)
                .inputs(extents -> List.of((Object) points(Math.toIntExact(extents[0]))))
                .reference(Polynomial::reference)
                .implementation("float", (device, call) -> {
                    FloatArray x = call.get(0, FloatArray.class);
                    device.forEach(x.length(), i -> x.set(i, inFloat(x.get(i))));
                })
                .implementation("double", (device, call) -> {
                    FloatArray x = call.get(0, FloatArray.class);
                    device.forEach(x.length(), i -> x.set(i, (float) inDouble(x.get(i))));
                })
                .size(1 << 10)
                .size(1 << 15)
                .size(1 << 20)
                .build());
    }

    /** The series of exp(x), whose terms cancel for a negative x. */
    static float inFloat(float x) {
        float sum = 1;
        for (int k = DEGREE; k > 0; k--) {
            sum = 1 + sum * x * (1f / k);
        }
        return sum;
    }

    static double inDouble(double x) {
        double sum = 1;
        for (int k = DEGREE; k > 0; k--) {
            sum = 1 + sum * x * (1.0 / k);
        }
        return sum;
    }

    static double[] reference(Arguments call) {
        float[] x = call.get(0, float[].class);
        return IntStream.range(0, x.length).mapToDouble(i -> Math.exp(x[i])).toArray();
    }

    static float[] points(int n) {
        float[] x = new float[n];
        for (int i = 0; i < n; i++) {
            x[i] = -4f * i / n;
        }
        return x;
    }
}
