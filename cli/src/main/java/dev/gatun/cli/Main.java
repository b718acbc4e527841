package dev.gatun.cli;

import dev.gatun.collectives.Communicator;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The entry point of the gatun command. */
@Command(
        name = "gatun",
        description = "Runs Java lambdas as native code on SIMD CPUs and on GPUs.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = Main.Version.class,
        subcommands = {
            RunCommand.class,
            InspectCommand.class,
            DevicesCommand.class,
            RtlCommand.class,
            PauliCommand.class,
            TuneCommand.class,
            CacheCommand.class
        })
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        int status = args.length > 0 && args[0].equals("pauli") && Communicator.isLaunched()
                ? Ranks.run(ranks -> execute(args, ranks))
                : execute(args, Ranks.ALONE);
        // After a success, the threads that a program started are left to finish.
        if (status != ExitCode.OK) {
            System.exit(status);
        }
    }

    private static int execute(String[] args, Ranks ranks) {
        CommandLine command =
                new CommandLine(new Main()).setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true);
        Objects.requireNonNull(command.getSubcommands().get("pauli"))
                .<PauliCommand>getCommand()
                .runAs(ranks);
        command.setExecutionExceptionHandler(Main::report);
        // All that follows the file belongs to the program.
        for (String name : List.of("run", "inspect")) {
            Objects.requireNonNull(command.getSubcommands().get(name)).setStopAtPositional(true);
        }
        return command.execute(InspectCommand.withOptionsFirst(args));
    }

    private static int report(Exception failure, CommandLine command, ParseResult parsed) throws Exception {
        if (!(failure instanceof BadInputException)) {
            throw failure;
        }
        command.getErr().println(failure.getMessage());
        return ExitCode.USAGE;
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = Main.class.getPackage().getImplementationVersion();
            return new String[] {
                "gatun " + Objects.requireNonNullElse(version, "(not packaged)") + " on Java " + Runtime.version()
            };
        }
    }
}
