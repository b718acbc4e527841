// A stand-in for libcuda.so.1 that is stricter than the real one. TestDriver.java says what it does and how to steer it.
// One lock guards all of its state.
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ERRORS(X) \
    X(INVALID_VALUE, 1) X(OUT_OF_MEMORY, 2) X(NOT_INITIALIZED, 3) X(DEINITIALIZED, 4) X(NO_DEVICE, 100) \
    X(INVALID_DEVICE, 101) X(INVALID_IMAGE, 200) X(INVALID_CONTEXT, 201) X(NO_BINARY_FOR_GPU, 209) X(INVALID_PTX, 218) \
    X(UNSUPPORTED_PTX_VERSION, 222) X(INVALID_HANDLE, 400) X(ILLEGAL_STATE, 401) X(NOT_FOUND, 500) X(NOT_READY, 600) \
    X(ILLEGAL_ADDRESS, 700) X(LAUNCH_OUT_OF_RESOURCES, 701) X(CONTEXT_IS_DESTROYED, 709) X(LAUNCH_FAILED, 719) \
    X(NOT_SUPPORTED, 801) X(SYSTEM_DRIVER_MISMATCH, 803) X(STREAM_CAPTURE_UNSUPPORTED, 900) \
    X(STREAM_CAPTURE_INVALIDATED, 901) X(STREAM_CAPTURE_WRONG_THREAD, 908) X(UNKNOWN, 999)
#define ENUMERATE(name, code) name = code,
enum { SUCCESS, ERRORS(ENUMERATE) };

enum { MOST_GPUS = 2, MOST_PARAMETERS = 64, MOST_PARAMETER_BYTES = 32764 };

typedef struct {
    int ordinal, retained, sticky;
    size_t used;
} Gpu;

typedef enum { MEMORY, PINNED, STREAM, EVENT, MODULE, FUNCTION, GRAPH, EXECUTABLE, KINDS } Kind;

// The start of everything that has a handle. A handle is valid while it is in its kind's list.
typedef struct Object {
    struct Object *next;
    Gpu *gpu;
} Object;

// Device memory has an address that no host page has, and pinned memory has its content's own.
typedef struct {
    Object object;
    uint64_t address;
    size_t bytes;
    char *content;
} Block;

typedef struct {
    Object object;
    struct Module *module;
    char *name;
    int count, traps, shared_limit;
    size_t offsets[MOST_PARAMETERS], sizes[MOST_PARAMETERS], bytes;
} Function;

// Something that a stream does. It owns its data.
typedef struct Work {
    struct Work *next;
    enum { COPY, FILL, KERNEL, RECORD, WAIT } type;
    uint64_t target, source, count;
    size_t width, bytes;
    char *data;
    void *subject;
    unsigned shape[7];
} Work;

extern Gpu gpus[MOST_GPUS];
extern __thread Gpu *current;
extern Object *objects[KINDS];

// The named numbers that tests set and read.
long *number(const char *name);

// Notes a misuse that the real driver may let pass. It fails the test.
void violate(const char *what);

void *create(Kind kind, size_t bytes);
int exists(Kind kind, const void *handle);
void destroy(Kind kind, void *handle);

// CALL_ANYWHERE or CALL_IN_CONTEXT starts each function: it counts the call, injects its error, and holds the lock until the return.
int begin(const char *function, int needs_context);
void end(int *unused);
#define BEGIN(needs_context) \
    int refusal __attribute__((cleanup(end))) = begin(__func__, needs_context); \
    if (refusal) return refusal
#define CALL_ANYWHERE BEGIN(0)
#define CALL_IN_CONTEXT BEGIN(1)
#define REQUIRE(condition, error) if (!(condition)) return error

void await_release(void);

int is_device_address(uint64_t address);
Block *block_at(Kind kind, uint64_t address, size_t bytes);
void run_transfer(Work *work);
void run_kernel(Gpu *gpu, Work *work);

// Queues a copy of the work on a stream, or adds it to the graph that the stream is capturing.
int submit(void *stream, Work work);
int finish_stream(void *stream);
int refuse_during_capture(void);
