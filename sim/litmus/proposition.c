#include "sim/litmus/proposition.h"

bool proposition_holds(const struct proposition *proposition, const uint64_t *state)
{
    if (proposition->kind == PROPOSITION_EQUAL)
        return state[proposition->observable] == proposition->value;
    if (proposition->kind == PROPOSITION_NOT)
        return !proposition_holds(proposition->first_part, state);
    bool decisive = proposition->kind == PROPOSITION_OR;
    for (const struct proposition *part = proposition->first_part; part; part = part->next)
        if (proposition_holds(part, state) == decisive)
            return decisive;
    return !decisive;
}
