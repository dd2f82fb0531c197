#include "sim/check/hazards/matrix_passes.h"

static unsigned mfma_passes(const struct target *target, const struct instruction *instruction)
{
    const struct opcode *opcode = instruction->opcode;
    struct matrix_shape shape = opcode->matrix;
    if (opcode->type == F64)
        return shape.m == 4 ? 4 : target->features & TARGET_GFX950 ? 16 : 8;
    if (shape.m == 4)
        return 2;
    unsigned full = shape.m / 2;
    if (opcode->source_type == F8F6F4) {
        bool has_bytes = instruction_modifier(instruction, MODIFIER_CBSZ, 0) <= MATRIX_BF8 ||
                         instruction_modifier(instruction, MODIFIER_BLGP, 0) <= MATRIX_BF8;
        return has_bytes ? full : full / 2;
    }
    /* gfx942 doubled the rate of all but the oldest forms, which are those with a short k. */
    bool is_doubled = (target->features & TARGET_GFX942) && (shape.k > 4 || opcode->source_type == XF32);
    return is_doubled ? full / 2 : full;
}

/* gfx1250's first stepping is the slower, and is the one that LLVM 22 and 23 know. */
static struct matrix_passes wmma_cycles(const struct target *target, const struct instruction *instruction)
{
    const struct opcode *opcode = instruction->opcode;
    int a = instruction_modifier(instruction, MODIFIER_MATRIX_A_FMT, MATRIX_FP8),
        b = instruction_modifier(instruction, MODIFIER_MATRIX_B_FMT, MATRIX_FP8);
    bool is_mixed = opcode->source_type == F8F6F4, is_integer = opcode->type == I32,
         is_dense = opcode->stem == STEM_WMMA, all_nibbles = a == MATRIX_FP4 && b == MATRIX_FP4;
    if (target->features & TARGET_SLOW_WMMA) {
        bool is_long = is_integer || (is_dense && opcode->matrix.k == 128);
        /* LLVM 23 looks at the format of A alone. */
        return (struct matrix_passes){is_long && !(is_mixed && all_nibbles) ? 32 : 16,
                                      is_long && !(is_mixed && a == MATRIX_FP4) ? 32 : 16};
    }
    if (is_integer)
        return (struct matrix_passes){16, 16};
    if (is_mixed)
        return (struct matrix_passes){a <= MATRIX_BF8 || b <= MATRIX_BF8 ? 16 : 8, all_nibbles ? 4 : 8};
    return (struct matrix_passes){8, is_dense && opcode->matrix.k == 64 ? 4 : 8};
}

struct matrix_passes matrix_passes_of(const struct target *target, const struct instruction *instruction)
{
    const struct opcode *opcode = instruction->opcode;
    if (opcode->stem == STEM_MFMA || opcode->stem == STEM_SMFMAC) {
        unsigned passes = mfma_passes(target, instruction);
        return (struct matrix_passes){passes, passes};
    }
    bool is_wmma = opcode->stem == STEM_WMMA || opcode->stem == STEM_SWMMAC;
    if (is_wmma && target->family == FAMILY_GFX125X && opcode->source_type != F32 &&
        opcode->source_type != F64)
        return wmma_cycles(target, instruction);
    return (struct matrix_passes){0};
}
