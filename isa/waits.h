/* The wait counters of each target, and the instructions that wait on them. */
#pragma once

#include "isa/instruction.h"
#include "isa/target.h"

/* Before GFX12, LOAD is vmcnt, STORE is vscnt and DS is lgkmcnt. */
enum counter {
    COUNTER_LOAD,
    COUNTER_STORE,
    COUNTER_DS,
    COUNTER_KM,
    COUNTER_SAMPLE,
    COUNTER_BVH,
    COUNTER_EXP,
    COUNTER_X,
    COUNTER_ASYNC,
    COUNTER_TENSOR,
    /* The fields of s_wait_alu from here on. */
    COUNTER_VA_VDST,
    COUNTER_VM_VSRC,
    COUNTER_VA_SDST,
    COUNTER_VA_VCC,
    COUNTER_SA_SDST,
    COUNTER_VA_SSRC,
    COUNTER_COUNT,
};

enum { WAIT_NONE = 255 };

/* Blocks until each counter is at most its count. */
struct wait {
    uint8_t count[COUNTER_COUNT];
};

/* "LOADcnt" or "vmcnt"; NULL if the target has no such counter. */
const char *counter_name(const struct target *target, enum counter counter);
/* The largest value that the counter holds; 0 if the target has no such counter. */
unsigned counter_limit(const struct target *target, enum counter counter);

/* Where an immediate holds a count. A second run of bits holds the high part of a split field. */
struct wait_field {
    const char *name; /* As in "vmcnt(0)"; NULL where the immediate is written as a plain number. */
    uint8_t counter;  /* COUNTER_COUNT for one that nothing models. */
    uint8_t shift, bits, high_shift, high_bits;
};

/* The fields of a wait instruction's immediate, ending with one of no bits; NULL for other instructions. */
const struct wait_field *wait_fields(const struct target *target, const char *mnemonic);
unsigned wait_field_limit(const struct wait_field *field);
unsigned wait_field_insert(const struct wait_field *field, unsigned immediate, unsigned count);

struct wait wait_none(void);
struct wait wait_on(enum counter counter, unsigned count);
/* A bit for each counter that is waited on. */
unsigned wait_counters(const struct wait *wait);
void wait_tighten(struct wait *wait, enum counter counter, unsigned count);
void wait_combine(struct wait *wait, const struct wait *other);

/* What an instruction waits for before it reads its operands. Embedded waits are included. */
struct wait wait_decode(const struct target *target, const struct instruction *instruction);

/* The fewest instructions that perform `wait`, as a NULL-terminated list to free with g_strfreev. */
char **wait_instructions(const struct target *target, const struct wait *wait);
/* The same as one string, with a line for each and no final line break. The caller frees it. */
char *wait_code(const struct target *target, const struct wait *wait);
