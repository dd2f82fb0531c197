#include "sim/litmus/log.h"

#include <inttypes.h>
#include <stdlib.h>

/* The observables that are shown, in herd's order: registers by thread and name, then locations by name. */
struct columns {
    const struct litmus_test *test;
    unsigned count;
    uint8_t observables[LITMUS_MAX_OBSERVED];
    GString *labels; /* " 1:v10=", one after the other */
    uint32_t label_lengths[LITMUS_MAX_OBSERVED];
};

static int compare_observables(const void *a, const void *b, void *test)
{
    const struct observable *first = litmus_observable(test, *(const uint8_t *)a);
    const struct observable *second = litmus_observable(test, *(const uint8_t *)b);
    if (first->thread != second->thread)
        return first->thread < second->thread ? -1 : 1;
    bool are_named =
        first->thread == NO_THREAD || ((const struct litmus_test *)test)->threads[first->thread].aliases->len;
    return are_named ? strcmp(first->name, second->name) : first->range.first - second->range.first;
}

static void columns_init(struct columns *columns, const struct litmus_test *test)
{
    *columns = (struct columns){test, .labels = g_string_new(NULL)};
    for (unsigned i = 0; i < test->observables->len; i++)
        if (litmus_observable(test, i)->is_shown)
            columns->observables[columns->count++] = i;
    qsort_r(columns->observables, columns->count, 1, compare_observables, (void *)test);
    for (unsigned i = 0; i < columns->count; i++) {
        size_t start = columns->labels->len;
        litmus_write_observable(test, columns->observables[i],
                                g_string_append(columns->labels, i ? " " : ""));
        columns->label_lengths[i] = g_string_append_c(columns->labels, '=')->len - start;
    }
}

static void write_row(const struct columns *columns, const uint64_t *state, GString *out)
{
    const char *label = columns->labels->str;
    for (unsigned i = 0; i < columns->count; label += columns->label_lengths[i++]) {
        unsigned index = columns->observables[i];
        g_string_append_len(out, label, columns->label_lengths[i]);
        litmus_write_value(columns->test, state[index], litmus_observable(columns->test, index)->is_wide,
                           litmus_observable(columns->test, index)->is_unsigned, out);
        g_string_append_c(out, ';');
    }
}

void log_write_state(const struct litmus_test *test, const uint64_t *state, GString *out)
{
    struct columns columns;
    columns_init(&columns, test);
    write_row(&columns, state, out);
    g_string_free(columns.labels, TRUE);
}

struct log_row {
    const uint64_t *state;
    uint32_t runs;
};

static int compare_rows(const void *a, const void *b, void *context)
{
    const struct columns *columns = context;
    for (unsigned i = 0; i < columns->count; i++) {
        unsigned index = columns->observables[i];
        uint64_t first = ((const struct log_row *)a)->state[index],
                 second = ((const struct log_row *)b)->state[index];
        if (first == second)
            continue;
        bool is_wide = litmus_observable(columns->test, index)->is_wide || MAX(first, second) > UINT32_MAX;
        if (litmus_observable(columns->test, index)->is_unsigned)
            return first < second ? -1 : 1;
        return (is_wide ? (int64_t)first < (int64_t)second : (int32_t)first < (int32_t)second) ? -1 : 1;
    }
    return 0;
}

struct log_tally {
    uint64_t satisfying, others; /* By the proposition, whatever its quantifier. */
};

/* `runs` is NULL for a list of states, each of which counts once. */
static struct log_tally write_rows(const struct litmus_test *test, const struct intern_table *states,
                                   const uint32_t *runs, GString *out)
{
    struct columns columns;
    columns_init(&columns, test);
    g_autofree struct log_row *rows = g_new(struct log_row, states->count + 1);
    for (uint32_t i = 0; i < states->count; i++)
        rows[i] = (struct log_row){intern_entry(states, i), runs ? runs[i] : 1};
    qsort_r(rows, states->count, sizeof *rows, compare_rows, &columns);
    struct log_tally tally = {0};
    for (const struct log_row *row = rows; row < rows + states->count; row++) {
        *(proposition_holds(test->condition, row->state) ? &tally.satisfying : &tally.others) += row->runs;
        if (runs)
            g_string_append_printf(out, "%-6u%c>", row->runs, litmus_is_sought(test, row->state) ? '*' : ':');
        write_row(&columns, row->state, out);
        g_string_append_c(out, '\n');
    }
    g_string_free(columns.labels, TRUE);
    return tally;
}

/* As herd prints it. */
static void write_proposition(const struct litmus_test *test, const struct proposition *proposition,
                              bool bracketed, GString *out)
{
    bool is_and = proposition->kind == PROPOSITION_AND;
    g_string_append(out, bracketed ? "(" : "");
    if (proposition->kind == PROPOSITION_EQUAL) {
        litmus_write_observable(test, proposition->observable, out);
        g_string_append_c(out, '=');
        litmus_write_value(test, proposition->value,
                           litmus_observable(test, proposition->observable)->is_wide,
                           litmus_observable(test, proposition->observable)->is_unsigned, out);
    } else if (proposition->kind == PROPOSITION_NOT) {
        g_string_append(out, "not ");
        write_proposition(test, proposition->first_part, true, out);
    } else if (!proposition->first_part) {
        g_string_append(out, is_and ? "true" : "false");
    } else {
        for (const struct proposition *part = proposition->first_part; part; part = part->next) {
            write_proposition(test, part, is_and && part->kind == PROPOSITION_OR, out);
            if (part->next)
                g_string_append(out, is_and ? " /\\ " : " \\/ ");
        }
    }
    g_string_append(out, bracketed ? ")" : "");
}

static void write_title(const struct litmus_test *test, GString *out)
{
    static const char *const kinds[] = {[QUANTIFIER_EXISTS] = "Allowed",
                                        [QUANTIFIER_NOT_EXISTS] = "Forbidden",
                                        [QUANTIFIER_FORALL] = "Required"};
    g_string_append_printf(out, "Test %s %s\n", test->name, kinds[test->quantifier]);
}

/* A search that was cut short can show that something happens, but never that it does not. */
static void write_verdict(const struct litmus_test *test, struct log_tally tally, bool is_complete,
                          bool has_race, GString *out)
{
    static const char *const quantifiers[] = {
        [QUANTIFIER_EXISTS] = "exists", [QUANTIFIER_NOT_EXISTS] = "~exists", [QUANTIFIER_FORALL] = "forall"};
    bool is_found = test->quantifier == QUANTIFIER_FORALL ? tally.others : tally.satisfying;
    bool is_swapped = test->quantifier == QUANTIFIER_NOT_EXISTS;
    const char *verdict = has_race || (!is_found && !is_complete)               ? "Undef"
                          : is_found == (test->quantifier == QUANTIFIER_EXISTS) ? "Ok"
                                                                                : "No";
    g_string_append_printf(out,
                           "%s%s\nWitnesses\nPositive: %" PRIu64 " Negative: %" PRIu64 "\n%sCondition %s (",
                           is_complete ? "" : "Loop ", verdict, is_swapped ? tally.others : tally.satisfying,
                           is_swapped ? tally.satisfying : tally.others, has_race ? "Flag *undef*\n" : "",
                           quantifiers[test->quantifier]);
    write_proposition(test, test->condition, false, out);
    const char *observation = tally.satisfying && tally.others ? "Sometimes"
                              : !is_complete                   ? "Undecided"
                              : tally.satisfying               ? "Always"
                                                               : "Never";
    g_string_append_printf(out, ")\nObservation %s %s %" PRIu64 " %" PRIu64 "\n\n", test->name, observation,
                           tally.satisfying, tally.others);
}

void log_write(const struct exploration *exploration, bool has_race, GString *out)
{
    write_title(exploration->test, out);
    g_string_append_printf(out, "States %u\n", exploration->finals.count);
    struct log_tally tally = write_rows(exploration->test, &exploration->finals, NULL, out);
    write_verdict(exploration->test, tally, exploration_is_complete(exploration), has_race, out);
}

void log_write_histogram(const struct litmus_test *test, const struct histogram *histogram, GString *out)
{
    write_title(test, out);
    g_string_append_printf(out, "Histogram (%u states)\n", histogram->states.count);
    struct log_tally tally =
        write_rows(test, &histogram->states, (const uint32_t *)histogram->runs->data, out);
    write_verdict(test, tally, histogram->undecided == 0, false, out);
}
