/* The operands of a soft fence, numbered as in LLVM's S_WAITCNT_FENCE_soft. */
#pragma once

#include "isa/instruction.h"

enum ordering {
    ORDERING_NOT_ATOMIC = 0,
    ORDERING_UNORDERED = 1,
    ORDERING_MONOTONIC = 2,
    ORDERING_ACQUIRE = 4,
    ORDERING_RELEASE = 5,
    ORDERING_ACQ_REL = 6,
    ORDERING_SEQ_CST = 7,
};

enum sync_scope {
    SYNC_NONE,
    SYNC_SINGLETHREAD,
    SYNC_WAVEFRONT,
    SYNC_WORKGROUP,
    SYNC_AGENT,
    SYNC_SYSTEM,
    SYNC_CLUSTER, /* Out of order: it lies between a workgroup and an agent. */
};

enum address_space {
    ADDRESS_SPACE_GLOBAL = 1,
    ADDRESS_SPACE_LDS = 2,
    ADDRESS_SPACE_SCRATCH = 4,
    ADDRESS_SPACE_GDS = 8,
    ADDRESS_SPACE_OTHER = 16
};
enum {
    ADDRESS_SPACES_FLAT = ADDRESS_SPACE_GLOBAL | ADDRESS_SPACE_LDS | ADDRESS_SPACE_SCRATCH,
    ADDRESS_SPACES_ATOMIC = ADDRESS_SPACES_FLAT | ADDRESS_SPACE_GDS
};

struct fence {
    enum ordering ordering;
    enum sync_scope scope;
    unsigned spaces;
    bool is_one_as; /* It orders each address space with itself only. */
};

/* Each takes a name, with or without its leading dot, or a number; -1 if it is neither. */
int ordering_parse(struct span word);
int sync_scope_parse(struct span word);
int address_spaces_parse(struct span words); /* Joined by dots: "global.lds". */

const char *ordering_name(enum ordering ordering);
const char *sync_scope_name(enum sync_scope scope);

/* The instruction must be an ACTION_SOFT_FENCE. */
struct fence fence_of(const struct instruction *instruction);
/* Appends the canonical spelling: ".release, .workgroup, .global.lds". */
void fence_format(struct fence fence, GString *out);
