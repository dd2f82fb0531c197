#include "sim/exec/formulas/formula.h"

#include <stddef.h>

static const struct formula *const integer_tables[] = {integer_formulas, bit_formulas, atomic_formulas, NULL};
static const struct formula *const real_tables[] = {real_formulas, conversion_formulas, division_formulas,
                                                    NULL};

static const struct formula *search(const struct formula *const *tables, const struct opcode *opcode)
{
    for (; *tables; tables++)
        for (const struct formula *formula = *tables; formula->key; formula++)
            if (opcode_matches(opcode, formula->key))
                return formula;
    return NULL;
}

const struct formula *formula_find(const struct opcode *opcode)
{
    bool real = type_is_float(opcode->type) || type_is_float(opcode->source_type);
    return search(real ? real_tables : integer_tables, opcode);
}
