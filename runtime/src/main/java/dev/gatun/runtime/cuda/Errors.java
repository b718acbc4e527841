package dev.gatun.runtime.cuda;

import dev.gatun.bindings.cuda.Cuda;
import dev.gatun.cuda.CudaException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** What the driver's error codes mean for a user. The numbers are those of {@code CUresult}, which never change. */
final class Errors {
    private Errors() {}

    /** The exception for a failed call. The detail, such as a compiler's log, may be empty. */
    static CudaException of(String call, int code, String detail) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocate(ValueLayout.ADDRESS);
            String name = Cuda.cuGetErrorName(code, text) == Driver.SUCCESS ? string(text) : "error " + code;
            String meaning = Cuda.cuGetErrorString(code, text) == Driver.SUCCESS ? " (" + string(text) + ")" : "";
            String message = call + " failed with " + name + meaning + ". " + hint(code) + "\n" + detail;
            return new CudaException(message.strip(), call, code, name);
        }
    }

    /** Whether the context refuses all work after this error, for as long as the process lives. */
    static boolean isSticky(int code) {
        return switch (code) {
            // Uncorrectable ECC and NVLink errors, and one that the GPU contained.
            case 214, 220, 226 -> true;
            // A kernel's exceptions: bad addresses and instructions, the watchdog, assert and trap.
            case 700, 702, 710, 714, 715, 716, 717, 718, 719, 721 -> true;
            // The MPS server or an external device ended the work.
            case 810, 911 -> true;
            default -> false;
        };
    }

    private static String hint(int code) {
        return switch (code) {
            case 1 ->
                "An argument is out of range. For a launch, compare the grid and the shared bytes with the device's limits.";
            case 2 -> "Close arrays that are no longer needed; nvidia-smi shows what other processes hold.";
            case 3 -> "The driver cannot be used in a process that was forked from one that had started it.";
            case 4 -> "The process is ending. Finish GPU work before it does, and not in a shutdown hook.";
            case 34 -> "The toolkit's stub libcuda was loaded. Take its stubs folder off LD_LIBRARY_PATH.";
            case 36, 222 ->
                "Install a newer driver, or build the module with a toolkit that is no newer than the driver.";
            case 46 -> "Another process may hold the GPU in exclusive mode; see nvidia-smi.";
            case 100, 101 ->
                "See whether nvidia-smi lists the GPU, and whether CUDA_VISIBLE_DEVICES or a container hides it.";
            case 102 -> "This virtual GPU has no licence for CUDA.";
            case 200, 300 -> "The module must be whole PTX, cubin or fatbin, as from nvcc --ptx, --cubin or --fatbin.";
            case 201, 709 ->
                "Another library may have reset the GPU, as cudaDeviceReset does. Close the device and open it again.";
            case 209 -> "Build the module for this GPU's compute capability, or as PTX.";
            case 214, 220 -> "The hardware reports a fault; see nvidia-smi -q and the system's log.";
            case 218 -> "ptxas shows the same errors without a GPU.";
            case 221, 223 ->
                "The driver cannot compile PTX. Install its libnvidia-ptxjitcompiler, and unset CUDA_DISABLE_PTX_JIT.";
            case 302 -> "The module uses a symbol that it does not define. Link it first, or build it without -rdc.";
            case 304 -> "The system refused the driver something, such as access to /dev/nvidia* or locked memory.";
            case 400 -> "A handle was destroyed, or belongs to another GPU.";
            case 500 -> "C++ mangles names, unless they are declared extern \"C\".";
            case 701 -> "The kernel needs too many registers for a group of this size. Use smaller groups.";
            case 702 ->
                "This GPU drives a display, which limits a kernel's time. Split the work into shorter launches.";
            case 710 -> "An assert in a foreign kernel failed, and its message is on standard error.";
            case 226, 700, 714, 715, 716, 717, 718, 719, 721 ->
                "A foreign or unchecked kernel faulted, perhaps before this call. Running under compute-sanitizer names its line.";
            case 801 -> "This GPU, driver or system lacks the feature.";
            case 802 -> "A service that the GPUs need, such as nvidia-fabricmanager, is not running.";
            case 803, 804 ->
                "libcuda and the kernel module differ in version. Reboot after an update, or remove the compat package.";
            case 805, 806, 807, 808, 809, 810 -> "See the log of the MPS server.";
            case 900, 901, 902, 903, 904, 905, 906, 907, 908 ->
                "Work that is being recorded must not wait, or use another stream.";
            case 999 ->
                "See the system's log for the driver's messages. After a suspend, reloading nvidia_uvm may help.";
            default -> "The CUDA Driver API's list of CUresult values explains the code " + code + ".";
        };
    }

    private static String string(MemorySegment pointer) {
        MemorySegment text = pointer.get(ValueLayout.ADDRESS, 0);
        return text.address() == 0 ? "" : text.reinterpret(Integer.MAX_VALUE).getString(0);
    }
}
