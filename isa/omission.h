/* GPU code that was found and not read. Every report counts it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum omission_kind {
    OMISSION_UNKNOWN_TARGET, /* wavesim, or the LLVM at hand, does not know it. The result is undecided. */
    OMISSION_OTHER_TARGET,   /* Left out by --target. */
    OMISSION_EXCLUDED,       /* Left out by --exclude. */
    OMISSION_NO_CODE,        /* Bitcode and the like, which has no waits yet. */
};

/* All of one kind and target in one file. */
struct omission {
    enum omission_kind kind;
    const char *file;
    const char *target; /* "gfx803"; "" if there is none to name. */
    const char *reason; /* A phrase that stands alone: "code for gfx803, which wavesim does not know". */
    unsigned members;   /* Code objects or texts; 0 where only some kernels of them were left out. */
    unsigned kernels;   /* 0 if they were not counted. */
};

/* An empty list of struct omission, which owns their strings. */
GArray *omissions_new(void);
/* Adds a copy, or adds its counts to an entry of the same file and reason. */
void omissions_add(GArray *omissions, struct omission omission);
/* Their different reasons, joined by commas; "" if there are none. The caller frees it. */
char *omissions_phrase(const GArray *omissions);
