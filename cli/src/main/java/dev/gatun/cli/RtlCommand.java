package dev.gatun.cli;

import dev.gatun.DeviceException;
import dev.gatun.lanes.InvalidImageException;
import dev.gatun.rtl.DesignException;
import dev.gatun.rtl.SimulationException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

@Command(
        name = "rtl",
        description = "Simulates Verilog and SystemVerilog.",
        subcommands = {RtlRunCommand.class, RtlCompileCommand.class})
final class RtlCommand {
    interface Work {
        void run() throws IOException;
    }

    /** Returns the exit status, or throws for what the user can mend. */
    static int status(Work work) {
        try {
            work.run();
            return ExitCode.OK;
        } catch (DesignException | InvalidImageException e) {
            throw new BadInputException(String.valueOf(e.getMessage()));
        } catch (NoSuchFileException e) {
            throw new BadInputException(e.getFile() + ": there is no such file or folder");
        } catch (FileSystemException e) {
            throw new BadInputException(
                    e.getFile() + ": " + (e instanceof AccessDeniedException ? "permission denied" : e.getReason()));
        } catch (SimulationException | DeviceException | IOException | UncheckedIOException e) {
            System.err.println(e.getMessage());
            return ExitCode.SOFTWARE;
        }
    }
}
