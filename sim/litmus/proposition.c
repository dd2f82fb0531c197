#include "sim/litmus/test.h"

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

static void write_part(const struct litmus_test *test, const struct proposition *part, bool bracketed,
                       GString *out)
{
    g_string_append(out, bracketed ? "(" : "");
    proposition_write(test, part, out);
    g_string_append(out, bracketed ? ")" : "");
}

void proposition_write(const struct litmus_test *test, const struct proposition *proposition, GString *out)
{
    bool is_and = proposition->kind == PROPOSITION_AND;
    if (proposition->kind == PROPOSITION_EQUAL) {
        litmus_write_observable(test, proposition->observable, out);
        g_string_append_c(out, '=');
        litmus_write_value(test, proposition->value,
                           litmus_observable(test, proposition->observable)->is_wide, out);
    } else if (proposition->kind == PROPOSITION_NOT) {
        g_string_append(out, "not ");
        write_part(test, proposition->first_part, true, out);
    } else if (!proposition->first_part) {
        g_string_append(out, is_and ? "true" : "false");
    } else {
        for (const struct proposition *part = proposition->first_part; part; part = part->next) {
            write_part(test, part, is_and && part->kind == PROPOSITION_OR, out);
            if (part->next)
                g_string_append(out, is_and ? " /\\ " : " \\/ ");
        }
    }
}
