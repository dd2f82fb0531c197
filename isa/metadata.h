/* What a program's metadata says of a kernel. Parsed on request, since `check` seldom needs it. */
#pragma once

#include "base/problem.h"
#include "isa/program.h"

struct kernel_argument {
    char *name, *type_name; /* Either may be NULL. */
    char *value_kind;       /* "by_value", "global_buffer", "hidden_block_count_x", ... */
    uint32_t offset, size;
    uint32_t pointee_align; /* For a "dynamic_shared_pointer"; else 0. */
    bool is_buffer;
    bool is_read_only; /* A buffer that nothing writes while the kernel runs. */
};

struct kernel_metadata {
    GArray *arguments; /* struct kernel_argument, hidden ones included. */
    uint32_t kernarg_size;
    uint32_t max_workgroup_size;                          /* 0 if not given. */
    uint32_t required_workgroup_size[3], cluster_size[3]; /* 0 if not given. */
};

/* NULL if the metadata does not describe the kernel, or, with a problem added, if it is malformed. */
struct kernel_metadata *kernel_metadata_read(const struct program *program, const struct function *kernel,
                                             struct problems *problems);
/* The same for every kernel, in one pass: a table from a function's name, which owns its entries. */
GHashTable *kernel_metadata_read_all(const struct program *program, struct problems *problems);
void kernel_metadata_free(struct kernel_metadata *metadata);

/* The entries of `amdhsa.printf`, and a NULL. The caller frees them. */
char **printf_formats_read(const struct program *program);

/* Like kernel_metadata_read_all, with only the sizes of workgroups, which is far quicker to read. What is
 * malformed is left out. */
GHashTable *kernel_metadata_read_sizes(const struct program *program);
