/* Naming errors, and finding functions by name. */
#include "api/hip/reports.h"

#include <dlfcn.h>

static const struct error_text {
    enum hip_error code;
    const char *name, *words;
} texts[] = {{HIP_SUCCESS, "hipSuccess", "no error"},
#define X(constant, code, name, words) {HIP_##constant, "hipError" #name, words},
             HIP_ERROR_LIST(X)
#undef X
};

/* The last row stands for every code that is not listed. */
static const struct error_text *text_for(enum hip_error code)
{
    const struct error_text *text = texts;
    while (text->code != code && text->code != HIP_UNKNOWN)
        text++;
    return text;
}

HIP_EXPORT const char *hipGetErrorName(enum hip_error code)
{
    return text_for(code)->name;
}

HIP_EXPORT const char *hipGetErrorString(enum hip_error code)
{
    return text_for(code)->words;
}

HIP_API hipDrvGetErrorName(enum hip_error code, const char **name)
{
    return text_for(code)->code == code ? GIVE(name, text_for(code)->name) : HIP_INVALID_VALUE;
}

HIP_API hipDrvGetErrorString(enum hip_error code, const char **words)
{
    return text_for(code)->code == code ? GIVE(words, text_for(code)->words) : HIP_INVALID_VALUE;
}

HIP_API hipPeekAtLastError(void)
{
    HIP_CALL;
    heed_errors();
    return last_error;
}

HIP_API hipGetLastError(void)
{
    enum hip_error error = hipPeekAtLastError();
    last_error = HIP_SUCCESS;
    return error;
}

HIP_API hipExtGetLastError(void)
{
    return hipGetLastError();
}

HIP_API hipGetProcAddress(const char *name, void **function, int version, uint64_t flags, int *status)
{
    enum { FIRST_WITH_NEW_PROPERTIES = 600, FOUND = 0, ABSENT = 1 };
    Dl_info self;
    if (!name || !function || !dladdr(texts, &self))
        return fail(HIP_INVALID_VALUE);
    void *library = dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    g_autofree char *newer = g_strconcat(name, "R0600", NULL);
    *function = version >= FIRST_WITH_NEW_PROPERTIES ? dlsym(library, newer) : NULL;
    *function = *function ? *function : dlsym(library, name);
    dlclose(library);
    if (status)
        *status = *function ? FOUND : ABSENT;
    return *function ? HIP_SUCCESS : fail(HIP_INVALID_VALUE);
}
