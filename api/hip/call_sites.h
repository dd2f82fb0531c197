/* Where in the host's source a call was made. */
#pragma once

#include "traces/finding.h"

/* It lasts as long as the process. */
struct call_site {
    const char *binary;
    struct source_place place; /* The user's own line; with no line tables, only the binary. */
    const char *words;         /* "app.hip:12", or "app+0x1f40" */
    const char *variable;      /* Whose address the call takes first, as in hipMalloc(&x, n); or NULL. */
};

const struct call_site *call_site_at(const void *return_address);
/* The executable or library that an address lies in. The caller frees it. */
char *binary_holding(const void *address);
