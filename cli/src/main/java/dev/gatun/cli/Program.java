package dev.gatun.cli;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import javax.tools.JavaCompiler;

/** A program compiled from source, with its main method chosen as {@code java File.java} chooses it. */
record Program(Path file, ProgramLoader loader, Class<?> mainClass, Method main) {
    static Program compile(JavaCompiler javac, Path file) throws ClassNotFoundException {
        List<Class<?>> classes = topLevelClasses(javac, file);
        for (Class<?> type : classes) {
            if (type.equals(classes.getFirst()) || file.endsWith(type.getSimpleName() + ".java")) {
                Optional<Method> main = mainOf(type);
                if (main.isPresent() && type.getClassLoader() instanceof ProgramLoader loader) {
                    return new Program(file, loader, type, main.get());
                }
            }
        }
        throw new BadInputException(file + ":1: no main method in the first class, nor in one named as the file is");
    }

    /** Compiles a file, and loads the classes that it declares without initialising them. */
    static List<Class<?>> topLevelClasses(JavaCompiler javac, Path file) throws ClassNotFoundException {
        SourceFile source = SourceFile.entry(file);
        CompilationUnitTree unit = Compilation.parse(javac, source);
        String packageName =
                unit.getPackageName() == null ? "" : unit.getPackageName().toString();
        ProgramLoader loader = new ProgramLoader(javac, sourceRoot(file, packageName));
        loader.compile(source);
        List<Class<?>> classes = new ArrayList<>();
        for (Tree declaration : unit.getTypeDecls()) {
            if (declaration instanceof ClassTree type) {
                String name = type.getSimpleName().toString();
                classes.add(loader.loadClass(packageName.isEmpty() ? name : packageName + "." + name));
            }
        }
        return classes;
    }

    void run(String[] arguments) throws ReflectiveOperationException {
        Thread.currentThread().setContextClassLoader(mainClass.getClassLoader());
        Object receiver = Modifier.isStatic(main.getModifiers()) ? null : instance();
        main.setAccessible(true);
        main.invoke(receiver, main.getParameterCount() == 0 ? new Object[0] : new Object[] {arguments});
    }

    private Object instance() throws ReflectiveOperationException {
        try {
            Constructor<?> constructor = mainClass.getDeclaredConstructor();
            constructor.setAccessible(true);
            return constructor.newInstance();
        } catch (NoSuchMethodException | InstantiationException e) {
            throw new BadInputException(file + ":1: main is not static, so " + mainClass.getSimpleName()
                    + " must be a concrete class with a constructor that takes no arguments");
        }
    }

    /** The folder of the unnamed package, or the file's own where its folders do not spell its package. */
    private static Path sourceRoot(Path file, String packageName) {
        Path folder = file.resolveSibling("");
        Path packagePath = Path.of(packageName.replace('.', '/'));
        if (packageName.isEmpty() || !folder.toAbsolutePath().normalize().endsWith(packagePath)) {
            return folder;
        }
        return folder.resolve("../".repeat(packagePath.getNameCount())).normalize();
    }

    private static Optional<Method> mainOf(Class<?> type) {
        List<Method> methods = new ArrayList<>();
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            methods.addAll(List.of(owner.getDeclaredMethods()));
        }
        methods.addAll(List.of(type.getMethods()));
        return methods.stream().filter(Program::isMain).max(Comparator.comparingInt(Method::getParameterCount));
    }

    private static boolean isMain(Method method) {
        List<Class<?>> parameters = List.of(method.getParameterTypes());
        return method.getName().equals("main")
                && method.getReturnType() == void.class
                && !Modifier.isPrivate(method.getModifiers())
                && (parameters.isEmpty() || parameters.equals(List.of(String[].class)));
    }
}
