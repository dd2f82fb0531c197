#include "sim/check/values/sums.h"

#include <glib.h>
#include <string.h>

static void add_part(struct value_sum *sum, struct sum_part part)
{
    uint32_t at = sum->count;
    while (at > 0 && sum->parts[at - 1].value->id > part.value->id)
        at--;
    if (at > 0 && sum->parts[at - 1].value == part.value) {
        sum->parts[at - 1].factor += part.factor;
        return;
    }
    g_assert(sum->count < G_N_ELEMENTS(sum->parts));
    if (at < sum->count)
        memmove(&sum->parts[at + 1], &sum->parts[at], (sum->count - at) * sizeof part);
    sum->parts[at] = part;
    sum->count++;
}

static bool is_multiple(const struct value *value)
{
    return value->kind == VALUE_MULTIPLY && value_is_constant(value->operands[1]);
}

/* Adds them to `count`, and stops once there are too many. */
static unsigned count_parts(const struct value *value, unsigned count)
{
    for (; count <= MAX_SUM_PARTS && (value->kind == VALUE_ADD || is_multiple(value));
         value = value->operands[0])
        count = value->kind == VALUE_ADD ? count_parts(value->operands[1], count) : count;
    return count + !value_is_constant(value);
}

/* The first operand first, since that brings the parts in their order. */
static void take_apart(struct value_sum *sum, const struct value *value, uint32_t factor)
{
    if (value->kind == VALUE_ADD) {
        take_apart(sum, value->operands[0], factor);
        take_apart(sum, value->operands[1], factor);
    } else if (is_multiple(value)) {
        take_apart(sum, value->operands[0], factor * value->operands[1]->number);
    } else if (value_is_constant(value)) {
        sum->constant += factor * value->number;
    } else {
        add_part(sum, (struct sum_part){value, factor});
    }
}

void sum_add(struct value_sum *sum, const struct value *value, uint32_t factor)
{
    if (count_parts(value, 0) <= MAX_SUM_PARTS)
        take_apart(sum, value, factor);
    else
        add_part(sum, (struct sum_part){value, factor});
}

const struct value *sum_value(struct value_store *store, const struct value_sum *sum)
{
    const struct value *total = NULL;
    uint32_t constant = sum->constant;
    for (const struct sum_part *part = sum->parts; part < sum->parts + sum->count; part++) {
        const struct value *term = part->value;
        if (part->factor != 1)
            term = value_operation(store, VALUE_MULTIPLY, 0, term, value_constant(store, part->factor), NULL);
        if (value_is_constant(term))
            constant += term->number;
        else
            total = total ? value_operation(store, VALUE_ADD, 0, total, term, NULL) : term;
    }
    if (!total)
        return value_constant(store, constant);
    return constant ? value_operation(store, VALUE_ADD, 0, total, value_constant(store, constant), NULL)
                    : total;
}
