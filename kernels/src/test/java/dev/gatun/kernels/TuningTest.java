package dev.gatun.kernels;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.compile.ModeOverride;
import dev.gatun.compile.ProcessMode;
import dev.gatun.compile.StatisticsCollector;
import dev.gatun.compile.WarmUp;
import dev.gatun.dispatch.ElementType;
import dev.gatun.dispatch.Judge;
import dev.gatun.dispatch.Measurement;
import dev.gatun.dispatch.Operation;
import dev.gatun.dispatch.ProfileReport;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class TuningTest extends LibrarySuite {
    @Test
    void onlyAWarmUpMeasuresAndItLeavesTheArraysAlone() {
        float[] values = floats(50_000);
        float[] copy = values.clone();
        float[] result = new float[values.length];
        Arrays.fill(result, 1);
        StatisticsCollector collector = new StatisticsCollector();
        try (ModeOverride _ = collector.open(ProcessMode.EXECUTE)) {
            Matrices.transpose(device, 200, 250, values, new float[values.length]);
        }
        assertEquals(0, collector.reader().snapshot().tuning().registered());

        WarmUp.Report report = WarmUp.run(() -> Matrices.transpose(device, 200, 250, values, result));
        assertEquals(List.of(), report.failures());
        assertEquals(
                deviceName.equals("jvm") ? 0 : 1, report.statistics().tuning().settled());
        assertArrayEquals(copy, values);
        assertEquals(1, result[7]);
        Matrices.transpose(device, 200, 250, values, result);
        assertEquals(values[250], result[1]);
    }

    @Test
    void theJudgeFindsEveryOperationRight() {
        List<Operation> all = new KernelOperations()
                .operations().stream()
                        .filter(operation -> FULL
                                || operation.elementType() == ElementType.FLOAT
                                || operation.name().matches("select|histogram"))
                        .map(operation -> operation.withSizes(operation.sizes().subList(0, 1)))
                        .toList();
        ProfileReport report = Judge.on(List.of(device)).profile(all);
        assertEquals(List.of(), report.failures());
        assertEquals(2 * all.size(), report.measurements().size());
        for (Measurement measurement : report.measurements())
            assertTrue(measurement.error() < 1e-4, measurement.toString());
        assertEquals(
                "sort (long)", KernelOperations.named("sort", ElementType.LONG).toString());
        assertThrows(IllegalArgumentException.class, () -> KernelOperations.named("sort", ElementType.HALF));
    }
}
