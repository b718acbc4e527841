// Immediate command lists. Each has a thread, which runs its commands as far as someone waits for them.
#include "driver.h"

#include <time.h>

typedef struct Command {
    enum { BARRIER, COPY, FILL, TIMESTAMP, LAUNCH } kind;
    void *target;
    const void *source;
    size_t bytes;
    char pattern;
    ze_kernel_handle_t kernel;
    Argument *arguments;
    size_t items[3], group[3];
    ze_event_handle_t signal;
    // What must stay until it has run. The events that it waits for come first.
    Object **held;
    size_t holds, waits;
    struct Command *next;
} Command;

struct _ze_command_list_handle_t {
    Object object;
    cl_command_queue queue;
    pthread_t thread;
    pthread_cond_t wanted;
    Command *first, **end;
    // Counts of commands.
    long appended, demanded, taken;
    bool closing;
};

static bool is_lost(ze_command_list_handle_t list) {
    return list->object.context->device->lost;
}

void demand(ze_event_handle_t event) {
    if (!event->list || event->list->demanded >= event->command) return;
    event->list->demanded = event->command;
    pthread_cond_signal(&event->list->wanted);
}

static void hold(Command *command, void *object) {
    if (!object) return;
    command->held = realloc(command->held, (command->holds + 1) * sizeof *command->held);
    command->held[command->holds++] = object;
    ((Object *) object)->users++;
}

static void run(ze_command_list_handle_t list, Command *command) {
    if (command->kind == BARRIER) return;
    open_device_memory();
    if (command->kind == LAUNCH) enqueue_kernel(list->queue, command->kernel, command->arguments, command->items, command->group);
    pthread_mutex_unlock(&mutex);
    struct timespec now;
    switch (command->kind) {
        case COPY: memcpy(command->target, command->source, command->bytes); break;
        case FILL: memset(command->target, command->pattern, command->bytes); break;
        case TIMESTAMP:
            clock_gettime(CLOCK_MONOTONIC, &now);
            *(uint64_t *) command->target = (now.tv_sec * 1000000000L + now.tv_nsec) / TICK_NANOS & ((1L << TIMER_BITS) - 1);
            break;
        default: require_opencl(clFinish(list->queue), "clFinish");
    }
    pthread_mutex_lock(&mutex);
    close_device_memory();
}

static void finish(ze_command_list_handle_t list, Command *command) {
    for (size_t k = 0; k < command->waits; k++) {
        ze_event_handle_t event = (ze_event_handle_t) command->held[k];
        for (demand(event); !event->signalled && !is_lost(list); demand(event)) pthread_cond_wait(&changed, &mutex);
    }
    if (!is_lost(list)) run(list, command);
    for (size_t k = 0; k < command->holds; k++) command->held[k]->users--;
    if (command->signal) {
        command->signal->signalled = !is_lost(list);
        command->signal->list = NULL;
        pthread_cond_broadcast(&changed);
    }
    for (cl_uint k = 0; command->arguments && k < command->kernel->count; k++) free(command->arguments[k].value);
    free(command->arguments);
    free(command->held);
    free(command);
    list->object.users--;
}

// Takes one barrier, or all the commands up to the next, and returns them last first.
static Command *take(ze_command_list_handle_t list) {
    Command *reversed = NULL;
    do {
        Command *command = list->first;
        list->first = command->next;
        command->next = reversed;
        reversed = command;
        list->taken++;
    } while (reversed->kind != BARRIER && list->first && list->first->kind != BARRIER);
    if (!list->first) list->end = &list->first;
    return reversed;
}

static void *serve(void *argument) {
    ze_command_list_handle_t list = argument;
    pthread_mutex_lock(&mutex);
    while (list->first || !list->closing) {
        if (list->taken >= list->demanded) {
            pthread_cond_wait(&list->wanted, &mutex);
            continue;
        }
        for (Command *command = take(list), *next; command; command = next) {
            next = command->next;
            finish(list, command);
        }
    }
    pthread_mutex_unlock(&mutex);
    return NULL;
}

static ze_result_t create_list(ze_context_handle_t context, ze_device_handle_t device, const ze_command_queue_desc_t *description,
                               ze_command_list_handle_t *out) {
    CALL(zeCommandListCreateImmediate);
    use_device(context, device);
    ALIVE(context);
    if (description->ordinal != COMPUTE_GROUP || description->index) violate("a command list is not on the engine that computes");
    if (description->mode != ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS) return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    ze_command_list_handle_t list = *out = create(LIST, sizeof *list, context);
    cl_int result;
    list->queue = clCreateCommandQueueWithProperties(opencl, opencl_device, NULL, &result);
    require_opencl(result, "clCreateCommandQueue");
    list->end = &list->first;
    pthread_cond_init(&list->wanted, NULL);
    if (pthread_create(&list->thread, NULL, serve, list)) violate("there is no thread for a command list");
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy_list(ze_command_list_handle_t list) {
    CALL(zeCommandListDestroy);
    destroy(LIST, list);
    list->closing = true;
    list->demanded = list->appended;
    pthread_cond_signal(&list->wanted);
    pthread_mutex_unlock(&mutex);
    pthread_join(list->thread, NULL);
    clReleaseCommandQueue(list->queue);
    pthread_mutex_lock(&mutex);
    return ZE_RESULT_SUCCESS;
}

static Command *append(ze_command_list_handle_t list, Command content, ze_event_handle_t signal, uint32_t waits, ze_event_handle_t *awaited) {
    Command *command = memcpy(malloc(sizeof content), &content, sizeof content);
    command->signal = signal;
    command->waits = waits;
    for (uint32_t k = 0; k < waits + (signal != NULL); k++) {
        ze_event_handle_t event = k < waits ? awaited[k] : signal;
        require(EVENT, event);
        if (event->object.context != list->object.context) violate("an event belongs to another context");
        hold(command, event);
    }
    list->object.users++;
    list->appended++;
    if (signal) {
        if (signal->signalled || signal->list) violate("an event is to be signalled again without a reset");
        signal->list = list;
        signal->command = list->appended;
    }
    *list->end = command;
    list->end = &command->next;
    return command;
}

#define APPENDING(name) \
    CALL(name); \
    require(LIST, list); \
    ze_context_handle_t context = list->object.context; \
    ALIVE(context)
#define EVENTS ze_event_handle_t signal, uint32_t waits, ze_event_handle_t *awaited

static ze_result_t append_barrier(ze_command_list_handle_t list, EVENTS) {
    APPENDING(zeCommandListAppendBarrier);
    append(list, (Command) {.kind = BARRIER}, signal, waits, awaited);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t append_copy(ze_command_list_handle_t list, void *target, const void *source, size_t bytes, EVENTS) {
    APPENDING(zeCommandListAppendMemoryCopy);
    if (!bytes) return ZE_RESULT_ERROR_INVALID_SIZE;
    if ((size_t) labs((char *) target - (const char *) source) < bytes) return ZE_RESULT_ERROR_OVERLAPPING_REGIONS;
    Command *command = append(list, (Command) {.kind = COPY, .target = target, .source = source, .bytes = bytes}, signal, waits, awaited);
    hold(command, memory_for(context, target, bytes));
    hold(command, memory_for(context, source, bytes));
    return ZE_RESULT_SUCCESS;
}

static ze_result_t append_fill(ze_command_list_handle_t list, void *target, const void *pattern, size_t pattern_bytes, size_t bytes, EVENTS) {
    APPENDING(zeCommandListAppendMemoryFill);
    if (!bytes || pattern_bytes != 1) return ZE_RESULT_ERROR_INVALID_SIZE;
    Command fill = {.kind = FILL, .target = target, .bytes = bytes, .pattern = *(const char *) pattern};
    hold(append(list, fill, signal, waits, awaited), memory_for(context, target, bytes));
    return ZE_RESULT_SUCCESS;
}

static ze_result_t append_timestamp(ze_command_list_handle_t list, uint64_t *target, EVENTS) {
    APPENDING(zeCommandListAppendWriteGlobalTimestamp);
    hold(append(list, (Command) {.kind = TIMESTAMP, .target = target}, signal, waits, awaited), memory_for(context, target, sizeof *target));
    return ZE_RESULT_SUCCESS;
}

// Whatever looks like an address of an allocation counts as one.
static void hold_addresses(Command *command, cl_uint index) {
    const Argument *argument = &command->arguments[index];
    for (size_t k = 0; k < argument->bytes / sizeof(void *); k++) {
        Memory *memory = memory_at(((void **) argument->value)[k]);
        if (!memory) continue;
        if (memory->object.context != command->kernel->object.context) violate("a kernel is given memory of another context");
        int access = memory->on_device ? ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE : ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST;
        if (!(command->kernel->indirect & access) && !is_pointer(argument)) violate("a kernel is given memory that is not resident");
        hold(command, memory);
    }
}

static ze_result_t append_launch(ze_command_list_handle_t list, ze_kernel_handle_t kernel, const ze_group_count_t *counts, EVENTS) {
    APPENDING(zeCommandListAppendLaunchKernel);
    require(KERNEL, kernel);
    Command launch = {.kind = LAUNCH, .kernel = kernel};
    size_t groups[3] = {counts->groupCountX, counts->groupCountY, counts->groupCountZ}, local = kernel->local_bytes;
    for (int k = 0; k < 3; k++) {
        launch.group[k] = kernel->group[k];
        launch.items[k] = groups[k] * kernel->group[k];
        if (!launch.items[k] || launch.items[k] > UINT32_MAX) return ZE_RESULT_ERROR_INVALID_GLOBAL_WIDTH_DIMENSION;
    }
    for (cl_uint k = 0; k < kernel->count; k++) {
        if (!kernel->arguments[k].bytes) violate("a kernel is launched without its argument %u", k);
        if (!kernel->arguments[k].value) local += kernel->arguments[k].bytes;
    }
    if (local > most_local) return ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY;
    Command *command = append(list, launch, signal, waits, awaited);
    hold(command, kernel);
    command->arguments = calloc(kernel->count + 1, sizeof(Argument));
    for (cl_uint k = 0; k < kernel->count; k++) {
        Argument *own = &kernel->arguments[k];
        command->arguments[k] = (Argument) {own->bytes, own->value ? memcpy(malloc(own->bytes), own->value, own->bytes) : NULL};
        if (own->value) hold_addresses(command, k);
    }
    return ZE_RESULT_SUCCESS;
}

TABLE(CommandList, command_list, .pfnCreateImmediate = create_list, .pfnDestroy = destroy_list, .pfnAppendBarrier = append_barrier,
      .pfnAppendMemoryCopy = append_copy, .pfnAppendMemoryFill = append_fill, .pfnAppendWriteGlobalTimestamp = append_timestamp,
      .pfnAppendLaunchKernel = append_launch)
