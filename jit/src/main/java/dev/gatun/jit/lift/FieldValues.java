package dev.gatun.jit.lift;

import java.util.AbstractList;
import java.util.List;

/** The values of one object's fields. It is immutable, and a changed copy shares all chunks but one, since an object may have thousands. */
final class FieldValues extends AbstractList<Value> {
    private static final int CHUNK = 64;

    private final Value[][] chunks;
    private final int size;

    private FieldValues(Value[][] chunks, int size) {
        this.chunks = chunks;
        this.size = size;
    }

    static FieldValues of(List<Value> values) {
        if (values instanceof FieldValues same) return same;
        Value[][] chunks = new Value[Math.ceilDiv(values.size(), CHUNK)][];
        for (int k = 0; k < chunks.length; k++)
            chunks[k] = values.subList(k * CHUNK, Math.min(values.size(), (k + 1) * CHUNK))
                    .toArray(new Value[0]);
        return new FieldValues(chunks, values.size());
    }

    FieldValues with(int field, Value value) {
        Value[][] changed = chunks.clone();
        changed[field / CHUNK] = chunks[field / CHUNK].clone();
        changed[field / CHUNK][field % CHUNK] = value;
        return new FieldValues(changed, size);
    }

    @Override
    public Value get(int field) {
        return chunks[field / CHUNK][field % CHUNK];
    }

    @Override
    public int size() {
        return size;
    }
}
