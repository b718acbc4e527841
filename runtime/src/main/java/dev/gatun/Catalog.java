package dev.gatun;

import dev.gatun.runtime.backend.Backend;
import dev.gatun.runtime.backend.Provider;
import dev.gatun.runtime.cpu.CpuProvider;
import dev.gatun.runtime.cuda.CudaProvider;
import dev.gatun.runtime.jvm.JvmProvider;
import dev.gatun.runtime.lanes.LaneSettings;
import dev.gatun.runtime.threads.Log;
import dev.gatun.runtime.ze.ZeProvider;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The back ends in order of preference, and the names of their devices. A back end is probed only when asked about. */
final class Catalog {
    static final String VARIABLE = "GATUN_DEVICE";

    /** Any number of this many digits fits an int. */
    private static final int MAX_DIGITS = 9;

    private static final Provider JVM = new JvmProvider();
    private static final Provider CUDA = new CudaProvider();
    private static final Provider ZE = new ZeProvider();

    private Catalog() {}

    private static List<Provider> providers(DeviceOptions options) {
        return List.of(CUDA, ZE, new CpuProvider(options.isa()), JVM);
    }

    static List<DeviceInfo> list() {
        List<DeviceInfo> devices = new ArrayList<>();
        for (Provider provider : providers(DeviceOptions.defaults())) {
            if (provider.problem().isEmpty()) {
                for (int ordinal = 0; ordinal < provider.count(); ordinal++) {
                    devices.add(new DeviceInfo(provider.deviceName(ordinal), provider.description(ordinal)));
                }
            }
        }
        return List.copyOf(devices);
    }

    static Map<String, String> unavailable(DeviceOptions options) {
        Map<String, String> reasons = new LinkedHashMap<>();
        for (Provider provider : providers(options)) {
            provider.problem().ifPresent(reason -> reasons.put(provider.name(), reason));
        }
        return Collections.unmodifiableMap(reasons);
    }

    /** Opens the best device, given the value of {@link #VARIABLE}. */
    static Backend best(@Nullable String chosen, DeviceOptions options) {
        if (chosen != null && !chosen.isBlank()) {
            try {
                return open(chosen.strip(), options);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(VARIABLE + ": " + e.getMessage(), e.getCause());
            } catch (DeviceException e) {
                throw new DeviceException(VARIABLE + ": " + e.getMessage(), e.getCause());
            }
        }
        for (Provider provider : providers(options)) {
            if (!provider.equals(JVM) && probeToOpen(provider).isEmpty()) {
                return provider.open(0, options.lanes());
            }
        }
        Log.write(
                Level.INFO,
                "Kernels run as plain Java on jvm, since no other device is present: " + unavailable(options));
        return JVM.open(0, options.lanes());
    }

    static Backend open(String name, DeviceOptions options) {
        int colon = name.indexOf(':');
        String prefix = colon < 0 ? name : name.substring(0, colon);
        int ordinal = colon < 0 ? 0 : parseOrdinal(name.substring(colon + 1));
        List<String> forms = new ArrayList<>();
        for (Provider provider : providers(options)) {
            if (provider.name().equals(prefix) && ordinal >= 0 && (colon < 0 || provider.isNumbered())) {
                return open(provider, ordinal, options.lanes());
            }
            forms.add(provider.isNumbered() ? provider.name() + ":N" : provider.name());
        }
        throw new IllegalArgumentException(
                "No device is named \"" + name + "\". The names are " + String.join(", ", forms) + ".");
    }

    private static Backend open(Provider provider, int ordinal, LaneSettings lanes) {
        Optional<String> problem = probeToOpen(provider);
        if (problem.isPresent()) {
            throw new DeviceException(provider.deviceName(ordinal) + " is not available: " + problem.get());
        }
        if (ordinal >= provider.count()) {
            throw new DeviceException(provider.deviceName(ordinal) + " is not available: the last such device is "
                    + provider.deviceName(provider.count() - 1));
        }
        return provider.open(ordinal, lanes);
    }

    private static Optional<String> probeToOpen(Provider provider) {
        if (provider.expectOpen()) {
            CompilerWarmup.start(provider);
        }
        return provider.problem();
    }

    /** Returns -1 unless the text is a number in plain decimal digits. */
    private static int parseOrdinal(String digits) {
        if (digits.isEmpty() || digits.length() > MAX_DIGITS) {
            return -1;
        }
        for (int i = 0; i < digits.length(); i++) {
            if (digits.charAt(i) < '0' || digits.charAt(i) > '9') {
                return -1;
            }
        }
        return Integer.parseInt(digits);
    }
}
