package dev.gatun.cuda;

/**
 * The commonly used attributes of a GPU, named as {@code CU_DEVICE_ATTRIBUTE_...} in {@code cuda.h}.
 *
 * @see CudaDevice#attribute(CudaAttribute)
 */
public enum CudaAttribute {
    /** The most items in a group. */
    MAX_THREADS_PER_BLOCK(1),
    /** The most items along x in a group. */
    MAX_BLOCK_DIM_X(2),
    /** The most items along y in a group. */
    MAX_BLOCK_DIM_Y(3),
    /** The most items along z in a group. */
    MAX_BLOCK_DIM_Z(4),
    /** The most groups along x. */
    MAX_GRID_DIM_X(5),
    /** The most groups along y. */
    MAX_GRID_DIM_Y(6),
    /** The most groups along z. */
    MAX_GRID_DIM_Z(7),
    /** The shared bytes that a group may have without asking. */
    MAX_SHARED_MEMORY_PER_BLOCK(8),
    /** The shared bytes that a group may have at all. */
    MAX_SHARED_MEMORY_PER_BLOCK_OPTIN(97),
    /** The shared bytes of a multiprocessor. */
    MAX_SHARED_MEMORY_PER_MULTIPROCESSOR(81),
    /** The bytes of constant memory. */
    TOTAL_CONSTANT_MEMORY(9),
    /** The items in a warp. */
    WARP_SIZE(10),
    /** The most registers that a group may have. */
    MAX_REGISTERS_PER_BLOCK(12),
    /** The registers of a multiprocessor. */
    MAX_REGISTERS_PER_MULTIPROCESSOR(82),
    /** The most items that a multiprocessor holds. */
    MAX_THREADS_PER_MULTIPROCESSOR(39),
    /** The most groups that a multiprocessor holds. */
    MAX_BLOCKS_PER_MULTIPROCESSOR(106),
    /** The number of multiprocessors. */
    MULTIPROCESSOR_COUNT(16),
    /** The compute capability's first number. */
    COMPUTE_CAPABILITY_MAJOR(75),
    /** The compute capability's second number. */
    COMPUTE_CAPABILITY_MINOR(76),
    /** The cores' typical clock, in kilohertz. */
    CLOCK_RATE(13),
    /** The memory's highest clock, in kilohertz. */
    MEMORY_CLOCK_RATE(36),
    /** The width of the memory's bus, in bits. */
    GLOBAL_MEMORY_BUS_WIDTH(37),
    /** The bytes of the second-level cache. */
    L2_CACHE_SIZE(38),
    /** How many times as fast floats are as doubles. */
    SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO(87),
    /** How many copies can run beside kernels. */
    ASYNC_ENGINE_COUNT(40),
    /** 1 if several kernels can run at once. */
    CONCURRENT_KERNELS(31),
    /** 1 if a kernel's time is limited. */
    KERNEL_EXEC_TIMEOUT(17),
    /** 1 if the GPU shares the host's memory. */
    INTEGRATED(18),
    /** 1 if the memory corrects errors. */
    ECC_ENABLED(32),
    /** 0 unless the use of the GPU is exclusive or forbidden. */
    COMPUTE_MODE(20),
    /** 1 if the GPU and the host share one space of addresses. */
    UNIFIED_ADDRESSING(41),
    /** 1 if managed memory works. */
    MANAGED_MEMORY(83),
    /** 1 if cooperative launches work. */
    COOPERATIVE_LAUNCH(95),
    /** 1 if groups can form clusters. */
    CLUSTER_LAUNCH(120),
    /** The PCI domain. */
    PCI_DOMAIN_ID(50),
    /** The PCI bus. */
    PCI_BUS_ID(33),
    /** The PCI slot. */
    PCI_DEVICE_ID(34);

    private final int code;

    CudaAttribute(int code) {
        this.code = code;
    }

    /** {@return the {@code CUdevice_attribute}} */
    public int code() {
        return code;
    }
}
