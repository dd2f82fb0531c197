/* gfx1250's v_cvt_scalef32_pk8_* and pk16_*: each lane divides a row of numbers by a power of two, and packs
 * them into 8, 6 or 4 bits each. */
#include "sim/exec/decoded.h"
#include "sim/exec/mode.h"
#include "sim/exec/place.h"

#include <math.h>

enum { MAX_NUMBERS = 16, MAX_RESULT_WORDS = 3 };

struct narrowing_plan {
    struct operand_place numbers[MAX_NUMBERS], scale;
    unsigned count, result;
    enum type type;
};

/* The formats below 8 bits have no infinity and no NaN, and take their largest number for both. */
static void encode(enum type type, uint32_t mode, double *values, uint64_t *bits, unsigned count)
{
    if (type_bits(type) < 8) {
        double largest = number_decode(type, low_bits(type_bits(type) - 1));
        for (unsigned lane = 0; lane < count; lane++)
            values[lane] = copysign(fmin(fabs(values[lane]), largest), values[lane]);
    }
    numbers_encode((struct number_encoding){type, ROUND_NEAREST, mode_saturates(mode, type)}, values, bits,
                   count);
}

static void narrow(const void *narrowing_plan, struct wave *wave, uint64_t lanes)
{
    const struct narrowing_plan *plan = narrowing_plan;
    unsigned width = type_bits(plan->type);
    uint64_t scales[MAX_LANES], bits[MAX_LANES];
    uint32_t words[MAX_RESULT_WORDS + 1][MAX_LANES] = {0};
    struct unknown unknown = place_unknown(&plan->scale, wave);
    place_read(&plan->scale, wave, scales, wave->lanes);
    for (unsigned i = 0, at = 0; i < plan->count; i++, at += width) {
        double values[MAX_LANES];
        unknown = unknown_either(unknown, place_unknown(&plan->numbers[i], wave));
        place_read(&plan->numbers[i], wave, bits, wave->lanes);
        numbers_decode(plan->numbers[i].type, bits, values, wave->lanes);
        for (unsigned lane = 0; lane < wave->lanes; lane++)
            values[lane] /= number_decode_e8m0(scales[lane] >> type_mantissa_bits(F32));
        encode(plan->type, wave->mode, values, bits, wave->lanes);
        for (unsigned lane = 0; lane < wave->lanes; lane++) {
            words[at / 32][lane] |= (uint32_t)(bits[lane] << at % 32);
            words[at / 32 + 1][lane] |= bits[lane] << at % 32 >> 32;
        }
    }
    for (unsigned word = 0; word < plan->count * width / 32; word++) {
        struct operand_place result = place_register(plan->result + word, U32);
        place_write(&result, wave, lanes, words[word], NULL);
        place_set_unknown(&result, wave, lanes, unknown, true);
    }
}

bool narrowing_decode(const struct decoding *in, struct decoded_operation *out)
{
    const struct opcode *opcode = in->opcode;
    const struct operand *operands = in->instruction->operands;
    struct narrowing_plan plan = {
        .count = opcode_matches(opcode, "cvt_scalef32_pk8")    ? 8
                 : opcode_matches(opcode, "cvt_scalef32_pk16") ? 16
                                                               : 0,
        .type = opcode->type,
    };
    unsigned width = type_bits(opcode->source_type);
    if (!plan.count || in->instruction->explicit_count != 3 ||
        !decoding_registers(in, 0, true, plan.count * type_bits(plan.type) / 32) ||
        !decoding_registers(in, 1, true, plan.count * width / 32) ||
        !place_decode(&plan.scale, &operands[2], F32, (struct selection){0}))
        return false;
    plan.result = operands[0].reg;
    for (unsigned i = 0; i < plan.count; i++) {
        plan.numbers[i] = place_register(operands[1].reg + i * width / 32, opcode->source_type);
        plan.numbers[i].shift = i * width % 32;
    }
    out->plan = arena_copy(in->arena, &plan, sizeof plan);
    out->compute = narrow;
    return true;
}
