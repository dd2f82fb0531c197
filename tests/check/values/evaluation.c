#include "tests/check/values/evaluation.h"

#include "tests/support/unit.h"

struct evaluation {
    const struct leaf_numbers *leaves;
    GHashTable *known; /* By id and lane. */
    bool has_failed;
};

static uint32_t number_of(struct evaluation *evaluation, const struct value *value, unsigned lane);

static uint32_t compute(struct evaluation *evaluation, const struct value *value, unsigned lane)
{
    const struct value *const *operands = value->operands;
    uint32_t numbers[3] = {0};
    if (value_is_constant(value))
        return value->number;
    if (value_is_leaf(value) || value->kind == VALUE_FLOAT_TEST) {
        evaluation->has_failed |= !value_is_leaf(value) ||
                                  !evaluation->leaves->get(evaluation->leaves->context, value, lane, numbers);
        return numbers[0];
    }
    if (value->kind == VALUE_BALLOT) {
        for (unsigned bit = 0; bit < 32; bit++)
            numbers[0] |= number_of(evaluation, operands[0], 32 * value->number + bit) << bit;
        return numbers[0];
    }
    for (unsigned i = 0; i < 3 && operands[i]; i++)
        numbers[i] = number_of(evaluation, operands[i], lane);
    uint64_t mask = numbers[1] | (uint64_t)numbers[2] << 32;
    if (value->kind == VALUE_IN_LANE)
        return number_of(evaluation, operands[0], numbers[1]);
    if (value->kind == VALUE_FIRST_LANE) {
        evaluation->has_failed |= !mask;
        return number_of(evaluation, operands[0], mask ? __builtin_ctzll(mask) : 0);
    }
    return value_apply(value->kind, numbers[0], numbers[1], numbers[2]);
}

static uint32_t number_of(struct evaluation *evaluation, const struct value *value, unsigned lane)
{
    void *key = GUINT_TO_POINTER(value->id * 64 + (value->variation == VARIES_BY_LANE ? lane : 0)), *known;
    if (g_hash_table_lookup_extended(evaluation->known, key, NULL, &known))
        return GPOINTER_TO_UINT(known);
    uint32_t number = compute(evaluation, value, lane);
    if (!evaluation->has_failed && !numbers_have(value->numbers, number))
        ck_abort_msg("a value of kind %d is %#x, which it is said not to be", value->kind, number);
    g_hash_table_insert(evaluation->known, key, GUINT_TO_POINTER(number));
    return number;
}

bool evaluate(const struct value *value, const struct leaf_numbers *leaves, unsigned lane, uint32_t *number)
{
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    struct evaluation evaluation = {leaves, known};
    *number = number_of(&evaluation, value, lane);
    return !evaluation.has_failed;
}
