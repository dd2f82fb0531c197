#include "isa/llvm/toolchain.h"

#include "isa/llvm/llvm.h"

#define HIP_HEADER "hip/hip_runtime.h"
#define LIBCLC_NAME LLVM_TRIPLE ".bc"

/* The newest of the paths under `folder` that match a shell pattern. */
static char *find_under(const char *folder, const char *pattern)
{
    g_autoptr(GPtrArray) paths = folder ? paths_newest_first(folder, pattern) : NULL;
    return paths && paths->len ? g_strdup(paths->pdata[0]) : NULL;
}

static char *find_clang(const struct input_options *options)
{
    if (options->clang)
        return g_find_program_in_path(options->clang);
    char *clang = find_under(options->llvm, "{,/bin,/../bin,/llvm/bin}/clang");
    clang = clang ? clang : find_under(rocm_root(), "{,/lib}/llvm/bin/clang");
    clang = clang ? clang : find_under("/usr", "/lib{/llvm-,64/llvm}[2-9][0-9]/bin/clang");
    return clang ? clang : g_find_program_in_path("clang");
}

static char *find_hip_root(const struct input_options *options)
{
    for (const char *const *folder = options->include_folders; folder && *folder; folder++) {
        g_autofree char *header = find_under(*folder, "/../include/" HIP_HEADER),
                        *own = find_under(*folder, "/" HIP_HEADER);
        g_autofree char *absolute = g_canonicalize_filename(*folder, NULL);
        if (header && own)
            return g_canonicalize_filename("..", absolute);
    }
    const char *const roots[] = {g_getenv("HIP_PATH"), rocm_root(), "/usr"};
    for (size_t i = 0; i < G_N_ELEMENTS(roots); i++) {
        g_autofree char *header = find_under(roots[i], "/include/" HIP_HEADER);
        if (header)
            return g_strdup(roots[i]);
    }
    return NULL;
}

/* A release of ROCm that is older than the target is of no use. */
static char *find_rocm_bitcode(const char *hip_root, const struct target *target)
{
    g_autofree char *name = g_strdup_printf("/oclc_isa_version_%s.bc", target->name + strlen("gfx"));
    g_autofree char *pattern =
        g_strconcat("{,/lib/*-linux-*,{,/lib}/llvm*/lib/clang/*}/amdgcn/bitcode", name, NULL);
    g_autofree char *library = find_under(g_getenv("HIP_DEVICE_LIB_PATH"), name);
    library = library ? library : find_under(hip_root ? hip_root : rocm_root(), pattern);
    return library ? g_path_get_dirname(library) : NULL;
}

struct toolchain toolchain_find(const struct input_options *options, const struct target *target)
{
    char *hip_root = find_hip_root(options);
    return (struct toolchain){find_clang(options), hip_root, find_rocm_bitcode(hip_root, target),
                              find_under("/usr", "{,/local}/{lib,lib64,share}/clc/" LIBCLC_NAME)};
}

void toolchain_clear(struct toolchain *toolchain)
{
    g_free(toolchain->clang);
    g_free(toolchain->hip_root);
    g_free(toolchain->rocm_bitcode);
    g_free(toolchain->libclc);
}
