package dev.gatun.conformance;

import dev.gatun.Device;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URI;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Compiles classes of the unnamed package in memory, and serves their bytes as a loader of files would. */
public final class SourceLoader extends ClassLoader {
    private final Map<String, ByteArrayOutputStream> files = new HashMap<>();

    /** Compiles each source under its class's name. The sources see Gatun and these tests. */
    public SourceLoader(Map<String, String> sources) {
        super(SourceLoader.class.getClassLoader());
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        String classPath = location(Device.class) + File.pathSeparator + location(SourceLoader.class);
        List<String> options = List.of("-g", "-proc:none", "-nowarn", "-cp", classPath);
        List<JavaFileObject> units = sources.entrySet().stream()
                .map(source -> source(source.getKey(), source.getValue()))
                .toList();
        StringWriter log = new StringWriter();
        try (JavaFileManager output = new InMemory(javac.getStandardFileManager(null, null, null))) {
            if (!javac.getTask(log, output, null, options, null, units).call()) {
                throw new IllegalArgumentException("generated source does not compile:\n" + log);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The one public method of that name. */
    public Method method(String className, String name) throws ClassNotFoundException {
        return Arrays.stream(loadClass(className).getMethods())
                .filter(method -> method.getName().equals(name))
                .findAny()
                .orElseThrow();
    }

    /** Calls a static method that is not meant to throw. */
    public static Object call(Method method, Object... arguments) {
        try {
            return method.invoke(null, arguments);
        } catch (IllegalAccessException | InvocationTargetException e) {
            throw new IllegalStateException("cannot call " + method, e);
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        ByteArrayOutputStream file = files.get(name + ".class");
        if (file == null) throw new ClassNotFoundException(name);
        return defineClass(name, file.toByteArray(), 0, file.size());
    }

    @Override
    public InputStream getResourceAsStream(String name) {
        ByteArrayOutputStream file = files.get(name);
        return file == null ? super.getResourceAsStream(name) : new ByteArrayInputStream(file.toByteArray());
    }

    private static JavaFileObject source(String name, String text) {
        return new SimpleJavaFileObject(URI.create("memory:///" + name + ".java"), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                return text;
            }
        };
    }

    private static File location(Class<?> type) {
        return new File(URI.create(
                type.getProtectionDomain().getCodeSource().getLocation().toString()));
    }

    private final class InMemory extends ForwardingJavaFileManager<JavaFileManager> {
        InMemory(JavaFileManager standard) {
            super(standard);
        }

        @Override
        public JavaFileObject getJavaFileForOutput(
                Location location, String name, JavaFileObject.Kind kind, FileObject sibling) {
            return new SimpleJavaFileObject(URI.create("memory:///" + name + ".class"), kind) {
                @Override
                public OutputStream openOutputStream() {
                    return files.computeIfAbsent(name + ".class", _ -> new ByteArrayOutputStream());
                }
            };
        }
    }
}
