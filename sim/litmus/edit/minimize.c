#include "sim/litmus/edit/minimize.h"

#include "sim/litmus/edit/edit.h"
#include "sim/litmus/explain/words.h"
#include "sim/litmus/log.h"

struct minimizer {
    const struct exploration *original;
    const struct litmus_options *options;
    GArray *edits;
    uint64_t effort_left;
    bool is_undecided;
};

static bool is_removable(const struct statement *statement)
{
    enum action action = statement->instruction->opcode->action;
    return action == ACTION_SOFT_FENCE || (action >= ACTION_INVALIDATE && action <= ACTION_WAIT);
}

static void list_edits(const struct litmus_test *test, GArray *edits)
{
    for (unsigned t = 0; t < test->thread_count; t++) {
        const struct litmus_thread *thread = &test->threads[t];
        for (uint32_t i = 0; i < thread->written_count && !thread->is_host; i++) {
            const struct statement *statement = &thread->written[i];
            struct edit edit = {EDIT_REMOVE, t, statement,
                                .scope = instruction_scope(statement->instruction)};
            if (!is_removable(statement))
                edit.kind = EDIT_RESCOPE;
            if (is_removable(statement) || (statement_has_scope(statement) && edit.scope > SCOPE_CU))
                g_array_append_val(edits, edit);
        }
    }
}

/* A state that the original rules out: the outcome, or if that can happen anyway, any other. */
static const uint64_t *new_state(const struct exploration *original, const struct exploration *edited)
{
    const struct proposition *condition = original->test->condition;
    bool asks_nothing = condition->kind == PROPOSITION_AND && !condition->first_part;
    for (uint32_t i = 0; i < edited->finals.count; i++) {
        const uint64_t *state = exploration_final(edited, i);
        if (original->sought_count || asks_nothing
                ? !intern_contains(&original->finals, state, final_state_size(edited->test))
                : litmus_is_sought(edited->test, state))
            return state;
    }
    return NULL;
}

static void write_new_state(const struct minimizer *minimizer, const struct exploration *edited,
                            const uint64_t *state, GString *out)
{
    g_string_append(out, "it prevents ");
    log_write_state(edited->test, state, out);
    struct witness *witness = witness_find(edited, minimizer->options, state);
    const struct witness_step *culprit = witness ? witness_culprit(witness) : NULL;
    if (culprit)
        step_write(edited->test, culprit, g_string_append(out, " in which "));
    witness_free(witness);
}

/* Whether the applied edits do any harm. If so, and `out` is not NULL, says what. */
static bool does_harm(struct minimizer *minimizer, GString *out)
{
    const struct exploration *original = minimizer->original;
    struct edit_trial trial =
        trial_run(original->test, minimizer->edits, minimizer->options, &minimizer->effort_left);
    const struct exploration *edited = trial.exploration;
    const uint64_t *state = edited && !edited->is_faulty ? new_state(original, edited) : NULL;
    bool has_finding = edited && (edited->is_faulty || (edited->hang.kind && !original->hang.kind));
    bool is_undecided = !state && !has_finding && !(edited && exploration_is_complete(edited));
    minimizer->is_undecided |= is_undecided;
    if (out && state)
        write_new_state(minimizer, edited, state, out);
    else if (out && has_finding)
        g_string_append_printf(
            out, "without it, %s",
            ((struct finding *)edited->findings->pdata[edited->findings->len - 1])->message);
    else if (out && is_undecided)
        g_string_append(out, "undecided: the search without it reached a limit");
    trial_clear(&trial);
    return state || has_finding || is_undecided;
}

/* Removes the instruction if that is harmless, and otherwise narrows it as far as is. */
static void weaken(struct minimizer *minimizer, struct edit *edit)
{
    edit->is_applied = true;
    if (edit->kind == EDIT_REMOVE && !does_harm(minimizer, NULL))
        return;
    enum scope written = edit->scope;
    enum edit_kind kind = edit->kind;
    edit->kind = EDIT_RESCOPE;
    while (edit->scope > SCOPE_CU) {
        edit->scope--;
        if (does_harm(minimizer, NULL)) {
            edit->scope++;
            break;
        }
    }
    edit->is_applied = edit->scope != written;
    if (!edit->is_applied)
        edit->kind = kind;
}

static void write_judgement(struct minimizer *minimizer, struct edit *edit, GString *out)
{
    struct edit kept = *edit;
    bool is_gone = edit->is_applied && edit->kind == EDIT_REMOVE;
    bool is_bare = edit->is_applied && !is_gone && edit->scope == SCOPE_CU;
    g_string_append(out, is_gone || is_bare ? "  not needed  "
                         : edit->is_applied ? "  too wide    "
                                            : "  needed      ");
    edit_write_place(edit, out);
    /* A test that reads its flag once cannot show that a loop would never see it. */
    bool is_load = edit->statement->instruction->opcode->action == ACTION_LOAD;
    if (is_bare)
        g_string_append(out, is_load ? " can do without its scope here; a poll may not"
                                     : " can do without its scope");
    g_string_append_c(out, '\n');
    if (is_gone || is_bare)
        return;

    g_string_append(out, "                ");
    if (edit->is_applied)
        g_string_append_printf(out, "scope:%s is enough; ", scope_name(edit->scope));
    else if (edit->kind == EDIT_RESCOPE)
        g_string_append(out, "its scope cannot be narrower; ");
    edit->is_applied = true;
    if (is_removable(edit->statement))
        edit->kind = EDIT_REMOVE;
    else
        edit->scope--;
    if (!does_harm(minimizer, out))
        g_string_append(out, "it was needed only together with one that has since been dropped");
    g_string_append_c(out, '\n');
    *edit = kept;
}

bool litmus_minimize(const struct exploration *exploration, const struct litmus_options *options,
                     GString *out, GBytes **text)
{
    if (!exploration_is_complete(exploration)) {
        g_string_append(out, "Minimize: undecided; the search was cut short\n");
        return false;
    }
    g_autoptr(GArray) edits = g_array_new(FALSE, FALSE, sizeof(struct edit));
    struct minimizer minimizer = {exploration, options, edits, trials_effort(options)};
    list_edits(exploration->test, edits);
    /* One at a time, each on top of the others, so that all that is called not needed can go together. */
    unsigned needed = 0;
    for (unsigned i = 0; i < edits->len; i++) {
        struct edit *edit = edit_at(edits, i);
        weaken(&minimizer, edit);
        needed += !edit->is_applied || (edit->kind == EDIT_RESCOPE && edit->scope > SCOPE_CU);
    }
    g_string_append_printf(
        out, "Minimize: %u of %u waits, cache operations and scopes are needed%s%s\n", needed, edits->len,
        exploration->sought_count ? " to keep these states (the outcome is among them)" : "",
        exploration->test->is_lowered ? " (lines are those of --emit)" : "");
    for (unsigned i = 0; i < edits->len; i++)
        write_judgement(&minimizer, edit_at(edits, i), out);
    *text = edits_apply(exploration->test, edits);
    return !minimizer.is_undecided;
}
