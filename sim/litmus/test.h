/* A litmus test: a few threads, the locations that they share, and a question about how they can end. */
#pragma once

#include "base/bits.h"
#include "isa/fence.h"
#include "isa/program.h"
#include "sim/findings/policy.h"
#include "sim/findings/source_language.h"
#include "sim/litmus/proposition.h"
#include "sim/memory_system.h"
#include "sim/run/launch/launch.h"

enum {
    LITMUS_MAX_THREADS = 32,
    LITMUS_MAX_LOCATIONS = 64, /* A set of them is one word. */
    LITMUS_MAX_OBSERVED = 256,
    LITMUS_MAX_STATEMENTS = 10000, /* In one thread. */
    LITMUS_MAX_FILE_SIZE = 1 << 20,
};

struct location {
    const char *name; /* NULL in a kernel. */
    enum memory_kind kind;
    bool in_lds;  /* Every workgroup has a copy of its own. */
    bool is_wide; /* 8 bytes. A global one that is in no array may be accessed as 8 bytes anyway. */
    bool is_unsigned;
    bool is_block; /* A kernel's, of more than 8 bytes of one line. Its value is the number of those bytes. */
    /* An array's elements are consecutive locations, named "x[0]" and so on. Others have no length. */
    uint8_t element, array_length;
    uint64_t initial, address;
};

/* One register, or a pair. */
struct register_range {
    uint16_t first, count;
};

struct register_value {
    struct register_range range;
    uint64_t value;
};

/* A name for a register in the condition and the log. */
struct register_alias {
    const char *name;
    struct register_range range;
    bool is_unsigned;
};

/* What an access, a fence or half of a barrier is in the C or OpenCL source. */
struct source_mark {
    struct fence order; /* An access's has the one address space that it is to. */
    enum ordering failure_ordering;
    uint32_t offset; /* Of its statement, in the source. */
};

struct litmus_thread {
    char name[32], label[12];  /* "wave 1 of workgroup 2" and "WG2.1", or "P0" for both. */
    struct program *program;   /* With its soft fences expanded. A kernel's waves borrow theirs. */
    struct statement *written; /* Its statements before that. */
    uint32_t written_count;
    bool is_host;
    bool is_pinned;     /* The test names its CU. Otherwise `cu` is only where it is tried first. */
    unsigned workgroup; /* Counted from 0 in order of appearance. Each has a WGP to itself. */
    unsigned engine; /* The first workgroup of its cluster, or its own. Each has a shader engine to itself. */
    unsigned cu;     /* Counted over the whole GPU. */
    GArray *registers; /* struct register_value: those that do not start at 0 */
    GArray *aliases;   /* struct register_alias */
    GArray *marks;     /* In a test's `source`: a struct source_mark for each instruction that has one. */
};

#define NO_THREAD UINT32_MAX

/* A register or location whose final value matters. */
struct observable {
    const char *name;  /* "v10" or "x" */
    uint32_t thread;   /* NO_THREAD for a location. */
    unsigned location; /* In a kernel, the argument whose buffer is observed. */
    struct register_range range;
    bool is_wide, is_unsigned;
    bool is_shown; /* Otherwise only the filter names it. */
};

enum quantifier { QUANTIFIER_EXISTS, QUANTIFIER_NOT_EXISTS, QUANTIFIER_FORALL };

struct litmus_test {
    const char *path; /* Of `text`: for a C or OpenCL file, its name with " (lowered)" added. */
    GBytes *text;     /* The test in the GFX12 dialect, which the programs' lines refer to. */
    const char *name;
    const struct target *target;
    const struct memory_system *system;
    bool holds_stores; /* On gfx1250 a store can be done while only its shader engine has it. */
    bool cu_mode;
    unsigned switches; /* The enum model_switch that its header asks for. */
    bool is_lowered;   /* From C or OpenCL. */
    uint64_t replaced; /* A bit for each replacement sequence that its code has. */
    /* For such a test, if it may have a data race: its accesses and fences with no sequences around them. */
    struct litmus_test *source;
    uint64_t unprotected; /* The locations on which it may. */
    const char *source_path;
    GBytes *source_text;

    struct location locations[LITMUS_MAX_LOCATIONS];
    struct litmus_thread threads[LITMUS_MAX_THREADS];
    unsigned location_count, thread_count, workgroup_count;
    /* In WGP mode each wave of a kernel has a CU to itself, since any two may be on different ones. */
    unsigned cus_per_workgroup;

    /* Only a kernel has these. Its locations are those on which its waves prove to synchronise. */
    const struct prepared_launch *launch;
    const struct policy *policy;
    const bool *is_inserted; /* By statement, if a repair is being tried on it. */

    GArray *observables; /* struct observable. A final state holds a uint64_t for each. */
    enum quantifier quantifier;
    const struct proposition *condition;
    const struct proposition *filter; /* NULL if there is none. */
    struct arena arena;
};

struct litmus_test *litmus_test_new(const char *path, GBytes *text, const struct target *target);
void litmus_test_free(struct litmus_test *test);
void litmus_test_set_target(struct litmus_test *test, const struct target *target);

static inline const struct observable *litmus_observable(const struct litmus_test *test, unsigned index)
{
    return &g_array_index(test->observables, struct observable, index);
}

static inline uint32_t litmus_all_threads(const struct litmus_test *test)
{
    return UINT32_MAX >> (LITMUS_MAX_THREADS - test->thread_count);
}

/* The threads of its workgroup; none for a host thread. */
uint32_t litmus_peers(const struct litmus_test *test, unsigned thread);
/* The same for its shader engine. */
uint32_t litmus_mates(const struct litmus_test *test, unsigned thread);

/* Threads with the same number share their queues to GL2. */
static inline unsigned litmus_queue(const struct litmus_test *test, unsigned thread)
{
    return test->holds_stores ? test->threads[thread].engine : test->threads[thread].cu;
}

/* The buffer that a prepared launch's argument is or points into, or NULL. */
const struct region *litmus_buffer(const struct launch *launch, unsigned argument);

/* An index into `locations`, or -1. An array's name gives its first element. */
int litmus_location_named(const struct litmus_test *test, struct span name);
int litmus_location_at(const struct litmus_test *test, bool in_lds, uint64_t address);

/* For an element, its array's. */
static inline struct span location_variable(const struct location *location)
{
    return (struct span){location->name, strcspn(location->name, "[")};
}

static inline unsigned location_size(const struct location *location)
{
    return location->is_wide ? sizeof(uint64_t) : sizeof(uint32_t);
}

static inline size_t final_state_size(const struct litmus_test *test)
{
    return test->observables->len * sizeof(uint64_t);
}

/* Whether a final state passes the filter. Zeroes the values that are not shown. */
bool litmus_filter(const struct litmus_test *test, uint64_t *state);

/* Whether a final state is the one that the test is about: it satisfies an `exists` or `~exists`, or breaks a
 * `forall`. */
bool litmus_is_sought(const struct litmus_test *test, const uint64_t *state);

/* A number, or the name of the location that it points to. */
void litmus_write_value(const struct litmus_test *test, uint64_t value, bool is_wide, bool is_unsigned,
                        GString *out);
/* Of a kernel: "byte 4 of argument 1 (lock)", by a statement that accesses it. The caller frees it. */
char *litmus_describe_place(const struct litmus_test *test, uint32_t statement, uint64_t place);
/* "line 12", or "+0x40" in a code object. */
void litmus_write_place(const struct litmus_test *test, unsigned thread, const struct statement *statement,
                        GString *out);
/* "lock.hip:12", after the words `before`, if a kernel's statement is known to be compiled from there. */
void litmus_write_source_line(const struct litmus_test *test, uint32_t statement, const char *before,
                              GString *out);
/* NULL unless it is a kernel that is known to be compiled from HIP or OpenCL. */
const struct source_language *litmus_language(const struct litmus_test *test, uint32_t statement);
/* "1:v10" or "[x]" */
void litmus_write_observable(const struct litmus_test *test, unsigned index, GString *out);

#define LOCATION_BIT(location) (UINT64_C(1) << (location))
