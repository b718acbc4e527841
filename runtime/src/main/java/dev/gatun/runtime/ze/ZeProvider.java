package dev.gatun.runtime.ze;

import dev.gatun.DeviceException;
import dev.gatun.bindings.ZeLibrary;
import dev.gatun.bindings.ze.Ze;
import dev.gatun.runtime.backend.Backend;
import dev.gatun.runtime.backend.Provider;
import dev.gatun.runtime.lanes.LaneSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds the GPUs that have a Level Zero driver. The loader is started once in a process, by the first question about them. */
public final class ZeProvider implements Provider {
    private record Census(List<ZeContext> gpus, Optional<String> problem) {
        static final Census TAKEN = take();

        private static Census take() {
            Optional<String> missing = ZeLibrary.problem();
            if (missing.isPresent()) {
                return new Census(List.of(), missing);
            }
            try {
                Calls.check("zeInit", Ze.zeInit(Ze.ZE_INIT_FLAG_GPU_ONLY()));
                List<String> reasons = new ArrayList<>(List.of("Level Zero finds no GPU that Gatun can use"));
                List<ZeContext> gpus = new ArrayList<>();
                for (Hardware hardware : Hardware.discover(reasons)) {
                    gpus.add(new ZeContext("ze:" + gpus.size(), hardware));
                }
                return new Census(gpus, gpus.isEmpty() ? Optional.of(String.join("; ", reasons)) : Optional.empty());
            } catch (DeviceException | UnsatisfiedLinkError e) {
                return new Census(List.of(), Optional.of(String.valueOf(e.getMessage())));
            }
        }
    }

    @Override
    public String name() {
        return "ze";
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
        return Census.TAKEN.gpus().size();
    }

    @Override
    public String description(int ordinal) {
        return Census.TAKEN.gpus().get(ordinal).hardware().description();
    }

    @Override
    public Backend open(int ordinal, LaneSettings lanes) {
        return new ZeBackend(
                deviceName(ordinal), Census.TAKEN.gpus().get(ordinal).retain(), lanes);
    }
}
