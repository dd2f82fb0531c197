#include "sim/exec/formula.h"

#include <stddef.h>

static const struct formula *const integer_tables[] = {integer_formulas, bit_formulas, atomic_formulas, NULL};
static const struct formula *const real_tables[] = {real_formulas, conversion_formulas, division_formulas,
                                                    NULL};

static const struct formula *search(const struct formula *const *tables, const struct spelling *mnemonic)
{
    for (; *tables; tables++)
        for (const struct formula *formula = *tables; formula->key; formula++)
            if (spelling_matches(mnemonic, formula->key))
                return formula;
    return NULL;
}

const struct formula *formula_find(const struct spelling *mnemonic)
{
    /* Only v_cvt_f32_ubyte0 and its like end in no type. */
    bool real = type_is_float(mnemonic->first) || type_is_float(mnemonic->last) || !mnemonic->type_count;
    return search(real ? real_tables : integer_tables, mnemonic);
}
