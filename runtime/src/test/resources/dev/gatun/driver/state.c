// The driver's devices, contexts and error names, and the functions through which tests steer it.
#include "driver.h"

Gpu gpus[MOST_GPUS] = {{.ordinal = 0}, {.ordinal = 1}};
__thread Gpu *current;
Object *objects[KINDS];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int started;
static char violation[256];

static const char *const KIND_NAMES[KINDS] = {
    "allocations", "pinned", "streams", "events", "modules", "functions", "graphs", "executables"};

// For a function, the value counts its calls, and the rest says which of them fail.
typedef struct {
    char name[64];
    long value, failing_from, failing_until;
    int error;
} Entry;

enum { ENTRIES = 512 };

static Entry *entry(const char *name) {
    static Entry entries[ENTRIES];
    unsigned hash = 0;
    for (const char *c = name; *c; c++) hash = hash * 31 + *c;
    while (entries[hash % ENTRIES].name[0] && strcmp(entries[hash % ENTRIES].name, name)) hash++;
    Entry *found = &entries[hash % ENTRIES];
    if (!found->name[0]) snprintf(found->name, sizeof found->name, "%s", name);
    return found;
}

long *number(const char *name) { return &entry(name)->value; }

__attribute__((constructor)) static void set_defaults(void) {
    *number("gpus") = MOST_GPUS;
    *number("capacity") = 256 << 20;
    *number("version") = 12040;
    *number("polls") = 1;
}

void violate(const char *what) {
    if (!violation[0]) snprintf(violation, sizeof violation, "%s", what);
}

void *create(Kind kind, size_t bytes) {
    Object *object = calloc(1, bytes);
    object->next = objects[kind];
    object->gpu = current;
    ++*number(KIND_NAMES[kind]);
    return objects[kind] = object;
}

int exists(Kind kind, const void *handle) {
    for (Object *object = objects[kind]; object; object = object->next)
        if (object == handle) return 1;
    return 0;
}

void destroy(Kind kind, void *handle) {
    Object **link = &objects[kind];
    while (*link != handle) link = &(*link)->next;
    *link = (*link)->next;
    --*number(KIND_NAMES[kind]);
    free(handle);
}

static __thread int in_context;

int begin(const char *function, int needs_context) {
    pthread_mutex_lock(&lock);
    in_context = needs_context;
    Entry *calls = entry(function);
    long call = calls->value++;
    if (call >= calls->failing_from && call < calls->failing_until) return calls->error;
    if (!started && strcmp(function, "cuInit") && strcmp(function, "cuDriverGetVersion")) return NOT_INITIALIZED;
    if (!needs_context) return SUCCESS;
    if (!current) {
        char what[128];
        snprintf(what, sizeof what, "%s was called on a thread without a context", function);
        violate(what);
        return INVALID_CONTEXT;
    }
    return current->retained ? current->sticky : CONTEXT_IS_DESTROYED;
}

void end(int *unused) {
    if (in_context && *number("forgetful")) current = NULL;
    pthread_mutex_unlock(&lock);
}

void await_release(void) {
    while (*number("held")) pthread_cond_wait(&changed, &lock);
}

long gatun_get(const char *name) {
    pthread_mutex_lock(&lock);
    long value = *number(name);
    pthread_mutex_unlock(&lock);
    return value;
}

void gatun_set(const char *name, long value) {
    pthread_mutex_lock(&lock);
    *number(name) = value;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

void gatun_fail(const char *function, int error, long after, long times) {
    pthread_mutex_lock(&lock);
    Entry *calls = entry(function);
    calls->error = error;
    calls->failing_from = calls->value + after;
    calls->failing_until = calls->failing_from + times;
    pthread_mutex_unlock(&lock);
}

void gatun_poison(int ordinal, int error) {
    pthread_mutex_lock(&lock);
    gpus[ordinal].sticky = error;
    pthread_mutex_unlock(&lock);
}

int gatun_is_poisoned(void) { return gpus[0].sticky || gpus[1].sticky; }

const char *gatun_violation(void) { return violation; }

// Its presence says that this is a driver for CUDA 12.
int cuGetProcAddress_v2(void) { return NOT_SUPPORTED; }

#define NAME(name, code) case code: *text = "CUDA_ERROR_" #name; return SUCCESS;
int cuGetErrorName(int error, const char **text) {
    switch (error) { ERRORS(NAME) }
    *text = NULL;
    return INVALID_VALUE;
}

int cuGetErrorString(int error, const char **text) {
    if (cuGetErrorName(error, text)) return INVALID_VALUE;
    *text = "as the test driver says";
    return SUCCESS;
}

int cuInit(unsigned flags) {
    CALL_ANYWHERE;
    REQUIRE(*number("gpus"), NO_DEVICE);
    started = 1;
    return SUCCESS;
}

int cuDriverGetVersion(int *version) {
    CALL_ANYWHERE;
    *version = *number("version");
    return SUCCESS;
}

#define CALL_ON(device) \
    CALL_ANYWHERE; \
    REQUIRE(device >= 0 && device < *number("gpus"), INVALID_DEVICE)

int cuDeviceGetCount(int *count) {
    CALL_ANYWHERE;
    *count = *number("gpus");
    return SUCCESS;
}

int cuDeviceGet(int *device, int ordinal) {
    CALL_ON(ordinal);
    *device = ordinal;
    return SUCCESS;
}

int cuDeviceGetName(char *name, int length, int device) {
    CALL_ON(device);
    snprintf(name, length, "Test GPU %d", device);
    return SUCCESS;
}

int cuDeviceTotalMem_v2(size_t *bytes, int device) {
    CALL_ON(device);
    *bytes = *number("capacity");
    return SUCCESS;
}

// By CUdevice_attribute: the limits of blocks, grids and shared memory, the warp, 4 multiprocessors, and capability 9.0.
int cuDeviceGetAttribute(int *value, int attribute, int device) {
    static const int VALUES[148] = {
        [1] = 1024, [2] = 1024, [3] = 1024, [4] = 64, [5] = 0x7fffffff, [6] = 65535, [7] = 65535, [8] = 49152, [9] = 65536,
        [10] = 32, [12] = 65536, [16] = 4, [39] = 2048, [41] = 1, [75] = 9, [81] = 233472, [97] = 232448};
    CALL_ON(device);
    REQUIRE(attribute > 0 && attribute < 148, INVALID_VALUE);
    *value = VALUES[attribute];
    return SUCCESS;
}

int cuDevicePrimaryCtxRetain(Gpu **context, int device) {
    CALL_ON(device);
    gpus[device].retained++;
    ++*number("contexts");
    *context = &gpus[device];
    return SUCCESS;
}

int cuDevicePrimaryCtxRelease_v2(int device) {
    CALL_ON(device);
    if (!gpus[device].retained) violate("a context was released more often than retained");
    REQUIRE(gpus[device].retained, INVALID_CONTEXT);
    gpus[device].retained--;
    --*number("contexts");
    return SUCCESS;
}

int cuCtxSetCurrent(Gpu *context) {
    CALL_ANYWHERE;
    REQUIRE(!context || context == &gpus[0] || context == &gpus[1], INVALID_CONTEXT);
    current = context;
    return SUCCESS;
}

int cuCtxGetCurrent(Gpu **context) {
    CALL_ANYWHERE;
    *context = current;
    return SUCCESS;
}
