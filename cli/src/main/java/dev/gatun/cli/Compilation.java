package dev.gatun.cli;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.JavaFileObject.Kind;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardLocation;

/** One run of javac, which reads sources under a root folder and writes classes to memory. */
final class Compilation extends ForwardingJavaFileManager<JavaFileManager> {
    /** With -g, since refusals and faults name source lines. */
    private static final List<String> OPTIONS = List.of("-g", "-proc:none", "-Xprefer:source", "-Xdiags:verbose");

    private final Path root;
    private final Map<String, byte[]> classes = new HashMap<>();
    private final Set<SourceFile> compiled = new HashSet<>();

    /** The classes by binary name, and the files that they came from. */
    record Result(Map<String, byte[]> classes, Set<SourceFile> sources) {}

    private Compilation(JavaCompiler javac, Path root) {
        super(javac.getStandardFileManager(null, null, null));
        this.root = root;
    }

    static CompilationUnitTree parse(JavaCompiler javac, SourceFile source) {
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        try (JavaFileManager files = javac.getStandardFileManager(null, null, null)) {
            JavacTask task = (JavacTask) javac.getTask(null, files, diagnostics, OPTIONS, null, List.of(source));
            Iterable<? extends CompilationUnitTree> units = task.parse();
            requireNoErrors(diagnostics);
            return units.iterator().next();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Compiles {@code source} and the sources that it uses. */
    static Result compile(JavaCompiler javac, Path root, SourceFile source) {
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        try (Compilation files = new Compilation(javac, root)) {
            javac.getTask(null, files, diagnostics, OPTIONS, null, List.of(source))
                    .call();
            requireNoErrors(diagnostics);
            return new Result(files.classes, files.compiled);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (RuntimeException e) {
            // javac wraps what a file object throws.
            throw e.getCause() instanceof BadInputException unreadable ? unreadable : e;
        }
    }

    private static void requireNoErrors(DiagnosticCollector<JavaFileObject> diagnostics) {
        String errors = diagnostics.getDiagnostics().stream()
                .filter(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR)
                .map(Object::toString)
                .collect(Collectors.joining(System.lineSeparator()));
        if (!errors.isEmpty()) {
            throw new BadInputException(errors);
        }
    }

    @Override
    public boolean hasLocation(Location location) {
        return location.equals(StandardLocation.SOURCE_PATH) || super.hasLocation(location);
    }

    @Override
    public Iterable<JavaFileObject> list(Location location, String packageName, Set<Kind> kinds, boolean recurse)
            throws IOException {
        if (!location.equals(StandardLocation.SOURCE_PATH)) {
            return super.list(location, packageName, kinds, recurse);
        }
        List<JavaFileObject> sources = new ArrayList<>();
        Path folder = root.resolve(packageName.replace('.', '/'));
        if (kinds.contains(Kind.SOURCE) && Files.isDirectory(folder) && Files.isReadable(folder)) {
            try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.java")) {
                for (Path file : files) {
                    String name = String.valueOf(file.getFileName()).replaceFirst("\\.java$", "");
                    sources.add(new SourceFile(file, packageName.isEmpty() ? name : packageName + "." + name));
                }
            }
        }
        return sources;
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        return file instanceof SourceFile source ? source.className() : super.inferBinaryName(location, file);
    }

    @Override
    public JavaFileObject getJavaFileForOutput(Location location, String className, Kind kind, FileObject sibling) {
        if (sibling instanceof SourceFile source) {
            compiled.add(source);
        }
        return new SimpleJavaFileObject(URI.create("memory:/output.class"), kind) {
            @Override
            public OutputStream openOutputStream() {
                return new ByteArrayOutputStream() {
                    @Override
                    public void close() {
                        classes.put(className, toByteArray());
                    }
                };
            }
        };
    }
}
