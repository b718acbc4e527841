package dev.gatun.runtime.cuda;

import dev.gatun.DeviceException;
import dev.gatun.bindings.CudaLibrary;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ptx.PtxEmitter;
import dev.gatun.runtime.backend.Backend;
import dev.gatun.runtime.backend.Provider;
import dev.gatun.runtime.lanes.LaneSettings;
import dev.gatun.runtime.threads.Background;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** Finds the NVIDIA GPUs. The driver is started once in a process, by the first question about them. */
public final class CudaProvider implements Provider {
    private static final AtomicBoolean LINKING = new AtomicBoolean();

    private record Census(int count, Optional<String> problem) {
        static final Census TAKEN = take();

        private static Census take() {
            Optional<String> missing = CudaLibrary.problem();
            if (missing.isPresent()) {
                return new Census(0, missing);
            }
            try {
                int count = Driver.start();
                return new Census(count, count > 0 ? Optional.empty() : Optional.of("the NVIDIA driver finds no GPU"));
            } catch (DeviceException | UnsatisfiedLinkError e) {
                return new Census(0, Optional.of(String.valueOf(e.getMessage())));
            }
        }
    }

    @Override
    public String name() {
        return "cuda";
    }

    @Override
    public Optional<String> problem() {
        return Census.TAKEN.problem();
    }

    @Override
    public boolean isNumbered() {
        return true;
    }

    @Override
    public int count() {
        return Census.TAKEN.count();
    }

    @Override
    public String description(int ordinal) {
        return Driver.describe(Driver.device(ordinal));
    }

    @Override
    public Backend open(int ordinal, LaneSettings lanes) {
        return CudaBackend.open(deviceName(ordinal), ordinal, lanes);
    }

    @Override
    public boolean expectOpen() {
        if (CudaLibrary.problem().isPresent()) {
            return false;
        }
        if (!LINKING.getAndSet(true)) {
            Background.start("gatun-cuda-link", Driver::link);
        }
        return true;
    }

    @Override
    public void warmEmitter(Function function) {
        PtxEmitter.emit(function);
    }
}
