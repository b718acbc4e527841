package dev.gatun.jmh;

import java.io.IOException;
import java.nio.file.Files;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.CUstream;
import jcuda.driver.CUstream_flags;
import jcuda.driver.JCudaDriver;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The launch of {@link QueuedBenchmark} through JCuda at its best: the context stays set, and the parameters are made once. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH calls open() first.
public class JCudaBenchmark {
    @Param("cuda:0")
    public String deviceName;

    private final CUcontext context = new CUcontext();
    private final CUfunction saxpy = new CUfunction();
    private final CUstream stream = new CUstream();
    private Pointer parameters;

    @Setup
    public void open() throws IOException {
        JCudaDriver.setExceptionsEnabled(true);
        JCudaDriver.cuInit(0);
        CUdevice device = new CUdevice();
        JCudaDriver.cuDeviceGet(device, Integer.parseInt(deviceName.substring("cuda:".length())));
        JCudaDriver.cuDevicePrimaryCtxRetain(context, device);
        JCudaDriver.cuCtxSetCurrent(context);
        JCudaDriver.cuStreamCreate(stream, CUstream_flags.CU_STREAM_NON_BLOCKING);
        CUmodule module = new CUmodule();
        JCudaDriver.cuModuleLoadDataEx(
                module, Files.readString(QueuedReport.ptx()), 0, new int[0], Pointer.to(new int[0]));
        JCudaDriver.cuModuleGetFunction(saxpy, module, "saxpy");
        parameters = Pointer.to(
                Pointer.to(new int[] {QueuedBenchmark.ITEMS}),
                Pointer.to(new float[] {2}),
                Pointer.to(zeros()),
                Pointer.to(zeros()));
    }

    private CUdeviceptr zeros() {
        long bytes = (long) QueuedBenchmark.ITEMS * Float.BYTES;
        CUdeviceptr array = new CUdeviceptr();
        JCudaDriver.cuMemAlloc(array, bytes);
        JCudaDriver.cuMemsetD8Async(array, (byte) 0, bytes, stream);
        return array;
    }

    @Setup(Level.Iteration)
    @TearDown(Level.Iteration)
    public void drain() {
        JCudaDriver.cuCtxSetCurrent(context);
        JCudaDriver.cuStreamSynchronize(stream);
    }

    @Benchmark
    public void launch() {
        int group = QueuedBenchmark.GROUP;
        JCudaDriver.cuLaunchKernel(
                saxpy, QueuedBenchmark.ITEMS / group, 1, 1, group, 1, 1, 0, stream, parameters, null);
    }
}
