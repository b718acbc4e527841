package dev.gatun.runtime.gpu;

import dev.gatun.runtime.backend.Channel;
import dev.gatun.runtime.backend.Code;
import dev.gatun.runtime.backend.JavaArrays;
import dev.gatun.runtime.backend.Launch;
import dev.gatun.runtime.backend.Scratch;
import dev.gatun.runtime.backend.Step;

/** One blocking caller's stream, with its scratch memory and its staging of Java arrays. */
final class GpuChannel implements Channel {

    private final ChannelPool pool;
    private final Scratch scratch;
    private final KernelStream kernels;
    private final GpuStream stream;
    private final Staging staging;

    /** Whether nothing is queued and no fault is recorded. Only then can another caller have this channel. */
    private boolean settled;

    private GpuChannel(GpuContext context, ChannelPool pool, Scratch scratch, KernelStream kernels) {

        this.pool = pool;
        this.scratch = scratch;
        this.kernels = kernels;
        stream = kernels.stream();
        staging = new Staging(context, stream, kernels.spare(), new HostCopy(pool.lanes()));
        settled = true;
    }

    static GpuChannel create(GpuContext context, ChannelPool pool, Scratch scratch) {
        return new GpuChannel(context, pool, scratch, KernelStream.create(context, pool, Staging.SMALL_BYTES));
    }

    @Override
    public long scratch(long bytes) {
        return scratch.reserve(bytes);
    }

    void zeroFill(long address, long bytes) {
        settled = false;
        stream.zeroFill(address, bytes);
    }

    @Override
    public void upload(Object array, long address) {
        upload(array, 0, JavaArrays.byteSize(array), address);
    }

    @Override
    public void download(long address, Object array) {
        download(address, array, 0, JavaArrays.byteSize(array));
    }

    void upload(Object array, long arrayOffset, long bytes, long address) {
        settled = false;
        staging.upload(array, arrayOffset, bytes, address);
    }

    void download(long address, Object array, long arrayOffset, long bytes) {
        settled = false;
        staging.download(address, array, arrayOffset, bytes);
    }

    /** Each address is of device or pinned memory. */
    void copy(long target, long source, long bytes) {
        settled = false;
        stream.copy(target, source, bytes);
    }

    @Override
    public void launch(Code code, Launch launch) {
        settled = false;
        kernels.launch((GpuCode) code, launch, 0, stream);
    }

    @Override
    public boolean await(long[] faultRecord) {
        staging.finish();
        boolean faulted = kernels.hasFault();
        if (faulted) {
            kernels.readFault(faultRecord);
            kernels.clearFault();
        }
        settled = true;
        return !faulted;
    }

    /** Queues foreign work, and waits for it. */
    void run(Step.Foreign work) {
        settled = false;
        stream.issue(work);
        stream.await();
        settled = true;
    }

    /** Waits for copies and fills, when no kernel was launched. */
    void awaitCopies() {
        staging.finish();
        settled = true;
    }

    @Override
    public void release() {
        if (settled) {
            scratch.trim();
            pool.giveBack(this);
        } else {
            try {
                destroy();
            } finally {
                pool.forgetOne();
            }
        }
    }

    /** Only for an idle channel. */
    void freeScratch() {
        scratch.free();
    }

    void destroy() {
        kernels.destroy();
        staging.destroy();
        scratch.free();
    }
}
