/* An auditor for the dynamic linker (see rtld-audit(7)), which gives wavesim's runtime to whoever asks for
 * libamdhip64. Unlike a search path, it also wins over RPATH and a dlopen by full path. Unlike a preloaded
 * library, it puts nothing into processes that do not use HIP. */
#include "sim/process/settings.h"

#include <link.h>
#include <stdlib.h>
#include <string.h>

static const char WANTED[] = "libamdhip64.so";

unsigned la_version(unsigned version)
{
    return version < LAV_CURRENT ? version : LAV_CURRENT;
}

// NOLINTNEXTLINE(readability-*): the C library declares it.
char *la_objsearch(const char *name, uintptr_t *cookie, unsigned stage)
{
    (void)cookie;
    const char *slash = strrchr(name, '/');
    char *runtime = getenv(RUNTIME_VARIABLE);
    bool is_wanted = strncmp(slash ? slash + 1 : name, WANTED, sizeof WANTED - 1) == 0;
    return stage == LA_SER_ORIG && is_wanted && runtime ? runtime : (char *)name;
}
