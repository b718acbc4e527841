package dev.gatun.runtime.jvm;

import dev.gatun.jit.ir.Space;
import dev.gatun.runtime.backend.Buffer;
import dev.gatun.runtime.backend.GroupItem;
import dev.gatun.runtime.backend.Groups;
import dev.gatun.runtime.backend.InitialiserCheck;
import dev.gatun.runtime.backend.JavaBackend;
import dev.gatun.runtime.lanes.LaneSettings;
import dev.gatun.runtime.lanes.Lanes;
import dev.gatun.runtime.threads.Pool;
import org.jspecify.annotations.Nullable;

/** One open {@code jvm} device. */
final class JvmBackend implements JavaBackend {
    private final JvmProvider provider;
    private final Lanes lanes;
    private final Pool<ItemLoop> loops = new Pool<>();

    JvmBackend(JvmProvider provider, LaneSettings settings) {
        this.provider = provider;
        this.lanes = new Lanes(settings);
    }

    @Override
    public String name() {
        return provider.name();
    }

    @Override
    public String description() {
        return provider.description(0);
    }

    @Override
    public boolean sharesHostMemory() {
        return true;
    }

    @Override
    public @Nullable Buffer allocate(long bytes) {
        return ArenaBuffer.allocate(bytes);
    }

    @Override
    public Buffer borrow(long address, long bytes) {
        return ArenaBuffer.borrow(address, bytes);
    }

    @Override
    public void run(Object body, Space space, long width, long height, long depth, InitialiserCheck initialisers) {
        ItemLoop loop = loops.take();
        if (loop == null) {
            loop = new ItemLoop(lanes);
        }
        try {
            loop.launch(body, space, width, height, depth, initialisers);
        } finally {
            loops.give(loop);
        }
    }

    @Override
    public void run(Object body, Groups groups, GroupItem.Caller caller, InitialiserCheck initialisers) {
        new GroupLaunch(this, body, groups, caller, initialisers).run(lanes);
    }

    @Override
    public int subgroupSize() {
        return provider.subgroupSize();
    }

    @Override
    public void close() {
        lanes.close();
    }
}
