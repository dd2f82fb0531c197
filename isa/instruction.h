/* A decoded instruction. It says nothing of where it stands, so equal lines of a program share one. */
#pragma once

#include "base/text.h"
#include "isa/modifiers.h"
#include "isa/opcode.h"
#include "isa/registers.h"

enum operand_kind {
    OPERAND_REGISTER,
    /* Also hwreg(), sendmsg(), wait counts and export targets in their encoded form, symbols once linked,
     * and a branch's operand, which is its offset in words where it was written as a number. */
    OPERAND_INTEGER,
    OPERAND_FLOAT,  /* Written with a point or an exponent; its bits depend on the type that reads it. */
    OPERAND_SOURCE, /* `integer` is an enum special_source. */
    OPERAND_NULL,
    OPERAND_OFF,
};

enum special_source {
    SOURCE_SHARED_BASE,
    SOURCE_SHARED_LIMIT,
    SOURCE_PRIVATE_BASE,
    SOURCE_PRIVATE_LIMIT,
    SOURCE_VCCZ,
    SOURCE_EXECZ,
    SOURCE_LDS_DIRECT,
    SOURCE_SCRATCH_BASE_LO,
    SOURCE_SCRATCH_BASE_HI,
    SOURCE_OTHER,
};

enum operand_flag {
    OPERAND_READ = 1 << 0,
    OPERAND_WRITTEN = 1 << 1,
    OPERAND_LOW = 1 << 2,  /* v1.l, or the destination of a d16 load. */
    OPERAND_HIGH = 1 << 3, /* v1.h, or the destination of a d16_hi load. */
    OPERAND_NEG = 1 << 4,
    OPERAND_ABS = 1 << 5,
    OPERAND_SEXT = 1 << 6,
    OPERAND_HIDDEN = 1 << 7,     /* Not in the text. */
    OPERAND_WAVE_WIDE = 1 << 8,  /* A hidden lane mask, which takes a second register in wave64. */
    OPERAND_LISTED = 1 << 9,     /* An item of an image's address list other than the first. */
    OPERAND_LITERAL = 1 << 10,   /* lit(): encoded in full, even if an inline constant has the value. */
    OPERAND_LITERAL64 = 1 << 11, /* lit64(): all 64 bits are encoded as they stand. */
    OPERAND_BANKED = 1 << 12,    /* Its number already includes its VGPR bank. */
};

struct operand {
    union {
        int64_t integer;
        double real;
    };
    uint16_t reg;    /* The first register. */
    uint8_t count;   /* How many; 0 for what is not a register. */
    uint8_t kind;    /* enum operand_kind */
    uint16_t flags;  /* enum operand_flag */
    uint16_t column; /* Where it starts in the instruction's text, from 0. */
};

struct modifier {
    enum modifier_id id;
    int32_t value;
};

struct instruction {
    const struct opcode *opcode;
    const struct instruction *dual; /* The second half of a VOPD pair. */
    /* The `explicit_count` operands that LLVM prints, in that order (a VCC that the writer left out is put
     * back), and then the hidden registers. */
    const struct operand *operands;
    const struct modifier *modifiers;
    const char *text; /* As written, with no label or comment. Not terminated; covers both VOPD halves. */
    uint32_t id;      /* Dense within a program, for side tables. A `dual` has its own. */
    uint16_t text_length;
    uint8_t explicit_count, operand_count, modifier_count;
    uint8_t size;       /* Bytes when encoded. An estimate, but exact for most scalar instructions. */
    uint8_t mask_width; /* Registers in a lane mask that is spelt out, or 0: evidence of the wave size. */
    bool has_result;    /* An explicit operand is written. */
    bool reads_scalar,
        writes_scalar; /* A scalar register other than a hidden EXEC, in either half of a pair. */
};

static inline struct span instruction_text(const struct instruction *instruction)
{
    return (struct span){instruction->text, instruction->text_length};
}

static inline unsigned operand_width(const struct operand *operand, bool wave64)
{
    return operand->count + (wave64 && (operand->flags & OPERAND_WAVE_WIDE));
}

/* Whether it is small enough to be encoded in the operand itself. */
static inline bool integer_is_inline(int64_t value)
{
    return value >= -16 && value <= 64;
}

static inline bool operand_is_literal(const struct operand *operand)
{
    return operand->kind == OPERAND_INTEGER && !integer_is_inline(operand->integer);
}

static inline int32_t instruction_modifier(const struct instruction *instruction, enum modifier_id id,
                                           int32_t if_absent)
{
    for (unsigned i = 0; i < instruction->modifier_count; i++)
        if (instruction->modifiers[i].id == id)
            return instruction->modifiers[i].value;
    return if_absent;
}

static inline bool instruction_has(const struct instruction *instruction, enum modifier_id id)
{
    return instruction_modifier(instruction, id, 0) != 0;
}

/* The modifier that says which lane a DPP instruction reads; NULL for other instructions. */
static inline const struct modifier *instruction_dpp_pattern(const struct instruction *instruction)
{
    for (unsigned i = instruction->modifier_count; i-- > 0;)
        if (instruction->modifiers[i].id >= MODIFIER_QUAD_PERM &&
            instruction->modifiers[i].id <= MODIFIER_DPP8)
            return &instruction->modifiers[i];
    return NULL;
}

static inline enum scope instruction_scope(const struct instruction *instruction)
{
    return (enum scope)instruction_modifier(instruction, MODIFIER_SCOPE, SCOPE_CU);
}

static inline bool instruction_falls_through(const struct instruction *instruction)
{
    enum action action = instruction->opcode->action;
    return action != ACTION_END && action != ACTION_JUMP && action != ACTION_INDIRECT_JUMP &&
           action != ACTION_RELATIVE_JUMP;
}

static inline bool instruction_reads_pc(const struct instruction *instruction)
{
    enum action action = instruction->opcode->action;
    return action == ACTION_GET_PC || action == ACTION_CALL || action == ACTION_RELATIVE_JUMP;
}

/* By LLVM's calling convention. */
static inline bool instruction_returns(const struct instruction *instruction)
{
    return instruction->opcode->action == ACTION_INDIRECT_JUMP &&
           instruction->operands[0].reg == REG_RETURN_ADDRESS;
}

enum { LONGEST_CLAUSE = 64 };

/* How many instructions an s_clause covers; 0 for any other. */
static inline unsigned clause_length(const struct instruction *instruction)
{
    return instruction->opcode->stem == STEM_CLAUSE
               ? (instruction->operands[0].integer & (LONGEST_CLAUSE - 1)) + 1
               : 0;
}

/* The fields of an encoded hwreg() operand. */
struct hwreg_field {
    unsigned id, offset, width;
};

enum {
    HWREG_MODE = 1,
    HWREG_STATUS = 2,
    HWREG_TRAPSTS = 3,
    HWREG_STATE_PRIV = 4,
    HWREG_EXCP_FLAG_PRIV = 17,
    HWREG_EXCP_FLAG_USER = 18,
    HWREG_SCRATCH_BASE_LO = 20,
    HWREG_HW_ID1 = 23,
    HWREG_SCHED_MODE = 26,
    HWREG_IB_STS2 = 28,
    HWREG_SHADER_CYCLES_LO = 29,
    HWREG_SHADER_CYCLES_HI = 30,
};

enum { MESSAGE_DEALLOC_VGPRS = 3 };
/* The first export target of each kind; below them are the pixel targets. */
enum { EXPORT_POSITION = 12, EXPORT_PRIMITIVE = 20, EXPORT_DUAL_SOURCE = 21, EXPORT_PARAMETER = 32 };

static inline struct hwreg_field hwreg_decode(int64_t encoded)
{
    return (struct hwreg_field){encoded & 63, (encoded >> 6) & 31, ((encoded >> 11) & 31) + 1};
}
