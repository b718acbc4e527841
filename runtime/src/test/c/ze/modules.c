// Modules and kernels. Every module of SPIR-V goes through the validator of spirv-val before OpenCL sees it.
#include "driver.h"

#include <spirv-tools/libspirv.h>

#define OP_CAPABILITY 17
#define FLOAT64 10
#define INT64_ATOMICS 12
#define ROUNDING_FLAG "-cl-fp32-correctly-rounded-divide-sqrt"

// Starts a native binary, which goes on with its length and OpenCL's bytes.
static const char signature[8] = "zetest1";

struct _ze_module_handle_t {
    Object object;
    cl_program program;
};

struct _ze_module_build_log_handle_t {
    Object object;
    char text[4096];
};

static bool is_valid(const uint32_t *words, size_t count, char *log, size_t size) {
    spv_context validator = spvContextCreate(SPV_ENV_UNIVERSAL_1_2);
    spv_diagnostic diagnostic = NULL;
    bool valid = spvValidateBinary(validator, words, count, &diagnostic) == SPV_SUCCESS;
    if (!valid) snprintf(log, size, "spirv-val: %s", diagnostic ? diagnostic->error : "");
    spvDiagnosticDestroy(diagnostic);
    spvContextDestroy(validator);
    for (size_t at = 5; valid && at < count && (words[at] & 0xffff) == OP_CAPABILITY; at += 2) {
        valid = !(words[at + 1] == FLOAT64 && lacks("doubles")) && !(words[at + 1] == INT64_ATOMICS && lacks("long-atomics"));
        if (!valid) snprintf(log, size, "this device lacks the capability %u", words[at + 1]);
    }
    return valid;
}

static bool are_known(const char *flags, char *log, size_t size) {
    char flag[128];
    for (int length; sscanf(flags, "%127s%n", flag, &length) == 1; flags += length) {
        if (strncmp(flag, "-ze-opt-", 8) && strcmp(flag, "-g") && (strcmp(flag, ROUNDING_FLAG) || lacks("rounded-division"))) {
            snprintf(log, size, "unknown flag %s", flag);
            return false;
        }
    }
    return true;
}

static cl_program from_binary(const uint8_t *image, size_t bytes) {
    size_t header = sizeof signature + sizeof bytes, length;
    if (bytes < header || memcmp(image, signature, sizeof signature)) return NULL;
    memcpy(&length, image + sizeof signature, sizeof length);
    image += header;
    return length == bytes - header ? clCreateProgramWithBinary(opencl, 1, &opencl_device, &length, &image, NULL, NULL) : NULL;
}

// A processor's own division is correctly rounded, so no flag goes on to OpenCL.
static cl_program build(const ze_module_desc_t *description, char *log, size_t size) {
    cl_program program;
    if (description->format == ZE_MODULE_FORMAT_NATIVE) {
        program = from_binary(description->pInputModule, description->inputSize);
    } else {
        if (description->pBuildFlags && !are_known(description->pBuildFlags, log, size)) return NULL;
        if (!is_valid((const uint32_t *) description->pInputModule, description->inputSize / 4, log, size)) return NULL;
        program = clCreateProgramWithIL(opencl, description->pInputModule, description->inputSize, NULL);
    }
    if (!program || clBuildProgram(program, 1, &opencl_device, "", NULL, NULL) == CL_SUCCESS) return program;
    size_t length = 0;
    clGetProgramBuildInfo(program, opencl_device, CL_PROGRAM_BUILD_LOG, 0, NULL, &length);
    char *whole = calloc(length + 1, 1);
    clGetProgramBuildInfo(program, opencl_device, CL_PROGRAM_BUILD_LOG, length, whole, NULL);
    snprintf(log, size, "%s", whole);
    free(whole);
    clReleaseProgram(program);
    return NULL;
}

static ze_result_t create_module(ze_context_handle_t context, ze_device_handle_t device, const ze_module_desc_t *description,
                                 ze_module_handle_t *module, ze_module_build_log_handle_t *log) {
    CALL(zeModuleCreate);
    use_device(context, device);
    ALIVE(context);
    char text[sizeof (*log)->text] = "";
    pthread_mutex_unlock(&mutex);
    cl_program program = build(description, text, sizeof text);
    pthread_mutex_lock(&mutex);
    if (log) {
        *log = create(LOG, sizeof **log, context);
        strcpy((*log)->text, text);
    }
    if (!program) {
        return description->format == ZE_MODULE_FORMAT_NATIVE ? ZE_RESULT_ERROR_INVALID_NATIVE_BINARY : ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
    }
    *module = create(MODULE, sizeof **module, context);
    (*module)->program = program;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy_module(ze_module_handle_t module) {
    CALL(zeModuleDestroy);
    destroy(MODULE, module);
    clReleaseProgram(module->program);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_binary(ze_module_handle_t module, size_t *bytes, uint8_t *image) {
    CALL(zeModuleGetNativeBinary);
    require(MODULE, module);
    size_t length, header = sizeof signature + sizeof length;
    pthread_mutex_unlock(&mutex);
    require_opencl(clGetProgramInfo(module->program, CL_PROGRAM_BINARY_SIZES, sizeof length, &length, NULL), "clGetProgramInfo");
    if (image) {
        if (*bytes < header + length) violate("the room for a native binary is too small");
        memcpy(image, signature, sizeof signature);
        memcpy(image + sizeof signature, &length, sizeof length);
        image += header;
        require_opencl(clGetProgramInfo(module->program, CL_PROGRAM_BINARIES, sizeof image, &image, NULL), "clGetProgramInfo");
    }
    pthread_mutex_lock(&mutex);
    *bytes = header + length;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_log(ze_module_build_log_handle_t log, size_t *bytes, char *text) {
    CALL(zeModuleBuildLogGetString);
    require(LOG, log);
    if (text) snprintf(text, *bytes, "%s", log->text);
    *bytes = strlen(log->text) + 1;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy_log(ze_module_build_log_handle_t log) {
    CALL(zeModuleBuildLogDestroy);
    destroy(LOG, log);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t create_kernel(ze_module_handle_t module, const ze_kernel_desc_t *description, ze_kernel_handle_t *out) {
    CALL(zeKernelCreate);
    require(MODULE, module);
    cl_kernel made = clCreateKernel(module->program, description->pKernelName, NULL);
    if (!made) return ZE_RESULT_ERROR_INVALID_KERNEL_NAME;
    ze_kernel_handle_t kernel = *out = create(KERNEL, sizeof *kernel, module->object.context);
    kernel->module = module;
    kernel->kernel = made;
    module->object.users++;
    require_opencl(clGetKernelInfo(made, CL_KERNEL_NUM_ARGS, sizeof kernel->count, &kernel->count, NULL), "clGetKernelInfo");
    if (kernel->count > MOST_ARGUMENTS) violate("this driver's kernels have at most %d arguments", MOST_ARGUMENTS);
    clGetKernelWorkGroupInfo(made, opencl_device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof kernel->required, kernel->required, NULL);
    clGetKernelWorkGroupInfo(made, opencl_device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof kernel->local_bytes, &kernel->local_bytes, NULL);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy_kernel(ze_kernel_handle_t kernel) {
    CALL(zeKernelDestroy);
    destroy(KERNEL, kernel);
    kernel->module->object.users--;
    for (cl_uint k = 0; k < kernel->count; k++) free(kernel->arguments[k].value);
    clReleaseKernel(kernel->kernel);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_kernel_properties(ze_kernel_handle_t kernel, ze_kernel_properties_t *properties) {
    CALL(zeKernelGetProperties);
    require(KERNEL, kernel);
    properties->numKernelArgs = kernel->count;
    properties->requiredGroupSizeX = kernel->required[0];
    properties->requiredGroupSizeY = kernel->required[1];
    properties->requiredGroupSizeZ = kernel->required[2];
    properties->localMemSize = kernel->local_bytes;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t set_group_size(ze_kernel_handle_t kernel, uint32_t x, uint32_t y, uint32_t z) {
    CALL(zeKernelSetGroupSize);
    require(KERNEL, kernel);
    size_t group[3] = {x, y, z}, items = group[0] * y * z;
    bool other = kernel->required[0] && memcmp(group, kernel->required, sizeof group);
    if (!items || items > most_group || other) return ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION;
    memcpy(kernel->group, group, sizeof group);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t set_argument(ze_kernel_handle_t kernel, uint32_t index, size_t bytes, const void *value) {
    CALL(zeKernelSetArgumentValue);
    require(KERNEL, kernel);
    if (index >= kernel->count) return ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX;
    if (!bytes || (value && bytes > MOST_ARGUMENT_BYTES)) return ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE;
    free(kernel->arguments[index].value);
    kernel->arguments[index] = (Argument) {bytes, value ? memcpy(malloc(bytes), value, bytes) : NULL};
    return ZE_RESULT_SUCCESS;
}

static ze_result_t set_indirect_access(ze_kernel_handle_t kernel, ze_kernel_indirect_access_flags_t flags) {
    CALL(zeKernelSetIndirectAccess);
    require(KERNEL, kernel);
    kernel->indirect = flags;
    return ZE_RESULT_SUCCESS;
}

// OpenCL does not tell the types of a SPIR-V kernel's parameters, so the value has to.
bool is_pointer(const Argument *argument) {
    return argument->value && argument->bytes == sizeof(void *) && memory_at(*(void **) argument->value);
}

// The caller holds the mutex, since an OpenCL kernel has one set of arguments too.
void enqueue_kernel(cl_command_queue queue, ze_kernel_handle_t kernel, const Argument *arguments, const size_t *items, const size_t *group) {
    for (cl_uint k = 0; k < kernel->count; k++) {
        require_opencl(
                is_pointer(&arguments[k])
                        ? clSetKernelArgSVMPointer(kernel->kernel, k, *(void **) arguments[k].value)
                        : clSetKernelArg(kernel->kernel, k, arguments[k].bytes, arguments[k].value),
                "clSetKernelArg");
    }
    require_opencl(clEnqueueNDRangeKernel(queue, kernel->kernel, 3, NULL, items, group, 0, NULL, NULL), "clEnqueueNDRangeKernel");
}

TABLE(Module, module, .pfnCreate = create_module, .pfnDestroy = destroy_module, .pfnGetNativeBinary = get_binary)
TABLE(ModuleBuildLog, module_build_log, .pfnGetString = get_log, .pfnDestroy = destroy_log)
TABLE(Kernel, kernel, .pfnCreate = create_kernel, .pfnDestroy = destroy_kernel, .pfnGetProperties = get_kernel_properties,
      .pfnSetGroupSize = set_group_size, .pfnSetArgumentValue = set_argument, .pfnSetIndirectAccess = set_indirect_access)
