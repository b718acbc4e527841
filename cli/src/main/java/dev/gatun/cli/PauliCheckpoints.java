package dev.gatun.cli;

import dev.gatun.pauli.Circuit;
import dev.gatun.pauli.Direction;
import dev.gatun.pauli.Progress;
import dev.gatun.pauli.PropagationOptions;
import dev.gatun.pauli.ResidentSum;
import dev.gatun.pauli.Truncation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code gatun pauli} that let a run outlive its processes. */
final class PauliCheckpoints {
    private static final int USUAL_INTERVAL = 1000;

    @Option(
            names = "--checkpoint",
            paramLabel = "DIR",
            description = "Keeps a checkpoint in this folder, which all ranks must see.")
    private @Nullable Path folder;

    @Option(
            names = "--checkpoint-every",
            paramLabel = "N",
            description = "The gates between two checkpoints. The default is 1000.")
    private @Nullable Integer interval;

    @Option(
            names = "--resume",
            description =
                    "Goes on from the folder's checkpoint, with any number of ranks or partitions. If it has none yet, it starts at the first gate.")
    private boolean resume;

    void check(boolean sweeps) {
        if (folder == null) {
            if (resume || interval != null)
                throw new BadInputException("--resume and --checkpoint-every need --checkpoint DIR");
            return;
        }
        if (sweeps) throw new BadInputException("--checkpoint takes one cutoff, not a sweep");
        if (interval != null && interval < 1) throw new BadInputException("--checkpoint-every must be at least 1");
        try {
            Files.createDirectories(folder);
        } catch (IOException e) {
            throw new BadInputException(folder + ": this is no folder, and none can be made there");
        }
        if (!Files.isWritable(folder)) throw new BadInputException(folder + ": permission denied");
        if (!resume && Files.exists(folder.resolve("checkpoint"))) {
            throw new BadInputException(
                    folder + " has a checkpoint, which this run would replace. Add --resume, or name another folder.");
        }
    }

    Progress propagate(ResidentSum sum, Circuit circuit, Truncation policy, PropagationOptions options)
            throws IOException {
        if (folder == null) return sum.propagate(circuit, Direction.BACKWARDS, options);
        PropagationOptions saving =
                options.withCheckpoints(folder, Objects.requireNonNullElse(interval, USUAL_INTERVAL));
        Optional<Progress> found =
                resume ? sum.restore(folder, circuit, Direction.BACKWARDS, policy) : Optional.empty();
        if (resume) {
            System.err.println(found.map(at -> "Resuming after gate " + at.gatesApplied() + " of " + at.gates())
                    .orElse(folder + " has no checkpoint yet, so this run starts at the first gate"));
        }
        return found.isPresent() ? sum.resume(saving) : sum.propagate(circuit, Direction.BACKWARDS, saving);
    }
}
