#include "sim/check/values/sums.h"

#include <glib.h>
#include <string.h>

static void add_part(struct value_sum *sum, struct sum_part part)
{
    uint32_t at = 0;
    while (at < sum->count && sum->parts[at].value->id < part.value->id)
        at++;
    if (at < sum->count && sum->parts[at].value == part.value) {
        sum->parts[at].factor += part.factor;
        return;
    }
    g_assert(sum->count < G_N_ELEMENTS(sum->parts));
    memmove(&sum->parts[at + 1], &sum->parts[at], (sum->count++ - at) * sizeof part);
    sum->parts[at] = part;
}

/* False once there are too many parts. */
static bool take_apart(struct value_sum *sum, const struct value *value, uint32_t factor, unsigned *parts)
{
    const struct value *a = value->operands[0], *b = value->operands[1];
    if (value->kind == VALUE_ADD)
        return take_apart(sum, b, factor, parts) && take_apart(sum, a, factor, parts);
    if (value->kind == VALUE_MULTIPLY && value_is_constant(b))
        return take_apart(sum, a, factor * b->number, parts);
    if (value_is_constant(value))
        sum->constant += factor * value->number;
    else if (++*parts <= MAX_SUM_PARTS)
        add_part(sum, (struct sum_part){value, factor});
    return *parts <= MAX_SUM_PARTS;
}

void sum_add(struct value_sum *sum, const struct value *value, uint32_t factor)
{
    struct value_sum own = {0};
    unsigned parts = 0;
    if (!take_apart(&own, value, factor, &parts)) {
        add_part(sum, (struct sum_part){value, factor});
        return;
    }
    sum->constant += own.constant;
    for (uint32_t i = 0; i < own.count; i++)
        add_part(sum, own.parts[i]);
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
