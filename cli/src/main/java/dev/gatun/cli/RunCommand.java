package dev.gatun.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "run",
        description = "Compiles and runs a program with Gatun on its class path.",
        footer = "%nDevice.best() opens the device that GATUN_DEVICE names, if it is set.")
final class RunCommand implements Callable<Integer> {
    @Mixin
    private Execution execution = new Execution();

    @Override
    public Integer call() throws ReflectiveOperationException {
        return execution.run(_ -> {});
    }
}
