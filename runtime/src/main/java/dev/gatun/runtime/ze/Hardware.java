package dev.gatun.runtime.ze;

import dev.gatun.DeviceException;
import dev.gatun.bindings.ze.Ze;
import dev.gatun.bindings.ze.ze_command_queue_group_properties_t;
import dev.gatun.bindings.ze.ze_device_compute_properties_t;
import dev.gatun.bindings.ze.ze_device_memory_properties_t;
import dev.gatun.bindings.ze.ze_device_module_properties_t;
import dev.gatun.bindings.ze.ze_device_properties_t;
import dev.gatun.bindings.ze.ze_driver_properties_t;
import dev.gatun.jit.spirv.Features;
import dev.gatun.jit.spirv.SpirvEmitter;
import dev.gatun.runtime.backend.Groups;
import dev.gatun.runtime.backend.HostMemory;
import dev.gatun.runtime.gpu.Tiling;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * A GPU and its properties.
 *
 * @param identity what decides its native code: the model and the driver's version
 * @param queueGroup the ordinal of the engines that both compute and copy
 * @param timerMask the bits that a timestamp has
 */
public record Hardware(
        MemorySegment driver,
        MemorySegment device,
        String model,
        String identity,
        boolean integrated,
        int executionUnits,
        long memoryBytes,
        long maxAllocation,
        int maxGroupSize,
        int sharedBytes,
        int subgroupSize,
        Features features,
        int queueGroup,
        double nanosPerTick,
        long timerMask) {
    private static final int SPIRV_1_2 = 0x10002;

    /** Lists the GPUs that can run Gatun's kernels, and adds a reason for each other device. */
    static List<Hardware> discover(List<String> unfit) {
        List<Hardware> found = new ArrayList<>();
        for (MemorySegment driver : Calls.handles("zeDriverGet", Ze::zeDriverGet)) {
            for (MemorySegment device :
                    Calls.handles("zeDeviceGet", (count, out) -> Ze.zeDeviceGet(driver, count, out))) {
                try (Arena arena = Arena.ofConfined()) {
                    found.add(read(arena, driver, device));
                } catch (DeviceException e) {
                    unfit.add(String.valueOf(e.getMessage()));
                }
            }
        }
        return found;
    }

    String description() {
        return model + ", " + executionUnits + " execution units, " + (memoryBytes >> 20) + " MiB"
                + (features.doubles() ? "" : ", no double precision");
    }

    private static Hardware read(Arena arena, MemorySegment driver, MemorySegment device) {
        MemorySegment general =
                Calls.struct(arena, ze_device_properties_t.layout(), Ze.ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2());
        Calls.check("zeDeviceGetProperties", Ze.zeDeviceGetProperties(device, general));
        String model = ze_device_properties_t.name(general).getString(0).strip();
        if (ze_device_properties_t.type(general) != Ze.ZE_DEVICE_TYPE_GPU()) {
            throw new DeviceException(model + " is not a GPU");
        }
        MemorySegment compute = Calls.struct(
                arena, ze_device_compute_properties_t.layout(), Ze.ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES());
        Calls.check("zeDeviceGetComputeProperties", Ze.zeDeviceGetComputeProperties(device, compute));
        int maxGroupSize = Math.min(
                ze_device_compute_properties_t.maxTotalGroupSize(compute),
                ze_device_compute_properties_t.maxGroupSizeX(compute));
        if (maxGroupSize < Tiling.BLOCK_THREADS) {
            throw new DeviceException(
                    model + " has groups of only " + maxGroupSize + " items, not " + Tiling.BLOCK_THREADS);
        }
        int subgroupSize = subgroupSize(compute);
        int timerBits = ze_device_properties_t.timestampValidBits(general);
        return new Hardware(
                driver,
                device,
                model,
                identity(arena, driver, general),
                (ze_device_properties_t.flags(general) & Ze.ZE_DEVICE_PROPERTY_FLAG_INTEGRATED()) != 0,
                ze_device_properties_t.numSlices(general)
                        * ze_device_properties_t.numSubslicesPerSlice(general)
                        * ze_device_properties_t.numEUsPerSubslice(general),
                memoryBytes(arena, device),
                ze_device_properties_t.maxMemAllocSize(general),
                Math.min(maxGroupSize, Groups.MAX_SIZE),
                ze_device_compute_properties_t.maxSharedLocalMemory(compute),
                subgroupSize > 0 ? subgroupSize : SpirvEmitter.USUAL_SUBGROUP,
                features(arena, device, model, subgroupSize > 0),
                queueGroup(arena, device, model),
                1e9 / (double) Math.max(1, ze_device_properties_t.timerResolution(general)),
                timerBits > 0 && timerBits < Long.SIZE ? (1L << timerBits) - 1 : -1);
    }

    private static String identity(Arena arena, MemorySegment driver, MemorySegment general) {
        MemorySegment properties =
                Calls.struct(arena, ze_driver_properties_t.layout(), Ze.ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES());
        Calls.check("zeDriverGetProperties", Ze.zeDriverGetProperties(driver, properties));
        return "device " + Integer.toHexString(ze_device_properties_t.vendorId(general)) + ":"
                + Integer.toHexString(ze_device_properties_t.deviceId(general)) + " with driver "
                + Integer.toHexString(ze_driver_properties_t.driverVersion(properties));
    }

    /** Returns 0 if the device has none of the sizes that the compiler has. */
    private static int subgroupSize(MemorySegment compute) {
        int count = Math.min(ze_device_compute_properties_t.numSubGroupSizes(compute), Ze.ZE_SUBGROUPSIZE_COUNT());
        for (int wanted : new int[] {SpirvEmitter.USUAL_SUBGROUP, 32, 8}) {
            for (int k = 0; k < count; k++) {
                if (ze_device_compute_properties_t.subGroupSizes(compute, k) == wanted) {
                    return wanted;
                }
            }
        }
        return 0;
    }

    private static Features features(Arena arena, MemorySegment device, String model, boolean subgroups) {
        MemorySegment module = Calls.struct(
                arena, ze_device_module_properties_t.layout(), Ze.ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES());
        Calls.check("zeDeviceGetModuleProperties", Ze.zeDeviceGetModuleProperties(device, module));
        if (ze_device_module_properties_t.spirvVersionSupported(module) < SPIRV_1_2) {
            throw new DeviceException(model + " does not take SPIR-V 1.2");
        }
        int flags = ze_device_module_properties_t.flags(module);
        int floats = ze_device_module_properties_t.fp32flags(module);
        return new Features(
                (flags & Ze.ZE_DEVICE_MODULE_FLAG_FP64()) != 0,
                (flags & Ze.ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS()) != 0,
                (floats & Ze.ZE_DEVICE_FP_FLAG_DENORM()) != 0,
                (floats & Ze.ZE_DEVICE_FP_FLAG_ROUNDED_DIVIDE_SQRT()) != 0,
                subgroups,
                ze_device_module_properties_t.maxArgumentsSize(module));
    }

    /** Arrays are in the first of the device's memories. */
    private static long memoryBytes(Arena arena, MemorySegment device) {
        List<MemorySegment> memories = Calls.list(
                arena,
                "zeDeviceGetMemoryProperties",
                ze_device_memory_properties_t.layout(),
                Ze.ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES(),
                (count, out) -> Ze.zeDeviceGetMemoryProperties(device, count, out));
        return memories.isEmpty()
                ? HostMemory.likelyCapacity()
                : ze_device_memory_properties_t.totalSize(memories.getFirst());
    }

    private static int queueGroup(Arena arena, MemorySegment device, String model) {
        List<MemorySegment> groups = Calls.list(
                arena,
                "zeDeviceGetCommandQueueGroupProperties",
                ze_command_queue_group_properties_t.layout(),
                Ze.ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES(),
                (count, out) -> Ze.zeDeviceGetCommandQueueGroupProperties(device, count, out));
        int both = Ze.ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE() | Ze.ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY();
        for (int ordinal = 0; ordinal < groups.size(); ordinal++) {
            if ((ze_command_queue_group_properties_t.flags(groups.get(ordinal)) & both) == both) {
                return ordinal;
            }
        }
        throw new DeviceException(model + " has no queue that both computes and copies");
    }
}
