package dev.gatun.cli;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import javax.tools.JavaCompiler;
import org.jspecify.annotations.Nullable;

/**
 * Loads a program from the sources under a root folder, compiling each when it is first wanted.
 *
 * <p>Its resources are the files under the root and the compiled classes, which is how Gatun reads a kernel's bytecode.
 * A class file on disk is never served: it may come from an older version of the source.
 */
final class ProgramLoader extends ClassLoader {
    private static final String CLASS = ".class";

    private final JavaCompiler javac;
    private final Path root;
    private final Map<String, byte[]> classes = new ConcurrentHashMap<>();

    /** The lines of each compiled file, by its bare name. None where two files that differ share a name. */
    private final Map<String, List<String>> sourceLines = new ConcurrentHashMap<>();

    ProgramLoader(JavaCompiler javac, Path root) {
        super(ProgramLoader.class.getClassLoader());
        this.javac = javac;
        this.root = root;
    }

    /** A class that was compiled before keeps its bytes, since it may be running. */
    void compile(SourceFile source) {
        Compilation.Result result = Compilation.compile(javac, root, source);
        result.classes().forEach(classes::putIfAbsent);
        for (SourceFile file : result.sources()) {
            List<String> lines = file.getCharContent(false).lines().toList();
            sourceLines.merge(file.fileName(), lines, (known, other) -> known.equals(other) ? known : List.of());
        }
    }

    Optional<String> sourceLine(String fileName, int number) {
        List<String> lines = sourceLines.getOrDefault(fileName, List.of());
        return number >= 1 && number <= lines.size() ? Optional.of(lines.get(number - 1)) : Optional.empty();
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] bytes = bytesOf(name);
        if (bytes == null) {
            throw new ClassNotFoundException(name);
        }
        return defineClass(name, bytes, 0, bytes.length);
    }

    @Override
    protected @Nullable URL findResource(String name) {
        try {
            if (name.endsWith(CLASS)) {
                byte[] bytes = bytesOf(
                        name.substring(0, name.length() - CLASS.length()).replace('/', '.'));
                return bytes == null ? null : URL.of(new URI("memory", null, "/" + name, null), new InMemory(bytes));
            }
            Path file = existing(name);
            return file == null ? null : file.toUri().toURL();
        } catch (MalformedURLException | URISyntaxException noSuchName) {
            return null;
        }
    }

    @Override
    protected Enumeration<URL> findResources(String name) {
        URL resource = findResource(name);
        return Collections.enumeration(resource == null ? List.of() : List.of(resource));
    }

    private byte @Nullable [] bytesOf(String className) {
        String outermost = className.replaceFirst("\\$.*", "");
        if (!classes.containsKey(className) && !classes.containsKey(outermost)) {
            Path source = existing(outermost.replace('.', '/') + ".java");
            if (source != null) {
                compile(new SourceFile(source, outermost));
            }
        }
        return classes.get(className);
    }

    private @Nullable Path existing(String name) {
        try {
            Path file = root.resolve(name);
            return !name.startsWith("/") && Files.exists(file) ? file : null;
        } catch (InvalidPathException noSuchName) {
            return null;
        }
    }

    private static final class InMemory extends URLStreamHandler {
        private final byte[] bytes;

        InMemory(byte[] bytes) {
            this.bytes = bytes;
        }

        @Override
        protected URLConnection openConnection(URL url) {
            return new URLConnection(url) {
                @Override
                public void connect() {}

                @Override
                public InputStream getInputStream() {
                    return new ByteArrayInputStream(bytes);
                }
            };
        }
    }
}
