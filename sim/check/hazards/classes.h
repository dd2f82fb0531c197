/* The terms in which the table of wait states speaks of instructions and their operands. */
#pragma once

#include "isa/target.h"
#include "sim/check/scalar_set.h"

/* An instruction is in at most one of the classes up to CLASS_EXPORT, and in any of the others. */
enum instruction_class {
    CLASS_ORDINARY, /* A VALU instruction that is none of the following. */
    CLASS_TRANSCENDENTAL,
    CLASS_DOT,
    CLASS_ACC_READ,
    CLASS_ACC_WRITE,
    CLASS_XDL,   /* An MFMA on the matrix core. */
    CLASS_SGEMM, /* From gfx942 on, one with f32 factors. */
    CLASS_DGEMM,
    CLASS_WMMA,
    CLASS_SWMMAC,
    CLASS_WIDE_WMMA, /* One with f32 or f64 factors, which no other instruction runs beside. */
    CLASS_SALU,
    CLASS_SMEM,
    CLASS_VMEM,
    CLASS_DS,
    CLASS_EXPORT,

    CLASS_DPP,
    CLASS_READLANE, /* And v_readfirstlane. */
    CLASS_WRITELANE,
    CLASS_PERMLANE,
    CLASS_CNDMASK,
    CLASS_DIV_FMAS,
    CLASS_FMA_F64,
    CLASS_SHIFTED_RESULT, /* Its result goes to a part of the register other than the whole or the low one. */
    /* A v_fma_mixhi whose first source has 16 bits. LLVM takes that bit for one that shifts the result. */
    CLASS_MIXES_TO_HIGH_HALF,
    CLASS_WIDE_STORE,         /* More than 8 bytes of data for each lane. */
    CLASS_WIDE_STORE_SOFFSET, /* Instead, if it is a buffer store with its offset in an SGPR. */
    CLASS_READS_M0_EARLY,
    CLASS_COPY_TO_LDS,    /* But not a buffer load, which the guides leave out. */
    CLASS_WAITS_FOR_MFMA, /* It cannot issue while an MFMA runs. */
    CLASS_SETREG,
    CLASS_GETREG,
    CLASS_SETS_STATE, /* Changes a hardware register by other means: s_setprio, s_sethalt, s_setvskip. */
    CLASS_SETS_VSKIP,
    CLASS_RFE,
    CLASS_SET_VGPR_MSB,
    CLASS_DENORM_MODE,
    CLASS_FLOAT_ATOMIC,
    CLASS_LONG_IMAGE,       /* An image instruction whose address list makes it 16 bytes or more. */
    CLASS_UNALIGNED_BUFFER, /* A buffer instruction with bit 1 or 2 of its offset set. */
    CLASS_DEALLOC,
    CLASS_READS_ON,  /* It reads a 32-bit source as if it had 64 bits. */
    CLASS_VMEM_LOAD, /* With a result. */
    CLASS_SMEM_LOAD,
    CLASS_VMEM_OVER_ADDRESS, /* A load that overwrites its own address. */
    CLASS_SMEM_OVER_ADDRESS,
    CLASS_COUNT,
};

#define CLASS(name) (UINT64_C(1) << CLASS_##name)

/* What an operand is to its instruction. It may be several of these. */
enum operand_part {
    PART_ITSELF, /* No operand: the instruction as a whole. */
    PART_VECTOR_RESULT,
    PART_SCALAR_RESULT,
    PART_EXEC_RESULT,
    PART_M0_RESULT,
    PART_SCRATCH_ALIAS, /* A result in s102 or s103, which gfx1250 mistakes for the scratch base. */
    PART_VECTOR_SOURCE,
    PART_FIRST_SOURCE,
    PART_FACTOR,      /* Of a matrix or dot product: A, B, or the index of a sparse one. */
    PART_ACCUMULATOR, /* C */
    PART_STORE_DATA,
    PART_SCALAR_SOURCE, /* A hidden EXEC is none. */
    PART_CONSTANT,      /* A scalar source that is not a lane mask. */
    PART_LANE_MASK,
    PART_LANE_SELECT,
    PART_ZERO_FLAG, /* src_vccz or src_execz, which stand for VCC or EXEC. */
    PART_SCRATCH_BASE,
    PART_HARDWARE_REGISTER,
    PART_COUNT,
};

#define PART(name) (1U << PART_##name)

/* What counts as a wait state. */
enum slot_kind {
    SLOT_ANY,
    SLOT_VALU,
    SLOT_REAL_VALU,    /* Not v_nop. */
    SLOT_AFTER_ATOMIC, /* Any instruction, and a VALU instruction or a wait is enough alone. */
    SLOT_NOT_VMEM,
    SLOT_NOT_SMEM,
    SLOT_SGPR_WRITE, /* And a wait for all such writes is enough alone. */
    SLOT_KIND_COUNT,
};

/* A count of each kind. It is a vector so that all are counted down at once. */
typedef uint8_t slot_counts __attribute__((vector_size(8), aligned(1)));

static inline slot_counts slots_most(slot_counts a, slot_counts b)
{
    slot_counts takes_a = (slot_counts)(a > b);
    return (a & takes_a) | (b & ~takes_a);
}

/* Registers counted in 16-bit halves. Hardware registers come after the others. */
struct half_range {
    uint16_t first, end;
};

static inline bool ranges_overlap(struct half_range a, struct half_range b)
{
    return a.first < b.end && b.first < a.end;
}

struct operand_role {
    const struct operand *operand; /* NULL for a register that the instruction only implies. */
    const struct instruction *half;
    struct half_range range;
    uint32_t parts;
};

enum { MAX_OPERAND_ROLES = 80, LONGEST_NOP = 16 };

uint64_t classes_of(const struct target *target, const struct instruction *instruction);

static inline bool classes_set_banks(const struct target *target, uint64_t classes)
{
    return target->family == FAMILY_GFX125X && (classes & (CLASS(SETREG) | CLASS(SET_VGPR_MSB)));
}

/* At least the parts that the roles of an instruction have, if it writes no other scalars. */
uint32_t possible_parts(scalar_set written);
/* Returns how many. The first is the instruction itself, and overlaps everything. */
unsigned roles_of(const struct instruction *instruction, struct operand_role roles[MAX_OPERAND_ROLES]);
slot_counts slots_filled_by(const struct target *target, const struct instruction *instruction);
/* The source that v_cndmask selects by, or the carry into an add; NULL for other instructions. */
const struct operand *lane_mask_of(const struct instruction *instruction);
