/* What every reader of one input is given. */
#pragma once

#include "base/problem.h"
#include "isa/omission.h"
#include "isa/program.h"
#include "isa/text/assembly.h"

/* Zeroed options are the defaults. */
struct input_options {
    /* For input that names none; NULL means the default. It also selects among a container's code objects. */
    const struct target *target;
    /* If there are any, code for other targets is left out wherever it is found, and input that names none is
     * read for each of these. `target` is the first. Ends with NULL; may be NULL. */
    const struct target *const *targets;
    const char *const *excluded;        /* Patterns for files, members and targets to leave out; likewise. */
    const char *const *include_folders; /* Ends with NULL; may be NULL. */
    const struct definition *definitions;
    unsigned definition_count;
    const char *const *macros,
        *const *clang_options; /* For source: NAME[=VALUE], and further words. Likewise. */
    const char *clang;         /* NULL to search for one. */
    const char *llvm;          /* LLVM's folder or library; NULL to search for one. */
    bool demangles;            /* In text too, so that functions can be chosen by their C++ names. */
    bool keeps_code; /* Makes segments of a code object's code too, for a kernel that loads from it. */
    bool wave64;     /* For code that has no descriptor to say. */
    /* The visitor frees each program before it returns, so DWARF can be left unread until it is needed. */
    bool lends_programs;
    bool takes_long_way; /* Every distinct instruction goes through the parser, and in a code object through
                            LLVM. */
    struct disassembly_cache *cache; /* To share between inputs; may be NULL. */
};

struct reading {
    const char *path;
    const char *member; /* The part of a container that is being read, or NULL. */
    const struct input_options *options;
    struct problems *problems;
    GArray *omissions; /* struct omission; may be NULL. */
    bool in_folder;    /* The file was found, as opposed to named. */
};

/* Adds a problem that names the member. Returns false. */
G_GNUC_PRINTF(2, 3) bool reading_fail(const struct reading *reading, const char *format, ...);

/* Notes one code object or text as not read. */
G_GNUC_PRINTF(5, 6)
void reading_omit(const struct reading *reading, enum omission_kind kind, const char *target,
                  unsigned kernels, const char *format, ...);
void reading_omit_unknown(const struct reading *reading, const char *target_id, unsigned kernels);

/* Whether the options ask for code for a target such as "gfx90a:xnack+", which need not be a known one. */
bool reading_wants(const struct reading *reading, const char *target_id, bool in_container);
/* The same, but what is not wanted is noted as not read. */
bool reading_selects(const struct reading *reading, const char *target_id, bool in_container);

/* An empty program. A NULL target means that the input names none. */
struct program *reading_new_program(const struct reading *reading, const struct target *target);

/* Whether code that shows no wave size has 64 lanes. */
bool reading_assumes_wave64(const struct reading *reading, const struct target *target);
