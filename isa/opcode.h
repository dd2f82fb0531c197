/* What a mnemonic is: where it executes, and what kind of thing it does there. */
#pragma once

#include "isa/stems.h"
#include "isa/types.h"

enum unit {
    UNIT_NONE,    /* A soft fence or an undecodable word. */
    UNIT_CONTROL, /* Program control with no registers (SOPP): waits, branches, messages. */
    UNIT_SALU,
    UNIT_VALU,
    UNIT_SMEM,
    UNIT_DS,
    UNIT_LDS_DIRECT, /* Parameter and direct loads, which count on EXPcnt. */
    UNIT_EXPORT,
    UNIT_TENSOR,
    /* Vector memory from here on. */
    UNIT_BUFFER,
    UNIT_IMAGE,
    UNIT_GLOBAL,
    UNIT_SCRATCH,
    UNIT_FLAT,
};

enum action {
    ACTION_COMPUTE,
    ACTION_TRANSCENDENTAL,
    ACTION_DOUBLE, /* Double-precision VALU. */
    ACTION_MATRIX,
    ACTION_DOT,

    ACTION_LOAD,
    ACTION_STORE,
    ACTION_ATOMIC, /* The instruction's `has_result` says whether it returns. */
    ACTION_SAMPLE,
    ACTION_BVH,
    ACTION_COPY_TO_LDS, /* Counts like a load. */
    ACTION_ASYNC_TO_LDS,
    ACTION_ASYNC_FROM_LDS,
    ACTION_ASYNC_ARRIVE,
    ACTION_NO_ACCESS, /* Passes through a memory unit and touches no memory: permutes, s_memtime. */
    ACTION_PREFETCH,
    ACTION_INVALIDATE,
    ACTION_WRITE_BACK,
    ACTION_WRITE_BACK_INVALIDATE,

    ACTION_WAIT,
    ACTION_MESSAGE,
    ACTION_BARRIER, /* Signals and waits in one. */
    ACTION_BARRIER_SIGNAL,
    ACTION_BARRIER_WAIT,
    ACTION_BARRIER_STATE, /* Returns a barrier's state late: s_get_barrier_state, s_barrier_leave. */
    ACTION_SET_MODE,      /* s_setreg* */
    ACTION_SET_VGPR_MSB,
    ACTION_SOFT_FENCE, /* Operands: ordering, scope, address spaces (isa/fence.h). */
    ACTION_GET_PC,

    /* Transfers of control from here on. The first three have a `target` in their statement. */
    ACTION_BRANCH, /* Conditional. */
    ACTION_JUMP,
    ACTION_CALL,
    ACTION_INDIRECT_JUMP, /* Returns, tail calls and long branches. */
    ACTION_INDIRECT_CALL,
    ACTION_RELATIVE_JUMP, /* s_add_pc_i64 */
    ACTION_END,
    ACTION_UNKNOWN, /* A word that could not be decoded; the instruction's text says why. */
};

enum opcode_trait {
    OPCODE_INDEXED = 1 << 0,       /* M0 is added to a register number. */
    OPCODE_WRITES_LOW = 1 << 1,    /* A d16 load into the low half. */
    OPCODE_WRITES_HIGH = 1 << 2,   /* A d16 load into the high half. */
    OPCODE_POINT_SAMPLE = 1 << 3,  /* May be turned into a plain load (TARGET_POINT_SAMPLE). */
    OPCODE_NO_LITERAL = 1 << 4,    /* A scalar instruction whose constant is part of its one word. */
    OPCODE_UPDATES_RAY = 1 << 5,   /* The third and fourth items of the address list are results too. */
    OPCODE_FOUR_CHANNELS = 1 << 6, /* An image instruction that returns four values whatever dmask says. */
    OPCODE_INTERPOLATES = 1 << 7,  /* From gfx11 on, it has a wait on EXPcnt built in. */
    OPCODE_DUAL = 1 << 8,          /* Half of a VOPD pair. */
    OPCODE_ENDS_REPLAY = 1 << 9,   /* On gfx1250 it waits for XCNT by itself, as transfers of control do. */
    OPCODE_MAIN_PIPELINE =
        1 << 10,                /* LLVM orders it with ordinary VALU instructions, double-precision or not. */
    OPCODE_PACKED = 1 << 11,    /* v_pk_* and the pk_ atomics, which work on a pair of values. */
    OPCODE_ADDS_LANE = 1 << 12, /* An addtid form: the lane's number takes the place of an address. */
    OPCODE_TRANSPOSES = 1 << 13,     /* A load that exchanges its data between lanes. */
    OPCODE_D16 = 1 << 14,            /* Loads or stores half a register. */
    OPCODE_D16_HIGH = 1 << 15,       /* And that is the high half. */
    OPCODE_FORMATTED = 1 << 16,      /* A buffer access that converts its data, whose size is not known. */
    OPCODE_SOURCE_IN_LDS = 1 << 17,  /* A ds_*_src2 form, which reads a second address. */
    OPCODE_SCALAR_BUFFER = 1 << 18,  /* A scalar access through a buffer descriptor. */
    OPCODE_SCALAR_RESULT = 1 << 19,  /* v_s_*: the VALU works on scalar registers. */
    OPCODE_SETS_ALL_BANKS = 1 << 20, /* An s_setreg, under TARGET_MODE_SETS_BANKS. */
    OPCODE_EITHER_ALU = 1 << 21,     /* From gfx11 on, a SIMD's second ALU has it too, as Mesa lists them. */
    OPCODE_MULTICAST = 1 << 22,      /* A load that the workgroups of a cluster may share. */
};

/* A compare is true for the outcomes whose bits it has: "le" is LESS | EQUAL. */
enum relation { RELATION_LESS = 1, RELATION_EQUAL = 2, RELATION_GREATER = 4, RELATION_UNORDERED = 8 };

/* The classes of VALU instruction that take the same time. */
enum issue_rate {
    RATE_FULL,
    RATE_HALF,
    RATE_QUARTER,
    RATE_TRANSCENDENTAL,
    RATE_DOUBLE,
    RATE_MATRIX_16_BIT,
    RATE_MATRIX_OTHER,
};

struct access_shape {
    uint16_t size;   /* Bytes for each lane and address; 0 if the mnemonic does not say. */
    uint16_t count;  /* Addresses for each lane: 2 in the LDS forms with offset0 and offset1. */
    uint16_t stride; /* In those forms, the bytes that a unit of either offset stands for. */
};

/* An m by k matrix times a k by n one. */
struct matrix_shape {
    uint8_t m, n, k;
};

enum { MAX_OPCODE_TYPES = 3, MAX_SPELLING = 32 };

/* The encodings that compilers pad code with. */
#define WORD_S_NOP UINT32_C(0xbf800000)
#define WORD_S_CODE_END UINT32_C(0xbf9f0000)

/* One object per mnemonic and program, so pointers can be compared within a program. */
struct opcode {
    const char *name; /* The target's own spelling: aliases resolved, and no _e32, _e64, _dpp or _sdwa. */
    enum unit unit;
    enum action action;
    unsigned traits;
    enum stem stem;
    char spelling[MAX_SPELLING]; /* The words that `stem` or `operation` is found by: "add_co", "cvt_pk". */
    uint8_t prefix_length;       /* Where they start in `name`. */
    enum stem operation; /* What a STEM_ATOMIC, STEM_SAVEEXEC or STEM_WREXEC computes: STEM_ADD, STEM_AND. */
    /* In the order spelt, the result's first. b32 and wider untyped data are U32, except that b64 is U64. */
    enum type types[MAX_OPCODE_TYPES];
    enum type type, source_type; /* The first and the last of those; NO_TYPE if there are none. */
    uint8_t type_count;
    uint8_t relation; /* enum relation */
    enum issue_rate rate;
    struct access_shape access;
    struct matrix_shape matrix;
};

static inline bool unit_is_vmem(enum unit unit)
{
    return unit >= UNIT_BUFFER;
}

/* Reads or writes memory, and is counted in the ordinary way. */
static inline bool action_accesses_memory(enum action action)
{
    return action >= ACTION_LOAD && action <= ACTION_COPY_TO_LDS;
}

static inline bool action_transfers_control(enum action action)
{
    return action >= ACTION_BRANCH;
}

static inline bool action_is_call(enum action action)
{
    return action == ACTION_CALL || action == ACTION_INDIRECT_CALL;
}

static inline bool action_has_target(enum action action)
{
    return action >= ACTION_BRANCH && action <= ACTION_CALL;
}

static inline bool opcode_is_s_nop(const struct opcode *opcode)
{
    return opcode->stem == STEM_NOP && opcode->unit == UNIT_CONTROL;
}

/* Generations differ in what these wait for, so an older name for one says more than an older name for an
 * add. */
static inline bool opcode_marks_generation(const struct opcode *opcode)
{
    return opcode->unit >= UNIT_SMEM || opcode->action == ACTION_WAIT;
}

/* For tables of semantics: whether `key` is the whole name, the prefix and spelling ("v_pk_min"), or the
 * spelling alone ("min"). */
bool opcode_matches(const struct opcode *opcode, const char *key);

/* Whether the size of its instructions is known without an assembler. */
static inline bool opcode_has_plain_size(const struct opcode *opcode)
{
    return opcode->unit <= UNIT_SALU || opcode->unit == UNIT_SMEM;
}
