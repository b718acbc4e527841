package dev.gatun.jmh;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.jmh.support.DeviceProfiler;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs JMH itself on a benchmark that uses the support classes. */
class DeviceProfilerTest {
    private static RunResult run(String method) throws RunnerException {
        return new Runner(new OptionsBuilder()
                        .include(QueuedBenchmark.class.getName() + "." + method)
                        .param("deviceName", "jvm")
                        .mode(Mode.SingleShotTime)
                        .timeUnit(TimeUnit.MICROSECONDS)
                        .forks(0)
                        .warmupIterations(0)
                        .measurementIterations(2)
                        .addProfiler(DeviceProfiler.class)
                        .verbosity(VerboseMode.SILENT)
                        .shouldFailOnError(true)
                        .build())
                .runSingle();
    }

    @Test
    void theDevicesTimeIsAPartOfTheWhole() throws RunnerException {
        RunResult run = run("replay");
        Result<?> device = run.getSecondaryResults().get("device.time");
        assertEquals("us/op", device.getScoreUnit());
        assertTrue(
                device.getScore() > 0
                        && device.getScore() <= run.getPrimaryResult().getScore(),
                device.toString());
    }

    @Test
    void workThatIsOnlyQueuedHasNoDeviceTime() throws RunnerException {
        assertEquals(Set.of(), run("lambda").getSecondaryResults().keySet());
    }
}
