// Modules and launches. Of PTX only the entries' names and parameters are read, so a kernel computes nothing.
#include "driver.h"

enum { ERROR_LOG = 5, ERROR_LOG_BYTES = 6, MAX_THREADS = 0, MAX_DYNAMIC_SHARED = 8 };

typedef struct Module {
    Object object;
    int binary;
    // Its one variable, which is made when it is first asked for.
    uint64_t variable;
} Module;

int cuMemAlloc_v2(uint64_t *address, size_t bytes);
int cuMemFree_v2(uint64_t address);

static Work last_launch;
static char last_name[256], last_parameters[MOST_PARAMETER_BYTES];

static const char *skip_blanks(const char *text) { return text + strspn(text, " \t\r\n"); }

// Reads one declaration such as ".param .u64 x" or ".param .align 8 .b8 block[104]", which ends before the limit.
static void add_parameter(Function *function, const char *at, const char *limit) {
    size_t size = 0, alignment = 0, count = 1, bits, stated;
    for (int pointer = 0; at < limit; at++) {
        if (!strncmp(at, ".ptr", 4)) pointer = 1;
        else if (!pointer && sscanf(at, ".align %zu", &stated) == 1) alignment = stated;
        else if (!size && sscanf(at, ".%*1[bsuf]%zu", &bits) == 1) size = bits / 8;
        else if (*at == '[') count = strtoul(at + 1, NULL, 10);
    }
    if (!alignment) alignment = size ? size : 1;
    function->offsets[function->count] = (function->bytes + alignment - 1) / alignment * alignment;
    function->sizes[function->count] = size * count;
    function->bytes = function->offsets[function->count++] + size * count;
}

static void add_function(Module *module, const char *at, const char *next) {
    Function *function = create(FUNCTION, sizeof(Function));
    function->module = module;
    function->shared_limit = 48 << 10;
    function->name = strndup(at, strcspn(at, " \t\r\n({"));
    const char *trap = strstr(at, "trap;");
    function->traps = trap && (!next || trap < next);
    at = skip_blanks(at + strlen(function->name));
    while ((*at == '(' || *at == ',') && function->count < MOST_PARAMETERS) {
        const char *start = skip_blanks(at + 1);
        at = start + strcspn(start, ",)");
        if (at > start) add_parameter(function, start, at);
    }
}

static int load(Module **module, const char *image) {
    // A binary is not read: it has whatever function is asked for, without parameters.
    int binary = !memcmp(image, "\177ELF", 4) || !memcmp(image, "\x50\xed\x55\xba", 4);
    REQUIRE(binary || strstr(image, ".version"), INVALID_IMAGE);
    REQUIRE(binary || strstr(image, ".target"), INVALID_PTX);
    *module = create(MODULE, sizeof(Module));
    (*module)->binary = binary;
    for (const char *at = binary ? NULL : strstr(image, ".entry"), *next; at; at = next) {
        next = strstr(at + 1, ".entry");
        add_function(*module, skip_blanks(at + strlen(".entry")), next);
    }
    return SUCCESS;
}

int cuModuleLoadDataEx(Module **module, const char *image, unsigned count, int *options, void **values) {
    int refusal __attribute__((cleanup(end))) = begin(__func__, 1);
    int result = refusal ? refusal : load(module, image);
    char *log = NULL;
    size_t bytes = 0;
    for (unsigned k = 0; k < count; k++) {
        if (options[k] == ERROR_LOG) log = values[k];
        if (options[k] == ERROR_LOG_BYTES) bytes = (unsigned) (size_t) values[k];
    }
    if (result == INVALID_PTX && log) snprintf(log, bytes, "ptxas, line 1; fatal: the test driver rejects this");
    return result;
}

// Linking gives the PTX back as it is, which then loads as any PTX does. A link's state is a pointer to that copy.
int cuLinkCreate_v2(unsigned count, int *options, void **values, char ***state) {
    CALL_IN_CONTEXT;
    (void) count, (void) options, (void) values;
    *state = calloc(1, sizeof(char *));
    return SUCCESS;
}

int cuLinkAddData_v2(char **state, int kind, const char *ptx, size_t bytes, const char *name, unsigned count, int *options,
                     void **values) {
    CALL_IN_CONTEXT;
    (void) kind, (void) name, (void) count, (void) options, (void) values;
    *state = strndup(ptx, bytes);
    return SUCCESS;
}

int cuLinkComplete(char **state, char **image, size_t *bytes) {
    CALL_IN_CONTEXT;
    *image = *state;
    *bytes = strlen(*state);
    return SUCCESS;
}

int cuLinkDestroy(char **state) {
    CALL_IN_CONTEXT;
    free(*state);
    free(state);
    return SUCCESS;
}

static int unload(Module *module, uint64_t *variable) {
    int refusal __attribute__((cleanup(end))) = begin("cuModuleUnload", 1);
    if (refusal) return refusal;
    if (!exists(MODULE, module)) violate("a module was unloaded twice");
    REQUIRE(exists(MODULE, module), INVALID_HANDLE);
    for (Function *function = (Function *) objects[FUNCTION], *next; function; function = next) {
        next = (Function *) function->object.next;
        if (function->module != module) continue;
        free(function->name);
        destroy(FUNCTION, function);
    }
    *variable = module->variable;
    destroy(MODULE, module);
    return SUCCESS;
}

int cuModuleUnload(Module *module) {
    uint64_t variable = 0;
    int result = unload(module, &variable);
    return variable ? cuMemFree_v2(variable) : result;
}

// Every module has the variable "offsets", of 8 bytes.
int cuModuleGetGlobal_v2(uint64_t *address, size_t *bytes, Module *module, const char *name) {
    REQUIRE(!strcmp(name, "offsets"), NOT_FOUND);
    int result = module->variable ? SUCCESS : cuMemAlloc_v2(&module->variable, 8);
    *address = module->variable;
    *bytes = 8;
    return result;
}

int cuModuleGetFunction(Function **found, Module *module, const char *name) {
    CALL_IN_CONTEXT;
    REQUIRE(exists(MODULE, module), INVALID_HANDLE);
    for (*found = (Function *) objects[FUNCTION]; *found; *found = (Function *) (*found)->object.next)
        if ((*found)->module == module && !strcmp((*found)->name, name)) return SUCCESS;
    REQUIRE(module->binary, NOT_FOUND);
    add_function(module, name, name);
    *found = (Function *) objects[FUNCTION];
    return SUCCESS;
}

#define CALL_WITH(function) \
    CALL_IN_CONTEXT; \
    if (!exists(FUNCTION, function)) violate("a function was used after its module was unloaded"); \
    REQUIRE(exists(FUNCTION, function), INVALID_HANDLE)

int cuFuncGetParamInfo(Function *function, size_t index, size_t *offset, size_t *size) {
    CALL_WITH(function);
    REQUIRE(index < (size_t) function->count, INVALID_VALUE);
    *offset = function->offsets[index];
    if (size) *size = function->sizes[index];
    return SUCCESS;
}

int cuFuncGetAttribute(int *value, int attribute, Function *function) {
    CALL_WITH(function);
    *value = attribute == MAX_THREADS ? 1024 : attribute == MAX_DYNAMIC_SHARED ? function->shared_limit : 0;
    return SUCCESS;
}

int cuFuncSetAttribute(Function *function, int attribute, int value) {
    CALL_WITH(function);
    if (attribute != MAX_DYNAMIC_SHARED) return SUCCESS;
    REQUIRE(value >= 0 && value <= 232448, INVALID_VALUE);
    function->shared_limit = value;
    return SUCCESS;
}

int cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, Function *function, int size, size_t shared) {
    CALL_WITH(function);
    int by_threads = 2048 / ((size + 31) & ~31), by_memory = shared > (size_t) function->shared_limit ? 0 : 233472 / (shared + 1024);
    *blocks = by_threads < by_memory ? by_threads : by_memory;
    return SUCCESS;
}

int cuOccupancyMaxPotentialBlockSize(int *blocks, int *size, Function *function, void *to_bytes, size_t shared, int limit) {
    CALL_WITH(function);
    *size = 1024;
    *blocks = 8;
    return SUCCESS;
}

int cuLaunchKernel(Function *function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned x, unsigned y, unsigned z,
                   unsigned shared, void *stream, void **parameters, void **extra) {
    CALL_WITH(function);
    REQUIRE(function->object.gpu == current, INVALID_HANDLE);
    REQUIRE(gridX && gridY && gridZ && gridX < 1u << 31 && gridY < 65536 && gridZ < 65536, INVALID_VALUE);
    REQUIRE(x && y && z && x <= 1024 && y <= 1024 && z <= 64 && x * y * z <= 1024, INVALID_VALUE);
    REQUIRE(shared <= (unsigned) function->shared_limit && function->bytes <= MOST_PARAMETER_BYTES, INVALID_VALUE);
    REQUIRE(function->count ? !parameters != !extra : !parameters || !extra, INVALID_VALUE);
    char block[function->bytes + 1];
    memset(block, 0, function->bytes);
    for (int k = 0; parameters && k < function->count; k++) memcpy(block + function->offsets[k], parameters[k], function->sizes[k]);
    // The extra options are pairs: 1 and the block, 2 and a pointer to its size.
    for (; extra && extra[0]; extra += 2) {
        if (extra[0] == (void *) 1) memcpy(block, extra[1], function->bytes);
        else REQUIRE(*(size_t *) extra[1] == function->bytes, LAUNCH_OUT_OF_RESOURCES);
    }
    Work work = {.type = KERNEL, .subject = function, .data = block, .bytes = function->bytes,
                 .shape = {gridX, gridY, gridZ, x, y, z, shared}};
    return submit(stream, work);
}

void run_kernel(Gpu *gpu, Work *work) {
    Function *function = work->subject;
    if (!exists(FUNCTION, function)) {
        violate("a module was unloaded before its queued kernel had run");
        return;
    }
    for (size_t at = 0; at + 8 <= work->bytes; at += 8) {
        uint64_t word;
        memcpy(&word, work->data + at, 8);
        if (!is_device_address(word)) continue;
        Block *block = block_at(MEMORY, word, 0);
        if (!block) violate("memory was freed before a queued kernel had used it");
        else if (block->object.gpu != gpu) violate("a kernel was given another GPU's memory");
    }
    ++*number("kernels");
    last_launch = *work;
    memcpy(last_parameters, work->data, work->bytes);
    snprintf(last_name, sizeof last_name, "%s", function->name);
    if (function->traps) gpu->sticky = LAUNCH_FAILED;
}

const char *gatun_last_name(void) { return last_name; }
const unsigned *gatun_last_shape(void) { return last_launch.shape; }
const char *gatun_last_parameters(void) { return last_parameters; }
long gatun_last_bytes(void) { return last_launch.bytes; }

// NVRTC asks for the driver's cache of compilations this way, and crashes if the function is absent.
int cuGetExportTable(const void **table, const void *id) {
    *table = NULL;
    return NOT_SUPPORTED;
}
