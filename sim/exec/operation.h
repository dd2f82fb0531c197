/* What an engine sees of an instruction: its operation, the memory that it asks for, and how it ended. */
#pragma once

#include "sim/exec/wave.h"

enum access_kind { ACCESS_LOAD, ACCESS_STORE, ACCESS_ATOMIC };

/* What is known of an access before it runs. */
struct access_form {
    enum access_kind kind;
    enum scope scope;
    uint8_t hint; /* The encoded th: */
    bool scalar;  /* Through the scalar cache. Each dword is presented as a lane of its own, from lane 0. */
    bool is_multicast; /* It passes the first cache, whatever its scope. */
    bool returns;      /* A load or a returning atomic, which needs access_complete. */
};

struct operation {
    const struct instruction *instruction;
    bool accesses_memory;
    /* False for images, ray tracing and whatever else has no semantics here. Executing such an operation
     * makes its results unknown. */
    bool understood;
    /* It is not understood and may write memory, so that no buffer can be trusted afterwards. */
    bool clobbers_memory;
    struct access_form access; /* If `accesses_memory`. */
};

enum outcome {
    OUTCOME_NEXT,  /* `statement` is the one that follows, which may be past the program's last. */
    OUTCOME_TAKEN, /* A branch, jump, call or return went to `statement`. */
    OUTCOME_END,
    OUTCOME_TRAP, /* s_trap, s_sethalt and the like: the program gave up. */
    /* The wave cannot go on after these, and the run is undecided. */
    OUTCOME_LOST,        /* Control went where the program has no instruction. */
    OUTCOME_UNKNOWN,     /* A value from `statement` that is not known decides a branch, EXEC or MODE. */
    OUTCOME_UNSUPPORTED, /* An undecodable word, or a transfer of control that is not modelled. */
};

struct step {
    enum outcome outcome;
    uint32_t statement;
};

enum space {
    SPACE_GLOBAL,
    SPACE_LDS,     /* Addresses are offsets into the workgroup's allocation. */
    SPACE_SCRATCH, /* Addresses are offsets into the lane's own private memory, with no swizzle. */
    SPACE_COUNT,
};

enum { MAX_ACCESS_PARTS = 4, MAX_ACCESS_WORDS = 4 };

/* Data on its way to or from memory, laid out like registers. A value of 1 or 2 bytes is in the low bits of
 * its word, and the other bits do not matter. */
struct access_data {
    struct unknown unknown;
    uint32_t word[MAX_ACCESS_WORDS][MAX_LANES];
};

/* One address for each lane. */
struct access_part {
    uint64_t lanes[SPACE_COUNT]; /* Disjoint. Only a flat instruction has lanes in several spaces. */
    uint64_t address[MAX_LANES]; /* Meaningful in those lanes only. */
};

/* What a GPU would not do as the kernel asks. A descriptor with no records is taken to be empty on purpose.
 */
enum access_fault {
    ACCESS_SOUND,
    ACCESS_MISALIGNED_ATOMIC,
    ACCESS_UNBOUND_BUFFER,  /* Its descriptor has no format. It reaches no memory, */
    ACCESS_OTHER_RESOURCE,  /* nor does it if the descriptor is an image's. */
    ACCESS_NEGATIVE_OFFSET, /* Of a scalar load from a buffer. */
};

struct access {
    /* Usually 1. A two-address DS instruction has 2, and a buffer access that is swizzled or partly out of
     * range has one for each dword. */
    unsigned part_count;
    unsigned size;  /* Bytes at each address: 1, 2, 4, 8, 12 or 16. */
    uint64_t lanes; /* The active ones. Those in no part failed a buffer's range check. */
    enum access_fault fault;
    uint32_t mode; /* The MODE register, which DS atomics follow. */
    struct access_part parts[MAX_ACCESS_PARTS];
    /* What a store writes, or an atomic's operands. The engine puts what it read here, over them. */
    struct access_data data;
};

/* Where a part's data starts in `word`. */
static inline unsigned access_first_word(const struct access *access, unsigned part)
{
    return part * ((access->size + 3) / 4);
}
