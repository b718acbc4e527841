package dev.gatun.runtime.mpi;

import dev.gatun.bindings.MpiLibrary;
import dev.gatun.bindings.mpich.Mpich;
import dev.gatun.bindings.openmpi.OpenMpi;
import java.lang.foreign.MemorySegment;

/**
 * MPI's functions on the world and on bytes, in the ABI of the loaded library. They return its code, in which 0 is success. Open MPI's handles
 * are pointers and MPICH's are ints, so a request fits in 8 bytes.
 */
final class Abi {
    /** More than either ABI's status or message. */
    static final int SCRATCH_BYTES = 1024;

    private final boolean open = MpiLibrary.isOpenMpi();
    private final MemorySegment world = handle("ompi_mpi_comm_world");
    private final MemorySegment bytes = handle("ompi_mpi_byte");

    int initialised(MemorySegment flag) {
        return open ? OpenMpi.MPI_Initialized(flag) : Mpich.MPI_Initialized(flag);
    }

    int initialise(MemorySegment provided) {
        return open
                ? OpenMpi.MPI_Init_thread(
                        MemorySegment.NULL, MemorySegment.NULL, OpenMpi.MPI_THREAD_FUNNELED(), provided)
                : Mpich.MPI_Init_thread(MemorySegment.NULL, MemorySegment.NULL, Mpich.MPI_THREAD_FUNNELED(), provided);
    }

    int returnErrors() {
        return open
                ? OpenMpi.MPI_Comm_set_errhandler(world, handle("ompi_mpi_errors_return"))
                : Mpich.MPI_Comm_set_errhandler(Mpich.MPI_COMM_WORLD(), Mpich.MPI_ERRORS_RETURN());
    }

    int rank(MemorySegment out) {
        return open ? OpenMpi.MPI_Comm_rank(world, out) : Mpich.MPI_Comm_rank(Mpich.MPI_COMM_WORLD(), out);
    }

    int size(MemorySegment out) {
        return open ? OpenMpi.MPI_Comm_size(world, out) : Mpich.MPI_Comm_size(Mpich.MPI_COMM_WORLD(), out);
    }

    int gather(MemorySegment mine, MemorySegment all, MemorySegment request) {
        int count = count(mine);
        return open
                ? OpenMpi.MPI_Iallgather(mine, count, bytes, all, count, bytes, world, request)
                : Mpich.MPI_Iallgather(
                        mine, count, Mpich.MPI_BYTE(), all, count, Mpich.MPI_BYTE(), Mpich.MPI_COMM_WORLD(), request);
    }

    int gather(
            MemorySegment mine, MemorySegment all, MemorySegment counts, MemorySegment starts, MemorySegment request) {
        return open
                ? OpenMpi.MPI_Iallgatherv(mine, count(mine), bytes, all, counts, starts, bytes, world, request)
                : Mpich.MPI_Iallgatherv(
                        mine,
                        count(mine),
                        Mpich.MPI_BYTE(),
                        all,
                        counts,
                        starts,
                        Mpich.MPI_BYTE(),
                        Mpich.MPI_COMM_WORLD(),
                        request);
    }

    int send(MemorySegment from, int peer, MemorySegment request) {
        return open
                ? OpenMpi.MPI_Isend(from, count(from), bytes, peer, 0, world, request)
                : Mpich.MPI_Isend(from, count(from), Mpich.MPI_BYTE(), peer, 0, Mpich.MPI_COMM_WORLD(), request);
    }

    int receive(MemorySegment to, int peer, MemorySegment request) {
        return open
                ? OpenMpi.MPI_Irecv(to, count(to), bytes, peer, 0, world, request)
                : Mpich.MPI_Irecv(to, count(to), Mpich.MPI_BYTE(), peer, 0, Mpich.MPI_COMM_WORLD(), request);
    }

    int test(MemorySegment request, MemorySegment flag, MemorySegment status) {
        return open ? OpenMpi.MPI_Test(request, flag, status) : Mpich.MPI_Test(request, flag, status);
    }

    int describe(int code, MemorySegment text, MemorySegment length) {
        return open ? OpenMpi.MPI_Error_string(code, text, length) : Mpich.MPI_Error_string(code, text, length);
    }

    int finish() {
        return open ? OpenMpi.MPI_Finalize() : Mpich.MPI_Finalize();
    }

    int abort() {
        return open ? OpenMpi.MPI_Abort(world, 1) : Mpich.MPI_Abort(Mpich.MPI_COMM_WORLD(), 1);
    }

    private static int count(MemorySegment memory) {
        return Math.toIntExact(memory.byteSize());
    }

    private MemorySegment handle(String variable) {
        return open ? MpiLibrary.address(variable) : MemorySegment.NULL;
    }
}
