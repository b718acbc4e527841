package dev.gatun.cli;

import dev.gatun.dispatch.Operation;
import dev.gatun.dispatch.OperationProvider;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.jar.JarFile;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;

/** Finds operations: Gatun's own, or those of a user's sources, jars and folders of classes. */
final class Providers {
    private Providers() {}

    static List<Operation> operations(List<Path> places) throws ReflectiveOperationException, IOException {
        List<OperationProvider> providers = new ArrayList<>();
        List<Path> classPath = new ArrayList<>();
        for (Path place : places) {
            if (place.toString().toLowerCase(Locale.ROOT).endsWith(".java")) {
                providers.addAll(inSource(place));
            } else {
                classPath.add(place);
            }
        }
        if (places.isEmpty()) {
            ServiceLoader.load(OperationProvider.class, Providers.class.getClassLoader())
                    .forEach(providers::add);
        } else if (!classPath.isEmpty()) {
            providers.addAll(onClassPath(classPath));
        }
        Map<String, Operation> operations = new LinkedHashMap<>();
        for (OperationProvider provider : providers) {
            for (Operation operation : operationsOf(provider)) {
                if (operations.put(operation.toString(), operation) != null) {
                    throw new BadInputException(
                            provider.getClass().getName() + " provides " + operation + " a second time");
                }
            }
        }
        if (operations.isEmpty()) {
            throw new BadInputException("The providers in " + places + " have no operation");
        }
        return List.copyOf(operations.values());
    }

    /** These two are how an operation's builder says what it lacks. */
    private static List<Operation> operationsOf(OperationProvider provider) {
        try {
            return provider.operations();
        } catch (IllegalArgumentException | IllegalStateException e) {
            String type = provider.getClass().getName();
            String place = Arrays.stream(e.getStackTrace())
                    .filter(frame -> frame.getClassName().equals(type) && frame.getLineNumber() > 0)
                    .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
                    .findFirst()
                    .orElse(type);
            throw new BadInputException(place + ": " + e.getMessage());
        }
    }

    private static List<OperationProvider> inSource(Path file) throws ReflectiveOperationException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        if (javac == null) {
            throw new BadInputException(
                    file + ": " + System.getProperty("java.home") + " has no compiler; use a JDK, or name a jar");
        }
        List<OperationProvider> providers = new ArrayList<>();
        for (Class<?> type : Program.topLevelClasses(javac, file)) {
            if (OperationProvider.class.isAssignableFrom(type) && !Modifier.isAbstract(type.getModifiers())) {
                try {
                    Constructor<?> constructor = type.getDeclaredConstructor();
                    constructor.setAccessible(true);
                    providers.add((OperationProvider) constructor.newInstance());
                } catch (NoSuchMethodException e) {
                    throw new BadInputException(
                            file + ":1: " + type.getSimpleName() + " needs a constructor that takes no arguments");
                }
            }
        }
        if (providers.isEmpty()) {
            throw new BadInputException(
                    file + ":1: no top-level class implements " + OperationProvider.class.getName());
        }
        return providers;
    }

    /** The loader stays open, since kernels are read from it later. */
    private static List<OperationProvider> onClassPath(List<Path> places) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (Path place : places) {
            requireClasses(place);
            urls.add(place.toUri().toURL());
        }
        ClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new), Providers.class.getClassLoader());
        List<OperationProvider> providers;
        try {
            providers = ServiceLoader.load(OperationProvider.class, loader).stream()
                    .filter(provider -> loader.equals(provider.type().getClassLoader()))
                    .map(ServiceLoader.Provider::get)
                    .toList();
        } catch (ServiceConfigurationError | LinkageError e) {
            throw new BadInputException(
                    places + ": " + e.getMessage() + (e.getCause() == null ? "" : ": " + e.getCause()));
        }
        if (providers.isEmpty()) {
            throw new BadInputException(
                    places + ": no class is named in META-INF/services/" + OperationProvider.class.getName());
        }
        return providers;
    }

    private static void requireClasses(Path place) {
        if (!Files.exists(place)) {
            throw new BadInputException(place + ": no such file");
        }
        if (!Files.isDirectory(place)) {
            try {
                new JarFile(place.toFile()).close();
            } catch (IOException e) {
                throw new BadInputException(
                        place + ": not a .java file, a jar or a folder of classes: " + e.getMessage());
            }
        }
    }
}
