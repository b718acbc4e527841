package dev.gatun.cli;

import dev.gatun.DeviceException;
import dev.gatun.collectives.CollectiveException;
import dev.gatun.lanes.InvalidImageException;
import dev.gatun.pauli.PauliFormatException;
import dev.gatun.pauli.PropagationException;
import dev.gatun.rtl.DesignException;
import dev.gatun.rtl.SimulationException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import picocli.CommandLine.ExitCode;

/** Gives what a simulator throws its exit status and its one message. */
final class Simulation {
    interface Work {
        void run() throws IOException;
    }

    private Simulation() {}

    /** Returns the exit status, or throws for what the user can mend. */
    static int status(Work work) {
        try {
            work.run();
            return ExitCode.OK;
        } catch (DesignException | InvalidImageException | PauliFormatException e) {
            throw new BadInputException(String.valueOf(e.getMessage()));
        } catch (NoSuchFileException e) {
            throw new BadInputException(e.getFile() + ": there is no such file or folder");
        } catch (FileSystemException e) {
            throw new BadInputException(
                    e.getFile() + ": " + (e instanceof AccessDeniedException ? "permission denied" : e.getReason()));
        } catch (UncheckedIOException e) {
            return status(() -> {
                throw Objects.requireNonNull(e.getCause());
            });
        } catch (SimulationException | PropagationException | CollectiveException | DeviceException | IOException e) {
            System.err.println(e.getMessage());
            return ExitCode.SOFTWARE;
        }
    }
}
