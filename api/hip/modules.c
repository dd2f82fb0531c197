#include "api/hip/modules.h"

#include "api/hip/allocations.h"
#include "base/input_bytes.h"
#include "isa/binary/code_object.h"
#include "isa/binary/embedded.h"
#include "isa/vgpr_banks.h"

struct hip_module {
    const void *image; /* Until it is loaded. */
    char *path;
    enum hip_error error; /* From loading it. */
    GBytes *code_object;
    struct program *program;
    GHashTable *metadata;
    GHashTable *kernels; /* By symbol. */
    GPtrArray *segments; /* struct allocation */
    GArray *managed;     /* struct registered_name, of its __managed__ variables */
};

struct registered_name {
    struct hip_module *module;
    const char *name;
    struct allocation *managed;
};

static GHashTable *valid_modules, *valid_kernels;
static GHashTable *registered; /* From a host function or variable to its struct registered_name. */

static struct hip_module *module_new(const void *image, char *path)
{
    struct hip_module *module = g_new(struct hip_module, 1);
    *module = (struct hip_module){
        image,
        .kernels = g_hash_table_new(g_str_hash, g_str_equal),
        .segments = g_ptr_array_new_with_free_func((GDestroyNotify)allocation_free),
        .managed = g_array_new(FALSE, FALSE, sizeof(struct registered_name)),
    };
    module->path = path;
    return module;
}

static uint8_t *place_of_variable(const struct hip_module *module, const char *name, size_t *size)
{
    const struct variable *variable = program_variable(module->program, name);
    *size = variable ? variable->size : 0;
    return variable ? GSIZE_TO_POINTER(module->program->load_address + variable->address) : NULL;
}

static bool place_data(struct hip_module *module)
{
    struct program *program = module->program;
    uint64_t end = program->statement_count ? program->statements[program->statement_count - 1].address : 0;
    for (unsigned i = 0; i < program->segments->len; i++) {
        const struct segment *segment = &g_array_index(program->segments, struct segment, i);
        end = MAX(end, (uint64_t)segment->address + segment->size);
    }
    uint8_t *base = reserve_memory(end + 1);
    if (!base)
        return false;
    program_relocate(program, (uintptr_t)base);
    for (unsigned i = 0; i < program->segments->len; i++) {
        const struct segment *segment = &g_array_index(program->segments, struct segment, i);
        struct span bytes = text_of(segment->bytes);
        if (bytes.length)
            memcpy(base + segment->address, bytes.start, bytes.length);
        if (segment->size)
            g_ptr_array_add(module->segments, allocation_new(ALLOCATION_MODULE, base + segment->address,
                                                             segment->size, "the program's data"));
    }
    /* On the device, a managed variable is a pointer to it. */
    for (unsigned i = 0; i < module->managed->len; i++) {
        const struct registered_name *managed = &g_array_index(module->managed, struct registered_name, i);
        size_t size;
        uint8_t *pointer = place_of_variable(module, managed->name, &size);
        if (size >= sizeof(void *))
            memcpy(pointer, &managed->managed->start, sizeof(void *));
    }
    return true;
}

static void index_kernels(struct hip_module *module)
{
    for (unsigned i = 0; i < module->program->functions->len; i++) {
        const struct function *function = program_function(module->program, i);
        if (!function->has_descriptor)
            continue;
        struct hip_kernel *kernel = g_new(struct hip_kernel, 1);
        *kernel =
            (struct hip_kernel){module, module->program, function,
                                g_hash_table_lookup(module->metadata, function->name), module->code_object};
        g_hash_table_insert(module->kernels, (void *)function->name, handle_add(&valid_kernels, kernel));
    }
}

static enum hip_error read_module(struct hip_module *module, struct span image, struct problems *problems)
{
    module->code_object = embedded_code_object(image, device_target(), module->path, problems);
    if (!module->code_object) {
        if (problems->count)
            return HIP_INVALID_IMAGE;
        problems_add(problems, module->path, "it has no machine code for %s; build it with --offload-arch=%s",
                     device_target()->name, device_target()->name);
        return HIP_NO_BINARY;
    }
    struct input_options options = {.llvm = runtime.settings.llvm, .keeps_code = true};
    module->program = code_object_read(&(struct reading){module->path, NULL, &options, problems},
                                       text_of(module->code_object));
    if (!module->program)
        return HIP_INVALID_IMAGE;
    module->metadata = kernel_metadata_read_all(module->program, problems);
    if (problems->count)
        return HIP_INVALID_IMAGE;
    program_resolve_banks(module->program);
    index_kernels(module);
    return place_data(module) ? HIP_SUCCESS : HIP_OUT_OF_MEMORY;
}

static enum hip_error load_from(struct hip_module *module, struct span image)
{
    struct problems problems = {0};
    module->error = read_module(module, image, &problems);
    tell_problems(&problems);
    return fail(module->error);
}

/* A library may register thousands of modules, of which a program uses few. */
static enum hip_error load(struct hip_module *module)
{
    const void *image = g_steal_pointer(&module->image);
    return image ? load_from(module, embedded_extent(image)) : fail(module->error);
}

/* A graph or a finding may still name its kernels, so only its memory on the device goes. */
static void unload(struct hip_module *module)
{
    GHashTableIter kernels;
    g_hash_table_iter_init(&kernels, module->kernels);
    for (void *kernel; g_hash_table_iter_next(&kernels, NULL, &kernel);)
        handle_remove(valid_kernels, kernel);
    g_ptr_array_set_size(module->segments, 0);
    module->image = NULL;
    module->error = HIP_INVALID_HANDLE;
}

/* The compiler's calls, from constructors. */

struct fat_binary_wrapper {
    uint32_t magic, version;
    const void *image, *unused;
};

HIP_EXPORT struct hip_module *__hipRegisterFatBinary(const struct fat_binary_wrapper *wrapper)
{
    HIP_CALL;
    g_ptr_array_add(runtime.fat_binaries, (void *)wrapper->image);
    return module_new(wrapper->image, binary_holding(wrapper));
}

HIP_EXPORT void __hipUnregisterFatBinary(struct hip_module *module)
{
    HIP_CALL;
    g_ptr_array_remove(runtime.fat_binaries, (void *)module->image);
    unload(module);
}

/* Each file that uses a template registers it, and the linker has kept one host function for them all. */
static void remember_name(const void *host, struct registered_name name)
{
    registered = registered ? registered : g_hash_table_new_full(NULL, NULL, NULL, g_free);
    const struct registered_name *earlier = g_hash_table_lookup(registered, host);
    if (!earlier || earlier->module->error)
        g_hash_table_insert(registered, (void *)host, g_memdup2(&name, sizeof name));
}

HIP_EXPORT void __hipRegisterFunction(struct hip_module *module, const void *host, const char *stub_name,
                                      const char *name)
{
    HIP_CALL;
    remember_name(host, (struct registered_name){module, name});
}

HIP_EXPORT void __hipRegisterVar(struct hip_module *module, const void *host, const char *name)
{
    HIP_CALL;
    remember_name(host, (struct registered_name){module, name});
}

HIP_EXPORT void __hipRegisterManagedVar(struct hip_module *module, void **host, const void *initial,
                                        const char *name, size_t size)
{
    HIP_CALL;
    struct registered_name variable = {module, name,
                                       allocation_new(ALLOCATION_MANAGED, NULL, MAX(size, 1), name)};
    if (!variable.managed)
        return;
    variable.managed->is_variable = true;
    *host = memcpy(variable.managed->start, initial, size);
    g_array_append_val(module->managed, variable);
    remember_name(*host, variable);
}

/* Only using a texture or a surface is beyond wavesim. */
HIP_EXPORT void __hipRegisterTexture(void)
{
}

HIP_EXPORT void __hipRegisterSurface(void)
{
}

struct hip_kernel *kernel_of_host_function(const void *function)
{
    const struct registered_name *name = registered ? g_hash_table_lookup(registered, function) : NULL;
    if (name && load(name->module))
        return NULL;
    struct hip_kernel *kernel = name ? g_hash_table_lookup(name->module->kernels, name->name)
                                : handle_is_valid(valid_kernels, function) ? (struct hip_kernel *)function
                                                                           : NULL;
    if (!kernel)
        fail(HIP_INVALID_FUNCTION);
    return kernel;
}

struct hip_kernel *kernel_of_handle(struct hip_kernel *handle)
{
    if (handle_is_valid(valid_kernels, handle))
        return handle;
    fail(HIP_INVALID_HANDLE);
    return NULL;
}

enum hip_error symbol_find(const void *symbol, uint8_t **address, size_t *size)
{
    const struct registered_name *name = registered ? g_hash_table_lookup(registered, symbol) : NULL;
    if (!name)
        return fail(HIP_INVALID_SYMBOL);
    if (name->managed) {
        *address = name->managed->start;
        *size = name->managed->size;
        return HIP_SUCCESS;
    }
    if (load(name->module))
        return last_error;
    *address = place_of_variable(name->module, name->name, size);
    return fail(*address ? HIP_SUCCESS : HIP_INVALID_SYMBOL);
}

HIP_API hipGetSymbolAddress(uint8_t **address, const void *symbol)
{
    HIP_CALL;
    return address ? symbol_find(symbol, address, &(size_t){0}) : fail(HIP_INVALID_VALUE);
}

HIP_API hipGetSymbolSize(size_t *size, const void *symbol)
{
    HIP_CALL;
    return size ? symbol_find(symbol, &(uint8_t *){NULL}, size) : fail(HIP_INVALID_VALUE);
}

HIP_API hipGetFuncBySymbol(struct hip_kernel **result, const void *function)
{
    HIP_CALL;
    struct hip_kernel *kernel = kernel_of_host_function(function);
    return kernel ? GIVE(result, kernel) : last_error;
}

HIP_EXPORT const char *hipKernelNameRef(struct hip_kernel *kernel)
{
    HIP_CALL;
    return kernel_of_handle(kernel) ? kernel->function->name : NULL;
}

HIP_EXPORT const char *hipKernelNameRefByPtr(const void *function)
{
    HIP_CALL;
    return hipKernelNameRef(kernel_of_host_function(function));
}

/* Modules that the program loads itself. */

static enum hip_error load_image(struct hip_module **result, struct span image, char *path)
{
    struct hip_module *module = module_new(NULL, path);
    return load_from(module, image) ? last_error : GIVE(result, handle_add(&valid_modules, module));
}

HIP_API hipModuleLoadData(struct hip_module **result, const void *image)
{
    HIP_CALL;
    return image ? load_image(result, embedded_extent(image), binary_holding(runtime.caller))
                 : fail(HIP_INVALID_VALUE);
}

/* The options concern a compiler, and a code object needs none. */
HIP_API hipModuleLoadDataEx(struct hip_module **result, const void *image)
{
    HIP_CALL;
    return hipModuleLoadData(result, image);
}

HIP_API hipModuleLoadFatBinary(struct hip_module **result, const void *image)
{
    HIP_CALL;
    return hipModuleLoadData(result, image);
}

HIP_API hipModuleLoad(struct hip_module **result, const char *path)
{
    HIP_CALL;
    if (!path)
        return fail(HIP_INVALID_VALUE);
    g_autoptr(GBytes) bytes = file_read(path, NULL);
    if (!bytes)
        return fail(HIP_FILE_NOT_FOUND);
    return load_image(result, text_of(bytes), g_strdup(path));
}

HIP_API hipModuleUnload(struct hip_module *module)
{
    HIP_CALL;
    if (!handle_remove(valid_modules, module))
        return fail(HIP_INVALID_HANDLE);
    host_follow_all(runtime.order);
    unload(module);
    return HIP_SUCCESS;
}

HIP_API hipModuleGetFunction(struct hip_kernel **result, struct hip_module *module, const char *name)
{
    HIP_CALL;
    if (!name || !handle_is_valid(valid_modules, module))
        return fail(name ? HIP_INVALID_HANDLE : HIP_INVALID_VALUE);
    struct hip_kernel *kernel = g_hash_table_lookup(module->kernels, name);
    return kernel ? GIVE(result, kernel) : fail(HIP_NOT_FOUND);
}

HIP_API hipModuleGetGlobal(void **address, size_t *size, struct hip_module *module, const char *name)
{
    HIP_CALL;
    if (!name || !handle_is_valid(valid_modules, module))
        return fail(name ? HIP_INVALID_HANDLE : HIP_INVALID_VALUE);
    uint8_t *place = place_of_variable(module, name, size ? size : &(size_t){0});
    if (address)
        *address = place;
    return fail(place ? HIP_SUCCESS : HIP_NOT_FOUND);
}
