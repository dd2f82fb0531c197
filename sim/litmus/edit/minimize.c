#include "sim/litmus/edit/minimize.h"

#include "sim/litmus/edit/trial.h"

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

/* Of a kernel, only what this launch executes can be judged, and only the waits that the machine knows. */
static bool can_judge(const struct model *model, uint32_t statement)
{
    const struct automaton *automaton = model->automata[0];
    if (!model->is_kernel || !automaton->sites[statement].is_described)
        return !model->is_kernel;
    const struct instruction *instruction = automaton->program->statements[statement].instruction;
    struct wait wait = wait_decode(automaton->program->target, instruction);
    unsigned others = wait_counters(&wait);
    for (unsigned counter = 0; counter < MODEL_COUNTERS; counter++)
        others &= ~(1U << hardware_counter(counter));
    return instruction->opcode->action != ACTION_WAIT || (wait_counters(&wait) && !others);
}

static void list_edits(const struct model *model, GArray *edits)
{
    const struct litmus_test *test = model->test;
    for (unsigned t = 0; t < (model->is_kernel ? 1 : test->thread_count); t++) {
        const struct litmus_thread *thread = &test->threads[t];
        for (uint32_t i = 0; i < thread->written_count && !thread->is_host; i++) {
            const struct statement *statement = &thread->written[i];
            struct edit edit = {EDIT_REMOVE, t, statement,
                                .scope = instruction_scope(statement->instruction)};
            if (!is_removable(statement))
                edit.kind = EDIT_RESCOPE;
            if (can_judge(model, i) &&
                (is_removable(statement) || (statement_has_scope(statement) && edit.scope > SCOPE_CU)))
                g_array_append_val(edits, edit);
        }
    }
}

/* Whether the applied edits do any harm, or may. If so, and `out` is not NULL, says what. */
static bool does_harm(struct minimizer *minimizer, GString *out)
{
    struct edit_trial trial =
        trial_run(minimizer->original->test, minimizer->edits, minimizer->options, &minimizer->effort_left);
    g_autoptr(GString) words = out ? g_string_new(NULL) : NULL;
    enum harm harm = change_does_harm(minimizer->original, trial.exploration, words);
    minimizer->is_undecided |= harm == HARM_UNDECIDED;
    if (out && harm == HARM_FINDING)
        g_string_append_printf(out, "without it, %s", words->str);
    else if (out && harm == HARM_STATE)
        g_string_append_printf(out, "it prevents %s", words->str);
    else if (out && harm == HARM_UNDECIDED)
        g_string_append(out, "undecided: the search without it reached a limit");
    trial_clear(&trial);
    return harm != HARM_NONE;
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
    edit_write_place(minimizer->original->test, edit, out);
    /* A test that reads its flag once cannot show that a loop would never see it. */
    bool is_load =
        edit->statement->instruction->opcode->action == ACTION_LOAD && !minimizer->original->test->launch;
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
    if (!exploration_is_complete(exploration) || exploration_has_fault(exploration)) {
        g_string_append_printf(out, "Minimize: undecided; %s\n",
                               exploration_has_fault(exploration) ? "there is a fault to mend first"
                                                                  : "the search was cut short");
        return false;
    }
    g_autoptr(GArray) edits = g_array_new(FALSE, FALSE, sizeof(struct edit));
    struct minimizer minimizer = {exploration, options, edits, trials_effort(options)};
    list_edits(exploration->model, edits);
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
