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
import java.util.function.Predicate;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * A hash of the classes that decide what is stored. It covers each one's name, length and CRC-32, which a jar lists without
 * being inflated, so it is the same from separate jars, a fat jar or folders, and on any machine.
 */
public final class BuildIdentity {
    /** Below the API's own package. Others, such as the command's, may or may not be in the same jar. */
    private static final Set<String> PACKAGES =
            Set.of("jit", "x86", "runtime", "compile", "cuda", "tune", "dispatch", "bind", "ze", "lanes");

    private static final String API = Device.class.getPackageName().replace('.', '/') + "/";

    private static final class Own {
        static final byte @Nullable [] HASH = compute();
    }

    private BuildIdentity() {}

    /** Null if the classes cannot be listed. Callers must not change it. */
    static byte @Nullable [] own() {
        return Own.HASH;
    }

    /** A hash of Gatun's build and of the classes in another's package and below it, or null if they cannot be listed. */
    public static byte @Nullable [] with(Class<?> anchor) {
        byte[] own = own();
        String prefix = anchor.getName().replace('.', '/').replaceFirst("[^/]*$", "");
        try {
            Map<String, Long> classes = list(Set.of(placeOf(anchor)), prefix, name -> name.startsWith(prefix));
            return own == null || classes.isEmpty() ? null : Digest.of(own, Digest.of(classes.toString()));
        } catch (IOException e) {
            Log.write(Level.DEBUG, "The build of " + anchor.getName() + " cannot be identified: " + e.getMessage());
            return null;
        }
    }

    private static Map<String, Long> list(Set<File> places, String prefix, Predicate<String> counts)
            throws IOException {
        Map<String, Long> classes = new TreeMap<>();
        for (File place : places) {
            if (place.isDirectory()) {
                addFolder(new File(place, prefix), prefix, counts, classes);
                continue;
            }
            try (ZipFile jar = new ZipFile(place)) {
                for (Enumeration<? extends ZipEntry> entries = jar.entries(); entries.hasMoreElements(); ) {
                    ZipEntry entry = entries.nextElement();
                    if (counts.test(entry.getName()) && isClass(entry.getName())) {
                        classes.put(entry.getName(), (entry.getSize() << 32) | entry.getCrc());
                    }
                }
            }
        }
        return classes;
    }

    /** The identity of the classes in these jars and folders. */
    static byte[] of(Set<File> places) throws IOException {
        Map<String, Long> classes = list(places, API, BuildIdentity::counts);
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
            places.add(placeOf(type));
        }
        return places;
    }

    private static File placeOf(Class<?> type) throws IOException {
        CodeSource source = type.getProtectionDomain().getCodeSource();
        if (source == null || source.getLocation() == null) {
            throw new IOException("the loader of " + type.getName() + " does not say where it is from");
        }
        try {
            return new File(source.getLocation().toURI());
        } catch (URISyntaxException | IllegalArgumentException e) {
            throw new IOException(source.getLocation() + " is neither a jar file nor a folder", e);
        }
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

    private static void addFolder(File folder, String prefix, Predicate<String> counts, Map<String, Long> classes)
            throws IOException {
        for (String child : Objects.requireNonNullElse(folder.list(), new String[0])) {
            String name = prefix + child;
            if (isClass(name)) {
                try (InputStream in = new FileInputStream(new File(folder, child))) {
                    byte[] bytes = in.readAllBytes();
                    CRC32 crc = new CRC32();
                    crc.update(bytes);
                    classes.put(name, ((long) bytes.length << 32) | crc.getValue());
                }
            } else if (!child.contains(".") && counts.test(name + "/")) {
                addFolder(new File(folder, child), name + "/", counts, classes);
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
