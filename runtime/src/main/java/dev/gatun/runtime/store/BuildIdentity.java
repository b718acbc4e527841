package dev.gatun.runtime.store;

import dev.gatun.Device;
import dev.gatun.jit.Kernel;
import dev.gatun.jit.ir.Digest;
import dev.gatun.runtime.threads.Log;
import dev.gatun.x86.Isa;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.System.Logger.Level;
import java.net.URISyntaxException;
import java.security.CodeSource;
import java.util.Enumeration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * A hash of the classes that decide what is stored. It covers each one's name, length and CRC-32, which a jar lists without
 * being inflated, so it is the same from separate jars, a fat jar or folders, and on any machine.
 */
final class BuildIdentity {
    /** Below the API's own package. Others, such as the command's, may or may not be in the same jar. */
    private static final Set<String> PACKAGES =
            Set.of("jit", "x86", "runtime", "compile", "cuda", "tune", "dispatch", "bind", "ze");

    private static final String API = Device.class.getPackageName().replace('.', '/') + "/";

    private static final class Own {
        static final byte @Nullable [] HASH = compute();
    }

    private BuildIdentity() {}

    /** Null if the classes cannot be listed. Callers must not change it. */
    static byte @Nullable [] own() {
        return Own.HASH;
    }

    /** The identity of the classes in these jars and folders. */
    static byte[] of(Set<File> places) throws IOException {
        Map<String, Long> classes = new TreeMap<>();
        for (File place : places) {
            if (place.isDirectory()) {
                addFolder(new File(place, API), API, classes);
                continue;
            }
            try (ZipFile jar = new ZipFile(place)) {
                for (Enumeration<? extends ZipEntry> entries = jar.entries(); entries.hasMoreElements(); ) {
                    ZipEntry entry = entries.nextElement();
                    if (counts(entry.getName()) && isClass(entry.getName())) {
                        classes.put(entry.getName(), (entry.getSize() << 32) | entry.getCrc());
                    }
                }
            }
        }
        for (Class<?> type : anchors()) {
            if (!classes.containsKey(type.getName().replace('.', '/') + ".class")) {
                throw new IOException(type.getName() + " is not in " + places);
            }
        }
        return Digest.of(classes.toString());
    }

    /** Where the three modules were loaded from. */
    static Set<File> places() throws IOException {
        Set<File> places = new HashSet<>();
        for (Class<?> type : anchors()) {
            CodeSource source = type.getProtectionDomain().getCodeSource();
            if (source == null || source.getLocation() == null) {
                throw new IOException("the loader of " + type.getName() + " does not say where it is from");
            }
            try {
                places.add(new File(source.getLocation().toURI()));
            } catch (URISyntaxException | IllegalArgumentException e) {
                throw new IOException(source.getLocation() + " is neither a jar file nor a folder", e);
            }
        }
        return places;
    }

    private static List<Class<?>> anchors() {
        return List.of(Kernel.class, Isa.class, Store.class);
    }

    private static byte @Nullable [] compute() {
        try {
            return of(places());
        } catch (IOException | RuntimeException e) {
            Log.write(
                    Level.WARNING,
                    "Compiled code is not stored, since this build of Gatun cannot be identified: " + e.getMessage());
            return null;
        }
    }

    private static void addFolder(File folder, String prefix, Map<String, Long> classes) throws IOException {
        for (String child : Objects.requireNonNullElse(folder.list(), new String[0])) {
            String name = prefix + child;
            if (isClass(name)) {
                try (InputStream in = new FileInputStream(new File(folder, child))) {
                    byte[] bytes = in.readAllBytes();
                    CRC32 crc = new CRC32();
                    crc.update(bytes);
                    classes.put(name, ((long) bytes.length << 32) | crc.getValue());
                }
            } else if (!child.contains(".") && counts(name + "/")) {
                addFolder(new File(folder, child), name + "/", classes);
            }
        }
    }

    private static boolean isClass(String name) {
        return name.endsWith(".class") && !name.endsWith("-info.class");
    }

    private static boolean counts(String name) {
        int slash = name.indexOf('/', API.length());
        return name.startsWith(API) && (slash < 0 || PACKAGES.contains(name.substring(API.length(), slash)));
    }
}
