// A Level Zero driver for tests, which the real loader loads and which runs kernels on an OpenCL device.
//
// It is strict where a GPU is. Work runs only once the host waits for it, and commands with no barrier between them run last
// first. The host cannot touch device memory while no command runs. What the specification leaves undefined, and whatever a
// context still has when it is destroyed, ends the process with a message and the status 70.
#pragma once

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <level_zero/ze_ddi.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPORT __attribute__((visibility("default")))

// Defines the function from which the loader gets one table of functions.
#define TABLE(Name, name, ...) \
    EXPORT ze_result_t zeGet##Name##ProcAddrTable(ze_api_version_t, ze_##name##_dditable_t *table) { \
        *table = (ze_##name##_dditable_t) {__VA_ARGS__}; \
        return ZE_RESULT_SUCCESS; \
    }

#define COMPUTE_GROUP 1
#define MOST_ARGUMENT_BYTES 2048
#define TICK_NANOS 80
#define TIMER_BITS 36

typedef enum { CONTEXT, MEMORY, MODULE, LOG, KERNEL, LIST, POOL, EVENT, KINDS } Kind;

// Every object starts with this. None is ever given back to malloc, so a handle that was destroyed stays recognisable.
typedef struct Object {
    // Newer loaders expect a handle to start with a pointer of their own.
    void *loader;
    Kind kind;
    bool live;
    struct _ze_context_handle_t *context;
    // The objects and the queued commands that need this one.
    int users;
} Object;

struct _ze_device_handle_t {
    void *loader;
    bool lost;
    size_t allocated;
};

struct _ze_context_handle_t {
    Object object;
    int counts[KINDS];
    // The one device that it has been used with.
    ze_device_handle_t device;
};

typedef struct Memory {
    Object object;
    char *start;
    size_t bytes;
    bool on_device;
    struct Memory *next;
} Memory;

#define MOST_ARGUMENTS 64

// Without a value, an argument is that many bytes of local memory.
typedef struct {
    size_t bytes;
    void *value;
} Argument;

struct _ze_kernel_handle_t {
    Object object;
    ze_module_handle_t module;
    cl_kernel kernel;
    cl_uint count;
    Argument arguments[MOST_ARGUMENTS];
    size_t group[3], required[3];
    cl_ulong local_bytes;
    ze_kernel_indirect_access_flags_t indirect;
};

struct _ze_event_handle_t {
    Object object;
    ze_event_pool_handle_t pool;
    uint32_t index;
    bool signalled, asked;
    // The list that is to signal it, and the number of that command.
    ze_command_list_handle_t list;
    long command;
};

// device.c
extern cl_context opencl;
extern cl_device_id opencl_device;
extern size_t most_allocation, most_group, most_local, memory_size;
bool lacks(const char *feature);
void lose_devices(void);
void use_device(ze_context_handle_t, ze_device_handle_t);

// state.c
extern pthread_mutex_t mutex;
extern pthread_cond_t changed;
ze_result_t begin(const char *call);
void end(ze_result_t *);
_Noreturn void violate(const char *format, ...) __attribute__((format(printf, 1, 2)));
void *create(Kind, size_t bytes, ze_context_handle_t);
void require(Kind, void *object);
void destroy(Kind, void *object);
long setting(const char *name, long otherwise);
void require_opencl(cl_int result, const char *call);

// Takes the mutex until the function returns, and returns at once with a fault that has been injected.
#define CALL(name) \
    ze_result_t injected __attribute__((cleanup(end))) = begin(#name); \
    if (injected) return injected
#define ALIVE(context) \
    if ((context)->device && (context)->device->lost) return ZE_RESULT_ERROR_DEVICE_LOST

// memory.c
Memory *memory_at(const void *address);
Memory *memory_for(ze_context_handle_t, const void *address, size_t bytes);
void open_device_memory(void);
void close_device_memory(void);

// modules.c
void enqueue_kernel(cl_command_queue, ze_kernel_handle_t, const Argument *, const size_t *items, const size_t *group);
bool is_pointer(const Argument *);

// lists.c
void demand(ze_event_handle_t);
