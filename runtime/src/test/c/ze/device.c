// The driver, its devices and their contexts. All devices are the first OpenCL device, with the limits of an Intel GPU.
#include "driver.h"

#define MOST_DEVICES 4
#define SUBGROUP 16

cl_context opencl;
cl_device_id opencl_device;
size_t most_allocation, most_group, most_local = 64 << 10, memory_size;

static struct _ze_driver_handle_t {
    void *loader;
} driver;

static struct _ze_device_handle_t devices[MOST_DEVICES];

// Whether GATUN_ZE_LACKS names it: doubles, long-atomics, subnormals, rounded-division or subgroups.
bool lacks(const char *feature) {
    const char *lacking = getenv("GATUN_ZE_LACKS");
    return lacking && strstr(lacking, feature);
}

void lose_devices(void) {
    for (int k = 0; k < MOST_DEVICES; k++) devices[k].lost = true;
    pthread_cond_broadcast(&changed);
}

void use_device(ze_context_handle_t context, ze_device_handle_t device) {
    require(CONTEXT, context);
    if (context->device && context->device != device) violate("this driver's contexts serve one device each");
    context->device = device;
}

static ze_result_t init(ze_init_flags_t flags) {
    CALL(zeInit);
    (void) flags;
    if (opencl) return ZE_RESULT_SUCCESS;
    cl_platform_id platform;
    cl_int result;
    require_opencl(clGetPlatformIDs(1, &platform, NULL), "clGetPlatformIDs");
    require_opencl(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &opencl_device, NULL), "clGetDeviceIDs");
    opencl = clCreateContext(NULL, 1, &opencl_device, NULL, NULL, &result);
    require_opencl(result, "clCreateContext");
    memory_size = setting("GATUN_ZE_MEMORY", 8L << 30);
    most_allocation = memory_size / 4;
    most_group = setting("GATUN_ZE_GROUP", 1024);
    return ZE_RESULT_SUCCESS;
}

// The convention for lists: a count of 0 asks how many there are. Returns how many to write.
static uint32_t offer(uint32_t *count, uint32_t available, const void *list) {
    bool asks = *count == 0;
    if (asks || *count > available) *count = available;
    return asks || !list ? 0 : *count;
}

static ze_result_t get_drivers(uint32_t *count, ze_driver_handle_t *drivers) {
    CALL(zeDriverGet);
    if (offer(count, 1, drivers)) drivers[0] = &driver;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_api_version(ze_driver_handle_t, ze_api_version_t *version) {
    *version = ZE_API_VERSION_1_4;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_extensions(ze_driver_handle_t, uint32_t *count, ze_driver_extension_properties_t *list) {
    if (offer(count, 1, list)) list[0] = (ze_driver_extension_properties_t) {ZE_RELAXED_ALLOCATION_LIMITS_EXP_NAME, ZE_MAKE_VERSION(1, 0)};
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_extension_function(ze_driver_handle_t, const char *, void **) {
    return ZE_RESULT_ERROR_INVALID_ARGUMENT;
}

// The version follows the OpenCL driver's, so that the store keeps the binaries of two runtimes apart.
static ze_result_t get_driver_properties(ze_driver_handle_t, ze_driver_properties_t *properties) {
    CALL(zeDriverGetProperties);
    char version[256] = "";
    clGetDeviceInfo(opencl_device, CL_DRIVER_VERSION, sizeof version, version, NULL);
    properties->driverVersion = 1;
    for (char *c = version; *c; c++) properties->driverVersion = properties->driverVersion * 31 + *c;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_devices(ze_driver_handle_t, uint32_t *count, ze_device_handle_t *list) {
    CALL(zeDeviceGet);
    long wanted = setting("GATUN_ZE_DEVICES", 1);
    if (wanted < 0 || wanted > MOST_DEVICES) violate("GATUN_ZE_DEVICES is not from 0 to %d", MOST_DEVICES);
    for (uint32_t k = offer(count, wanted, list); k-- > 0;) list[k] = &devices[k];
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_properties(ze_device_handle_t, ze_device_properties_t *properties) {
    CALL(zeDeviceGetProperties);
    char name[200] = "";
    clGetDeviceInfo(opencl_device, CL_DEVICE_NAME, sizeof name, name, NULL);
    snprintf(properties->name, sizeof properties->name, "Test driver on %s", name);
    clGetDeviceInfo(opencl_device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(cl_uint), &properties->numEUsPerSubslice, NULL);
    properties->type = ZE_DEVICE_TYPE_GPU;
    properties->numSlices = properties->numSubslicesPerSlice = 1;
    properties->maxMemAllocSize = most_allocation;
    properties->timerResolution = properties->stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2 ? 1000000000 / TICK_NANOS : TICK_NANOS;
    properties->timestampValidBits = TIMER_BITS;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_compute_properties(ze_device_handle_t, ze_device_compute_properties_t *properties) {
    CALL(zeDeviceGetComputeProperties);
    properties->maxTotalGroupSize = properties->maxGroupSizeX = properties->maxGroupSizeY = properties->maxGroupSizeZ = most_group;
    properties->maxGroupCountX = properties->maxGroupCountY = properties->maxGroupCountZ = UINT32_MAX;
    properties->maxSharedLocalMemory = most_local;
    properties->numSubGroupSizes = lacks("subgroups") ? 0 : 1;
    properties->subGroupSizes[0] = SUBGROUP;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_module_properties(ze_device_handle_t, ze_device_module_properties_t *properties) {
    CALL(zeDeviceGetModuleProperties);
    ze_device_fp_flags_t all = ZE_DEVICE_FP_FLAG_INF_NAN | ZE_DEVICE_FP_FLAG_ROUND_TO_NEAREST | ZE_DEVICE_FP_FLAG_FMA;
    properties->spirvVersionSupported = ZE_MAKE_VERSION(1, 2);
    properties->flags = (lacks("doubles") ? 0 : ZE_DEVICE_MODULE_FLAG_FP64) | (lacks("long-atomics") ? 0 : ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS);
    properties->fp32flags = all | (lacks("subnormals") ? 0 : ZE_DEVICE_FP_FLAG_DENORM)
            | (lacks("rounded-division") ? 0 : ZE_DEVICE_FP_FLAG_ROUNDED_DIVIDE_SQRT);
    properties->fp64flags = lacks("doubles") ? 0 : all | ZE_DEVICE_FP_FLAG_DENORM;
    properties->maxArgumentsSize = MOST_ARGUMENT_BYTES;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_memories(ze_device_handle_t, uint32_t *count, ze_device_memory_properties_t *list) {
    CALL(zeDeviceGetMemoryProperties);
    if (offer(count, 1, list)) list[0].totalSize = memory_size;
    return ZE_RESULT_SUCCESS;
}

// The engines that only copy come first, so that a caller has to look.
static ze_result_t get_queue_groups(ze_device_handle_t, uint32_t *count, ze_command_queue_group_properties_t *list) {
    CALL(zeDeviceGetCommandQueueGroupProperties);
    for (uint32_t k = offer(count, 2, list); k-- > 0;) {
        list[k].flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY | (k == COMPUTE_GROUP ? ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE : 0);
        list[k].maxMemoryFillPatternSize = 1;
        list[k].numQueues = 1;
    }
    return ZE_RESULT_SUCCESS;
}

static ze_result_t create_context(ze_driver_handle_t, const ze_context_desc_t *, ze_context_handle_t *context) {
    CALL(zeContextCreate);
    *context = create(CONTEXT, sizeof **context, NULL);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy_context(ze_context_handle_t context) {
    CALL(zeContextDestroy);
    destroy(CONTEXT, context);
    return ZE_RESULT_SUCCESS;
}

TABLE(Global, global, .pfnInit = init)
TABLE(Driver, driver, .pfnGet = get_drivers, .pfnGetApiVersion = get_api_version, .pfnGetProperties = get_driver_properties,
      .pfnGetExtensionProperties = get_extensions, .pfnGetExtensionFunctionAddress = get_extension_function)
TABLE(Device, device, .pfnGet = get_devices, .pfnGetProperties = get_properties, .pfnGetComputeProperties = get_compute_properties,
      .pfnGetModuleProperties = get_module_properties, .pfnGetMemoryProperties = get_memories,
      .pfnGetCommandQueueGroupProperties = get_queue_groups)
TABLE(Context, context, .pfnCreate = create_context, .pfnDestroy = destroy_context)
