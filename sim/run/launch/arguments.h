/* Lays out what a kernel finds in memory when it starts: its arguments, its buffers and its dispatch packet.
 */
#pragma once

#include "isa/metadata.h"
#include "sim/run/memory/memory.h"

/* Where to load a program, so that a null pointer does not lead into it. */
#define PROGRAM_ADDRESS (REGION_REACH / 2)
#define KERNARG_ADDRESS (2 * REGION_REACH)
#define PACKET_ADDRESS (4 * REGION_REACH)
#define QUEUE_ADDRESS (6 * REGION_REACH)

#define MAX_BUFFER_BYTES (UINT64_C(16) << 30)

enum argument_kind { ARGUMENT_VALUE, ARGUMENT_BUFFER, ARGUMENT_LDS };

enum { POINTER_BYTES = 8 };

/* The runtime fills it in. */
static inline bool argument_is_hidden(const struct kernel_argument *declared)
{
    return g_str_has_prefix(declared->value_kind, "hidden_");
}

static inline enum argument_kind argument_kind_of(const struct kernel_argument *declared)
{
    if (g_str_equal(declared->value_kind, "dynamic_shared_pointer"))
        return ARGUMENT_LDS;
    return g_str_equal(declared->value_kind, "by_value") ? ARGUMENT_VALUE : ARGUMENT_BUFFER;
}

/* OpenCL's metadata names types, such as "float4*". NO_TYPE if it does not. */
enum type argument_type_of(const struct kernel_argument *declared);

struct argument {
    enum argument_kind kind;
    uint64_t size;
    GBytes *bytes;    /* A value, or a buffer's contents; NULL for zeros. */
    const char *text; /* As the user gave it, for messages. */
    bool is_dumped;   /* An unknown value in the buffer makes the run undecided. */
};

/* Everything is borrowed. Any field after `kernel` may be left zero. */
struct launch {
    const struct program *program; /* With its soft fences expanded. */
    const struct function *kernel;

    uint32_t grid[3];  /* In workgroups. */
    uint32_t block[3]; /* In work-items. */
    /* With none, every value is zero and every pointer leads to zeroed memory of any size. */
    const struct argument *arguments;
    unsigned argument_count;
    uint32_t dynamic_lds; /* Bytes beyond the kernel's own. */
    /* What earlier launches of the program have left, which a value argument may point into. */
    struct memory *memory;
    const struct kernel_metadata *metadata; /* If the caller has read it already. */
    bool is_exact;         /* A runtime gave it, so no argument and no size of LDS is assumed. */
    bool has_no_grid_sync; /* It is known not to be a cooperative launch. */
    uint32_t cluster[3];   /* In workgroups. With none, as the kernel states. */
};

static inline bool launch_assumes_arguments(const struct launch *launch)
{
    return launch->argument_count == 0 && !launch->is_exact;
}

struct launch_layout {
    uint32_t lds_allocated; /* What a workgroup takes of its WGP's. */
    uint32_t lds_limit;     /* What it may address. */
    bool values_assumed;    /* The kernel takes numbers, and none were given. */
};

/* Maps what is not mapped yet. Laying out a launch does this too. */
void program_map_data(const struct program *program, struct memory *memory);

/* The launch's grid, block and memory must be complete. `metadata` may be NULL. False, with a problem, if the
 * arguments are not those that the kernel takes. */
bool arguments_lay_out(const struct launch *launch, const struct kernel_metadata *metadata,
                       struct launch_layout *layout, struct problems *problems);
