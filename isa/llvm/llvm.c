#include "isa/llvm/llvm.h"

#include "isa/llvm/crash_guard.h"

#include <dlfcn.h>
#include <glob.h>
#include <pthread.h>
#include <stdlib.h>

/* The demangler recurses on a name's structure. */
enum { LONGEST_DEMANGLED_SYMBOL = 8192 };

#define DEBIAN_PREFIX "/usr/lib/llvm-"
#define USABLE_VERSIONS "[2-9][0-9]"
#define LIBRARY_PATTERN "/libLLVM{.so,-[0-9]*.so}*"
#define DEMANGLER_SYMBOL "_ZN4llvm15itaniumDemangleESt17basic_string_viewIcSt11char_traitsIcEEb"

static void on_fatal_error(const char *reason)
{
    (void)reason;
    crash_guard_escape();
}

static bool start_amdgpu(void *library)
{
    static const char *const steps[] = {"LLVMInitializeAMDGPUTargetInfo", "LLVMInitializeAMDGPUTargetMC",
                                        "LLVMInitializeAMDGPUDisassembler"};
    for (unsigned i = 0; i < G_N_ELEMENTS(steps); i++) {
        void (*step)(void) = dlsym(library, steps[i]);
        if (!step)
            return false;
        step();
    }
    void (*install_handler)(void (*)(const char *)) = dlsym(library, "LLVMInstallFatalErrorHandler");
    install_handler(on_fatal_error);
    return true;
}

static unsigned version_of(void *library)
{
    void (*get_version)(unsigned *, unsigned *, unsigned *) = dlsym(library, "LLVMGetVersion");
    unsigned major = 0;
    if (get_version)
        get_version(&major, NULL, NULL);
    return major;
}

/* A library that will not do leaves the reason in `refusals`. */
static struct llvm *open_library(const char *path, GString *refusals)
{
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    if (!library) {
        g_string_printf(refusals, " (%s)", dlerror());
        return NULL;
    }
    unsigned version = version_of(library);
    if (version < LLVM_OLDEST_VERSION || !start_amdgpu(library)) {
        g_string_printf(refusals, " (%s %s)", path,
                        version < LLVM_OLDEST_VERSION ? "is older, or is not LLVM" : "has no AMDGPU target");
        dlclose(library);
        return NULL;
    }
    g_autofree char *folder = g_path_get_dirname(path);
    struct llvm *llvm = g_new(struct llvm, 1);
    *llvm = (struct llvm){
        .version = version,
        .prefix = g_canonicalize_filename("..", folder),
        .create_disassembler = dlsym(library, "LLVMCreateDisasmCPUFeatures"),
        .disassemble = dlsym(library, "LLVMDisasmInstruction"),
        .dispose_disassembler = dlsym(library, "LLVMDisasmDispose"),
        .demangle = dlsym(library, DEMANGLER_SYMBOL),
    };
    return llvm;
}

static int newest_first(const void *a, const void *b)
{
    return strverscmp(*(char *const *)b, *(char *const *)a);
}

GPtrArray *paths_newest_first(const char *folder, const char *pattern)
{
    g_autoptr(GString) whole = g_string_new(NULL);
    for (const char *at = folder; *at; at++)
        g_string_append_printf(whole, "%s%c", strchr("\\*?[]{},", *at) ? "\\" : "", *at);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    glob_t found;
    if (glob(g_string_append(whole, pattern)->str, GLOB_BRACE | GLOB_NOSORT, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            g_ptr_array_add(paths, g_strdup(found.gl_pathv[i]));
    globfree(&found);
    g_ptr_array_sort(paths, newest_first);
    return paths;
}

const char *rocm_root(void)
{
    const char *root = g_getenv("ROCM_PATH");
    return root && *root ? root : "/opt/rocm";
}

static struct llvm *open_newest(const char *folder, const char *pattern,
                                struct llvm *(*open_path)(const char *, GString *), GString *refusals)
{
    g_autoptr(GPtrArray) paths = paths_newest_first(folder, pattern);
    struct llvm *llvm = NULL;
    for (unsigned i = 0; i < paths->len && !llvm; i++)
        llvm = open_path(paths->pdata[i], refusals);
    return llvm;
}

/* Debian and Ubuntu keep the library outside its prefix, which has links to it only with llvm-N-dev. */
static struct llvm *open_multiarch(const char *versions, GString *refusals)
{
    g_autofree char *pattern = g_strdup_printf("/usr/lib/*-linux-*/libLLVM.so.%s.*", versions);
    struct llvm *llvm = open_newest("", pattern, open_library, refusals);
    if (llvm) {
        g_free(llvm->prefix);
        llvm->prefix = g_strdup_printf(DEBIAN_PREFIX "%u", llvm->version);
    }
    return llvm;
}

/* Takes LLVM's prefix, its lib or bin folder, or the root of ROCm. */
static struct llvm *open_near(const char *folder, GString *refusals)
{
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    if (g_str_has_prefix(absolute, DEBIAN_PREFIX)) {
        const char *digits = absolute + strlen(DEBIAN_PREFIX);
        g_autofree char *version = g_strndup(digits, strspn(digits, "0123456789"));
        struct llvm *llvm = open_multiarch(version, refusals);
        if (llvm)
            return llvm;
    }
    const char *pattern = g_str_has_suffix(absolute, "/bin") ? "/../{lib,lib64}" LIBRARY_PATTERN
                                                             : "{,/lib,/lib64,/llvm/lib}" LIBRARY_PATTERN;
    return open_newest(absolute, pattern, open_library, refusals);
}

static struct llvm *open_installed(GString *refusals)
{
    struct llvm *llvm =
        open_newest("", "{" DEBIAN_PREFIX ",/usr/lib64/llvm}" USABLE_VERSIONS, open_near, refusals);
    if (!llvm)
        llvm = open_near(rocm_root(), refusals);
    g_autofree char *assembler = llvm ? NULL : g_find_program_in_path("llvm-mc");
    if (assembler) {
        g_autofree char *folder = g_path_get_dirname(assembler);
        llvm = open_near(folder, refusals);
    }
    if (!llvm)
        llvm = open_newest("/usr", "{,/local}/lib{,64}" LIBRARY_PATTERN, open_library, refusals);
    /* Last, since a library that came with Mesa has no assembler. */
    return llvm ? llvm : open_multiarch(USABLE_VERSIONS, refusals);
}

static struct llvm *open_place(const char *place, GString *refusals)
{
    if (!place)
        return open_installed(refusals);
    if (g_file_test(place, G_FILE_TEST_IS_DIR))
        return open_near(place, refusals);
    g_autofree char *absolute = g_canonicalize_filename(place, NULL);
    return open_library(absolute, refusals);
}

const struct llvm *llvm_load(const struct reading *reading)
{
    /* A loaded library belongs to the process, and must be started only once, so this record does too. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static GHashTable *loaded; /* By place. */

    const char *place = reading->options->llvm;
    g_autoptr(GString) refusals = g_string_new(NULL);
    pthread_mutex_lock(&lock);
    if (!loaded)
        loaded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct llvm *llvm = g_hash_table_lookup(loaded, place ? place : "");
    if (!llvm) {
        llvm = open_place(place, refusals);
        g_hash_table_insert(loaded, g_strdup(place ? place : ""), llvm);
    }
    pthread_mutex_unlock(&lock);
    if (!llvm)
        problems_add(
            reading->problems, reading->path,
            "it takes LLVM %d or newer to read this, and no such libLLVM is %s%s%s; install it (on Debian, "
            "llvm-22) or name its folder with --llvm",
            LLVM_OLDEST_VERSION, place ? "at " : "installed", place ? place : "", refusals->str);
    return llvm;
}

const struct target *llvm_processor_for(const struct llvm *llvm, const struct target *target)
{
    enum { FIRST_WITH_GFX117X = 23 };
    if (llvm->version >= FIRST_WITH_GFX117X)
        return target;
    if ((target->features & TARGET_GFX117X) || g_str_equal(target->name, "gfx1154"))
        return target_find(span_of("gfx1153"));
    return g_str_equal(target->name, "gfx12-5-generic") ? target_find(span_of("gfx1250")) : target;
}

char *llvm_find_assembler(const struct llvm *llvm)
{
    g_autofree char *beside = g_build_filename(llvm->prefix, "bin", "llvm-mc", NULL);
    g_autofree char *versioned = g_strdup_printf("llvm-mc-%u", llvm->version);
    char *found = g_find_program_in_path(beside);
    return found ? found : g_find_program_in_path(versioned);
}

char *llvm_demangle(const struct llvm *llvm, const char *symbol)
{
    size_t length = strlen(symbol);
    if (!llvm->demangle || !g_str_has_prefix(symbol, "_Z") || length > LONGEST_DEMANGLED_SYMBOL)
        return NULL;
    return llvm->demangle(length, symbol, true);
}
