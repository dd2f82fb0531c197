/* libwavesim: finds missing waits in AMD GPU code that is held in memory, as `wavesim check` does in a file.
 * Build with `pkg-config --cflags --libs wavesim`. Every function may be called from any thread. */
#ifndef WAVESIM_H
#define WAVESIM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WAVESIM_EXPORT __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

/* A number that assembly may use by name. */
struct wavesim_symbol {
    const char *name;
    int64_t value;
};

/* Zeroed options are the defaults. Each field is the option of `wavesim check` that its comment names, and
 * lists of strings end with NULL. */
struct wavesim_options {
    const char *target;                   /* --target: for code that names none. NULL is gfx1201. */
    const char *const *kernels;           /* --kernel: names or patterns. NULL is all of them. */
    const char *const *allowed;           /* --allow: the rules to drop. */
    const char *const *severities;        /* --severity: each as in "sgpr-hazard=error". */
    const char *const *include_folders;   /* -I */
    const struct wavesim_symbol *symbols; /* --defsym: ends with a NULL name. */
    const char *llvm;                     /* --llvm: NULL is the newest that is installed. */
    unsigned threads;                     /* -j: 0 and 1 keep to the caller's thread. */
    bool strict, precise_memory, slack, wave64;
};

/* The exit statuses of `wavesim check`. Only WAVESIM_CLEAN vouches for the code. */
enum wavesim_status {
    WAVESIM_CLEAN = 0,     /* Everything was analysed, and there is no error. */
    WAVESIM_ERRORS = 1,    /* There is an error, or with `strict` a warning. */
    WAVESIM_BAD_INPUT = 2, /* The code cannot be read or has no instructions, or an option is wrong. */
    WAVESIM_UNDECIDED = 3, /* There is no error, but part of the code could not be judged. */
};

enum wavesim_severity { WAVESIM_NOTE, WAVESIM_WARNING, WAVESIM_ERROR };

struct wavesim_finding {
    const char *rule; /* As `wavesim explain` names it. */
    enum wavesim_severity severity;
    const char *kernel; /* Empty if the code has no label. */
    const char *target;
    const char *file;      /* The buffer's name, or a file that it includes. */
    uint32_t line, column; /* From 1. Both are 0 in a code object, where `offset` counts instead: */
    uint32_t offset;       /* bytes from the start of the kernel. */
    const char *instruction;
    const char *message;
    const char *mend; /* The instructions that are missing, one a line; NULL if no insertion mends it. */
};

/* It owns everything that it points to, and keeps no pointer to the code or the options. */
struct wavesim_result {
    enum wavesim_status status;
    const char *text; /* What `wavesim check` would print, with the reasons for WAVESIM_BAD_INPUT. UTF-8. */
    uint64_t kernel_count, instruction_count;
    size_t finding_count;
    const struct wavesim_finding *findings; /* In the order of the code. */
};

/* Checks `size` bytes of assembly, or of a code object, bundle or library. `name` is the file name that
 * findings give; it and `options` may be NULL. Never returns NULL: it aborts if memory runs out. */
WAVESIM_EXPORT struct wavesim_result *wavesim_check(const void *code, size_t size, const char *name,
                                                    const struct wavesim_options *options);
/* Takes NULL too. */
WAVESIM_EXPORT void wavesim_result_free(struct wavesim_result *result);

/* Of the library that is loaded, such as "0.1.0". */
WAVESIM_EXPORT const char *wavesim_version(void);

#ifdef __cplusplus
}
#endif

#endif
