package dev.gatun.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.gatun.IndexKernel;
import dev.gatun.compile.Inspector;
import dev.gatun.compile.KernelReport;
import dev.gatun.compile.Target;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Nests over local arrays, in which an inner loop's bounds follow from an outer loop's counter. */
class NestTest extends DeviceSuite {
    @Test
    void aTriangularFactorisationStaysInRegisters() {
        float[] x = any.floats(N + 16);
        float[] out = new float[N];
        sameInRegisters(i -> {
            float[] a = new float[16];
            for (int k = 0; k < 16; k++) a[k] = x[i + k];
            for (int row = 0; row < 4; row++) {
                for (int column = 0; column <= row; column++) {
                    float sum = a[4 * row + column];
                    for (int k = 0; k < column; k++) sum -= a[4 * row + k] * a[4 * column + k];
                    a[4 * row + column] = row == column ? Math.abs(sum) : sum / a[5 * column];
                }
            }
            out[i] = a[15];
        });
    }

    @Test
    void butterfliesStayInRegisters() {
        int[] x = any.ints(N + 16);
        int[] out = new int[N];
        sameInRegisters(i -> {
            int[] a = new int[16];
            for (int k = 0; k < 16; k++) a[k] = x[i + k];
            for (int half = 1; half < 16; half *= 2) {
                for (int start = 0; start < 16; start += 2 * half) {
                    for (int k = start; k < start + half; k++) {
                        int low = a[k];
                        a[k] = low + a[k + half];
                        a[k + half] = low - 3 * a[k + half];
                    }
                }
            }
            out[i] = a[3] ^ a[14];
        });
    }

    @Test
    void itemsMayLeaveAnUnrolledNestAtAnyLevelOrFault() {
        int[] x = any.ints(N + 5);
        int[] out = new int[N];
        for (int divisor : new int[] {9, 2}) {
            Launch launch = Launch.of(N, i -> {
                int[] a = {x[i], x[i + 1], x[i + 2], x[i + 3], x[i + 4]};
                outer:
                for (int row = 0; row < 5; row++) {
                    for (int k = row + 1; k < 5; k++) {
                        if ((a[k] & 15) == 1) continue outer;
                        if ((a[k] & 15) == 2) break outer;
                        if ((a[k] & 15) == 3) return;
                        a[k] += a[row] / (k - row - divisor);
                    }
                    out[i] += a[row];
                }
                out[i] ^= a[4];
            });
            if (divisor == 2) faults(launch);
            else same(launch);
        }
    }

    private void sameInRegisters(IndexKernel kernel) {
        KernelReport report =
                Inspector.inspect(device, Target.CUDA, () -> same(kernel)).getFirst();
        assertEquals(
                List.of(),
                report.accesses().stream()
                        .filter(access -> access.array().equals("a local array"))
                        .toList());
        assertEquals(List.of(), report.checks());
    }
}
