package dev.gatun.cli;

import dev.gatun.DeviceException;
import dev.gatun.KernelCompileException;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

/** The arguments that name a program, and its run. Commands mix it in. */
final class Execution {
    @Parameters(index = "0", paramLabel = "FILE.java", description = "The program. It may use the sources beside it.")
    private Path file = Path.of("");

    @Parameters(index = "1..*", paramLabel = "ARGS", description = "Passed to the program as they are.")
    private List<String> arguments = new ArrayList<>();

    /** Compiles the program, shows it to {@code prepare}, runs its main method, and returns the exit status. */
    int run(Consumer<Program> prepare) throws ReflectiveOperationException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        if (javac == null) {
            System.err.println("gatun needs a JDK; " + System.getProperty("java.home") + " has no compiler");
            return ExitCode.SOFTWARE;
        }
        Program program = Program.compile(javac, file);
        prepare.accept(program);
        try {
            program.run(arguments.toArray(String[]::new));
            return ExitCode.OK;
        } catch (InvocationTargetException e) {
            return report(e.getTargetException(), program);
        } catch (LinkageError inStaticInitialiser) {
            return report(inStaticInitialiser, program);
        }
    }

    /** Bad input is reported as such, however it was wrapped on its way out, and the rest as java would. */
    private static int report(Throwable thrown, Program program) {
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Throwable cause = thrown; cause != null && seen.add(cause); cause = cause.getCause()) {
            if (isBadInput(cause)) {
                throw new BadInputException(String.valueOf(cause.getMessage()));
            }
            dropFramesBelow(program.mainClass(), cause);
        }
        Thread thread = Thread.currentThread();
        thread.getUncaughtExceptionHandler().uncaughtException(thread, thrown);
        return ExitCode.SOFTWARE;
    }

    private static boolean isBadInput(Throwable thrown) {
        if (thrown instanceof IllegalArgumentException || thrown instanceof DeviceException) {
            // Device.best() starts its message so when a variable has a value that it cannot use.
            return String.valueOf(thrown.getMessage()).matches("(?s)GATUN_[A-Z_]+: .*");
        }
        return thrown instanceof KernelCompileException || thrown instanceof BadInputException;
    }

    private static void dropFramesBelow(Class<?> mainClass, Throwable thrown) {
        StackTraceElement[] frames = thrown.getStackTrace();
        for (int i = frames.length - 1; i >= 0; i--) {
            if (frames[i].getClassName().equals(mainClass.getName())) {
                thrown.setStackTrace(Arrays.copyOf(frames, i + 1));
                return;
            }
        }
    }
}
