// Device and pinned memory, and the copies and fills on them.
#include "driver.h"

// No address is used twice, and the host faults on any of them.
static const uint64_t FIRST_ADDRESS = 1ull << 52;
static uint64_t next_address = 1ull << 52;

int is_device_address(uint64_t address) { return address >= FIRST_ADDRESS && address < next_address; }

Block *block_at(Kind kind, uint64_t address, size_t bytes) {
    for (Block *block = (Block *) objects[kind]; block; block = (Block *) block->object.next)
        if (address >= block->address && bytes <= block->bytes && address - block->address <= block->bytes - bytes) return block;
    return NULL;
}

static char *content_at(uint64_t address, size_t bytes) {
    Block *block = block_at(is_device_address(address) ? MEMORY : PINNED, address, bytes);
    return block ? block->content + (address - block->address) : NULL;
}

// New memory is not zero. Only the start of a block is spoilt, so that a huge one costs nothing until it is used.
static Block *allocate(Kind kind, size_t bytes) {
    void *content;
    if (posix_memalign(&content, 256, bytes)) return NULL;
    Block *block = create(kind, sizeof(Block));
    block->content = memset(content, 0xa5, bytes < 1 << 20 ? bytes : 1 << 20);
    block->bytes = bytes;
    block->address = (uint64_t) content;
    return block;
}

static int release(Kind kind, uint64_t address) {
    REQUIRE(!refuse_during_capture(), STREAM_CAPTURE_UNSUPPORTED);
    Block *block = block_at(kind, address, 1);
    if (!block || block->address != address) {
        violate("memory was freed that is not allocated");
        return INVALID_VALUE;
    }
    if (kind == MEMORY) block->object.gpu->used -= block->bytes;
    *number(kind == MEMORY ? "bytes" : "pinnedBytes") -= block->bytes;
    free(block->content);
    destroy(kind, block);
    return SUCCESS;
}

int cuMemAlloc_v2(uint64_t *address, size_t bytes) {
    CALL_IN_CONTEXT;
    REQUIRE(bytes, INVALID_VALUE);
    REQUIRE(!refuse_during_capture(), STREAM_CAPTURE_UNSUPPORTED);
    size_t capacity = *number("capacity");
    Block *block = bytes <= capacity && current->used <= capacity - bytes ? allocate(MEMORY, bytes) : NULL;
    REQUIRE(block, OUT_OF_MEMORY);
    current->used += bytes;
    *number("bytes") += bytes;
    *address = block->address = next_address;
    next_address += (bytes + 511) & ~255ull;
    return SUCCESS;
}

int cuMemFree_v2(uint64_t address) {
    CALL_IN_CONTEXT;
    return release(MEMORY, address);
}

int cuMemGetInfo_v2(size_t *available, size_t *total) {
    CALL_IN_CONTEXT;
    *total = *number("capacity");
    *available = current->used < *total ? *total - current->used : 0;
    return SUCCESS;
}

static int allocate_pinned(void **address, size_t bytes) {
    REQUIRE(bytes, INVALID_VALUE);
    REQUIRE(!refuse_during_capture(), STREAM_CAPTURE_UNSUPPORTED);
    Block *block = allocate(PINNED, bytes);
    REQUIRE(block, OUT_OF_MEMORY);
    *number("pinnedBytes") += bytes;
    *address = block->content;
    return SUCCESS;
}

int cuMemAllocHost_v2(void **address, size_t bytes) {
    CALL_IN_CONTEXT;
    return allocate_pinned(address, bytes);
}

int cuMemHostAlloc(void **address, size_t bytes, unsigned flags) {
    CALL_IN_CONTEXT;
    return allocate_pinned(address, bytes);
}

int cuMemFreeHost(void *address) {
    CALL_IN_CONTEXT;
    // Pinned memory goes with the context that allocated it.
    Block *block = block_at(PINNED, (uint64_t) address, 1);
    if (block && !block->object.gpu->retained) violate("pinned memory outlived its context");
    return release(PINNED, (uint64_t) address);
}

void run_transfer(Work *work) {
    char *target = content_at(work->target, work->count * work->width);
    char *source = work->type == FILL ? (char *) &work->source : work->data ? work->data : content_at(work->source, work->count);
    if (!target || !source) {
        violate("memory was freed before a queued copy or fill had used it");
    } else if (work->type == COPY) {
        memmove(target, source, work->count);
    } else if (work->width == 1) {
        memset(target, *source, work->count);
    } else {
        for (uint64_t k = 0; k < work->count; k++) memcpy(target + k * work->width, source, work->width);
    }
}

// Pageable memory is read or written before the call returns, as the real driver may do.
static int copy(uint64_t target, uint64_t source, size_t bytes, void *stream) {
    if (!bytes) return SUCCESS;
    char *to = content_at(target, bytes), *from = content_at(source, bytes);
    REQUIRE((to || !is_device_address(target)) && (from || !is_device_address(source)), INVALID_VALUE);
    if (target < source + bytes && source < target + bytes) violate("the ends of a copy overlap");
    if (is_device_address(target) && is_device_address(source))
        *number("peerCopies") += block_at(MEMORY, target, 1)->object.gpu != block_at(MEMORY, source, 1)->object.gpu;
    *number("pageableCopies") += !to || !from;
    if (to) {
        Work work = {.type = COPY, .target = target, .source = source, .count = bytes, .width = 1};
        if (!from) work.data = (char *) source, work.bytes = bytes;
        return submit(stream, work);
    }
    int result = finish_stream(stream);
    if (!result) memmove((void *) target, from ? from : (char *) source, bytes);
    return result;
}

int cuMemcpyAsync(uint64_t target, uint64_t source, size_t bytes, void *stream) {
    CALL_IN_CONTEXT;
    return copy(target, source, bytes, stream);
}

int cuMemcpyPeerAsync(uint64_t target, Gpu *to, uint64_t source, Gpu *from, size_t bytes, void *stream) {
    CALL_IN_CONTEXT;
    Block *written = block_at(MEMORY, target, bytes), *read = block_at(MEMORY, source, bytes);
    REQUIRE(written && read && written->object.gpu == to && read->object.gpu == from, INVALID_VALUE);
    return from->sticky ? from->sticky : to->sticky ? to->sticky : copy(target, source, bytes, stream);
}

static int fill(uint64_t address, unsigned value, size_t width, size_t count, void *stream) {
    if (!count) return SUCCESS;
    REQUIRE(address % width == 0 && content_at(address, count * width), INVALID_VALUE);
    return submit(stream, (Work) {.type = FILL, .target = address, .source = value, .count = count, .width = width});
}

int cuMemsetD8Async(uint64_t address, unsigned char value, size_t count, void *stream) {
    CALL_IN_CONTEXT;
    return fill(address, value, 1, count, stream);
}

int cuMemsetD16Async(uint64_t address, unsigned short value, size_t count, void *stream) {
    CALL_IN_CONTEXT;
    return fill(address, value, 2, count, stream);
}

int cuMemsetD32Async(uint64_t address, unsigned value, size_t count, void *stream) {
    CALL_IN_CONTEXT;
    return fill(address, value, 4, count, stream);
}
