package dev.gatun;

import dev.gatun.runtime.store.Store;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.tools.JavaFileObject.Kind;

/** A store in a map, and devices that use one. A new class loader over it is as good as a second process. */
public final class MemoryStore implements Store {
    final Map<List<Object>, byte[]> entries = new ConcurrentHashMap<>();

    @Override
    public byte[] read(Kind kind, byte[] key) {
        return entries.get(List.of(kind, ByteBuffer.wrap(key)));
    }

    @Override
    public boolean write(Kind kind, byte[] key, String name, String target, byte[] content) {
        entries.put(List.of(kind, ByteBuffer.wrap(key)), content);
        return true;
    }

    /** Opens a real device, or {@code interpreter}. */
    public Device open(String name) {
        if (name.equals("interpreter")) return open(new InterpreterBackend());
        TestDevices.assumePresent(name);
        return new Device(-1, this, Catalog.open(name, DeviceOptions.defaults()));
    }

    Device open(InterpreterBackend backend) {
        backend.target = "the interpreter";
        return new Device(-1, this, backend);
    }
}
