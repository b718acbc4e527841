// Host and device memory. The device's lies in one range of addresses, which is accessible only while a command runs.
#include "driver.h"

#include <sys/mman.h>

#define RANGE (256L << 30)
#define PAGE 4096L
#define GARBAGE 0xa5

// So much of each end of new memory is garbage. The rest of a huge allocation would only cost time.
#define SPOILED (4L << 20)

static char *range;
static size_t range_used;
static int openings;

// Each list is sorted by address. An allocation has a page of garbage on both sides, which must be unchanged when it is freed.
static Memory *on_device, *on_host;

static size_t footprint(size_t bytes) {
    return (bytes + 3 * PAGE - 1) / PAGE * PAGE;
}

static void protect(int access) {
    if (range_used && mprotect(range, range_used, access)) violate("mprotect failed");
}

void open_device_memory(void) {
    if (openings++ == 0) protect(PROT_READ | PROT_WRITE);
}

void close_device_memory(void) {
    if (--openings == 0) protect(PROT_NONE);
}

static bool is_in_range(const void *address) {
    return range && (size_t) ((const char *) address - range) < RANGE;
}

// The end counts, since an empty slice may point there.
Memory *memory_at(const void *address) {
    for (Memory *memory = is_in_range(address) ? on_device : on_host; memory; memory = memory->next) {
        if ((size_t) ((const char *) address - memory->start) <= memory->bytes) return memory;
    }
    return NULL;
}

// Null for the process's ordinary memory.
Memory *memory_for(ze_context_handle_t context, const void *address, size_t bytes) {
    Memory *memory = memory_at(address);
    if (!memory && is_in_range(address)) violate("%p is device memory that is not allocated", address);
    if (memory && memory->object.context != context) violate("%p belongs to another context", address);
    if (memory && bytes > (size_t) (memory->start + memory->bytes - (const char *) address)) violate("%zu bytes at %p pass the end", bytes, address);
    return memory;
}

static bool is_relaxed(const void *extension) {
    const ze_relaxed_allocation_limits_exp_desc_t *relaxed = extension;
    return relaxed && relaxed->stype == ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC && relaxed->flags;
}

static void *adopt(ze_context_handle_t context, Memory **link, char *first_page, size_t bytes, bool device) {
    Memory *memory = create(MEMORY, sizeof *memory, context);
    memory->start = first_page + PAGE;
    memory->bytes = bytes;
    memory->on_device = device;
    memory->next = *link;
    *link = memory;
    size_t all = footprint(bytes), part = all < SPOILED ? all : SPOILED;
    memset(first_page, GARBAGE, part);
    memset(first_page + all - part, GARBAGE, part);
    return memory->start;
}

static ze_result_t allocate_device(ze_context_handle_t context, const ze_device_mem_alloc_desc_t *description, size_t bytes,
                                   size_t alignment, ze_device_handle_t device, void **address) {
    CALL(zeMemAllocDevice);
    use_device(context, device);
    ALIVE(context);
    if (alignment > PAGE) return ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT;
    if (!bytes || (bytes > most_allocation && !is_relaxed(description->pNext))) return ZE_RESULT_ERROR_UNSUPPORTED_SIZE;
    if (bytes > memory_size - device->allocated) return ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY;
    if (!range) range = mmap(NULL, RANGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (range == MAP_FAILED) violate("there is no room for the device's addresses");
    char *gap = range;
    Memory **link = &on_device;
    for (; *link && (size_t) ((*link)->start - PAGE - gap) < footprint(bytes); link = &(*link)->next) {
        gap = (*link)->start - PAGE + footprint((*link)->bytes);
    }
    size_t end = gap - range + footprint(bytes);
    if (end > RANGE) return ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY;
    open_device_memory();
    if (end > range_used) {
        range_used = end;
        protect(PROT_READ | PROT_WRITE);
    }
    *address = adopt(context, link, gap, bytes, true);
    close_device_memory();
    device->allocated += bytes;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t allocate_host(ze_context_handle_t context, const ze_host_mem_alloc_desc_t *description, size_t bytes,
                                 size_t alignment, void **address) {
    CALL(zeMemAllocHost);
    if (alignment > PAGE) return ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT;
    if (!bytes || (bytes > most_allocation && !is_relaxed(description->pNext))) return ZE_RESULT_ERROR_UNSUPPORTED_SIZE;
    char *pages = bytes > memory_size ? MAP_FAILED : mmap(NULL, footprint(bytes), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    *address = adopt(context, &on_host, pages, bytes, false);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t free_memory(ze_context_handle_t context, void *address) {
    CALL(zeMemFree);
    Memory *memory = memory_for(context, address, 0);
    if (!memory || memory->start != address) violate("%p was freed, and is not allocated", address);
    destroy(MEMORY, memory);
    Memory **link = memory->on_device ? &on_device : &on_host;
    while (*link != memory) link = &(*link)->next;
    *link = memory->next;
    open_device_memory();
    for (long k = 0; k < PAGE; k++) {
        if ((memory->start[-1 - k] & 0xff) != GARBAGE || (memory->start[memory->bytes + k] & 0xff) != GARBAGE) {
            violate("something was written beside the %zu bytes at %p", memory->bytes, address);
        }
    }
    close_device_memory();
    if (memory->on_device) {
        madvise(memory->start - PAGE, footprint(memory->bytes), MADV_DONTNEED);
        context->device->allocated -= memory->bytes;
    } else {
        munmap(memory->start - PAGE, footprint(memory->bytes));
    }
    return ZE_RESULT_SUCCESS;
}

TABLE(Mem, mem, .pfnAllocDevice = allocate_device, .pfnAllocHost = allocate_host, .pfnFree = free_memory)
