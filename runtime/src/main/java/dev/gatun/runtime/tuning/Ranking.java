package dev.gatun.runtime.tuning;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one measurement found, by the candidates' names. One that did not accept the measured arguments is in neither part.
 *
 * @param nanos the median time of each candidate that worked, the fastest first
 * @param rejected why each of the others is not to be used
 */
public record Ranking(Map<String, Long> nanos, Map<String, String> rejected) {
    /** For a key that could not be measured. */
    static final Ranking NONE = new Ranking(Map.of(), Map.of());

    private static final int VERSION = 1;
    private static final int LONGEST_REASON = 1000;

    /** Returns null for another version or a damaged entry. */
    public static @Nullable Ranking read(byte[] bytes) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            if (in.readInt() != VERSION) {
                return null;
            }
            Ranking ranking = new Ranking(new LinkedHashMap<>(), new LinkedHashMap<>());
            for (int left = in.readInt(); left > 0; left--) {
                ranking.nanos.put(in.readUTF(), in.readLong());
            }
            for (int left = in.readInt(); left > 0; left--) {
                ranking.rejected.put(in.readUTF(), in.readUTF());
            }
            return in.available() == 0 && !ranking.nanos.isEmpty() ? ranking : null;
        } catch (IOException e) {
            return null;
        }
    }

    public byte[] write() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeInt(VERSION);
            out.writeInt(nanos.size());
            for (Map.Entry<String, Long> each : nanos.entrySet()) {
                out.writeUTF(each.getKey());
                out.writeLong(each.getValue());
            }
            out.writeInt(rejected.size());
            for (Map.Entry<String, String> each : rejected.entrySet()) {
                out.writeUTF(each.getKey());
                out.writeUTF(each.getValue()
                        .substring(0, Math.min(LONGEST_REASON, each.getValue().length())));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
