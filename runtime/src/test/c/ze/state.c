// Objects, violations, and the faults that tests inject.
#include "driver.h"

#include <stdarg.h>
#include <unistd.h>

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

static const char *const names[KINDS] = {"context", "allocation", "module", "build log", "kernel", "command list", "event pool", "event"};
static int live;

static struct {
    char call[64];
    int skips;
    ze_result_t result;
} fault;

// Makes one later call of a function fail, after some have succeeded. An empty name takes the fault back.
// The environment variable GATUN_ZE_FAIL does the same, as in zeMemAllocDevice:2:0x70000003.
EXPORT void gatun_fail(const char *call, int skips, int result) {
    pthread_mutex_lock(&mutex);
    snprintf(fault.call, sizeof fault.call, "%s", call);
    fault.skips = skips;
    fault.result = result;
    pthread_mutex_unlock(&mutex);
}

// Whether the fault is still to come.
EXPORT int gatun_armed(void) {
    return fault.call[0] != 0;
}

// How many objects have been created and not destroyed.
EXPORT int gatun_live(void) {
    return live;
}

__attribute__((constructor)) static void read_fault(void) {
    const char *text = getenv("GATUN_ZE_FAIL");
    unsigned result;
    if (!text) return;
    if (sscanf(text, "%63[^:]:%d:%x", fault.call, &fault.skips, &result) != 3) violate("GATUN_ZE_FAIL is not CALL:SKIPS:RESULT");
    fault.result = result;
}

__attribute__((destructor)) static void report_leaks(void) {
    if (live) fprintf(stderr, "ze test driver: %d objects were left at exit\n", live);
}

ze_result_t begin(const char *call) {
    pthread_mutex_lock(&mutex);
    if (strcmp(call, fault.call) || fault.skips-- > 0) return ZE_RESULT_SUCCESS;
    fault.call[0] = 0;
    if (fault.result == ZE_RESULT_ERROR_DEVICE_LOST) lose_devices();
    return fault.result;
}

void end(ze_result_t *unused) {
    (void) unused;
    pthread_mutex_unlock(&mutex);
}

void violate(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("ze test driver: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    _exit(70);
}

void require_opencl(cl_int result, const char *call) {
    if (result != CL_SUCCESS) violate("%s failed with %d", call, result);
}

long setting(const char *name, long otherwise) {
    const char *text = getenv(name);
    return text && *text ? strtol(text, NULL, 0) : otherwise;
}

void *create(Kind kind, size_t bytes, ze_context_handle_t context) {
    Object *object = calloc(1, bytes);
    *object = (Object) {.kind = kind, .live = true, .context = context};
    if (context) {
        require(CONTEXT, context);
        context->counts[kind]++;
    }
    live++;
    return object;
}

void require(Kind kind, void *handle) {
    Object *object = handle;
    if (!object || object->kind != kind) violate("a handle is no %s", names[kind]);
    if (!object->live) violate("a %s was used after it had been destroyed", names[kind]);
}

void destroy(Kind kind, void *handle) {
    Object *object = handle;
    require(kind, handle);
    ze_context_handle_t context = kind == CONTEXT ? handle : object->context;
    bool lost = context && context->device && context->device->lost;
    if (object->users && !lost) violate("a %s was destroyed while %d objects or queued commands use it", names[kind], object->users);
    for (Kind owned = 0; kind == CONTEXT && owned < KINDS; owned++) {
        if (context->counts[owned]) violate("a context was destroyed with %d leaks of the kind %s", context->counts[owned], names[owned]);
    }
    if (object->context) object->context->counts[kind]--;
    object->live = false;
    live--;
}
