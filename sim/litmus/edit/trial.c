#include "sim/litmus/edit/trial.h"

#include "sim/litmus/explain/words.h"
#include "sim/litmus/log.h"
#include "sim/litmus/read/kernel.h"
#include "sim/litmus/read/reader.h"

uint64_t trials_effort(const struct litmus_options *options)
{
    enum { EFFORT_PER_STATE = 400 };
    return (uint64_t)EFFORT_PER_STATE * litmus_max_states(options);
}

struct edit_trial trial_run(const struct litmus_test *test, const GArray *edits,
                            const struct litmus_options *options, uint64_t *effort_left)
{
    /* Reading a byte, or setting a statement up, takes about as long as this many units of a search's effort.
     */
    enum { EFFORT_PER_BYTE = 8, EFFORT_PER_STATEMENT = 100 };
    struct edit_trial trial = {0};
    uint64_t effort = 0;
    if (*effort_left && test->launch) {
        trial.kernel = edited_kernel_new(test->launch, edits);
        trial.test = litmus_of_kernel(&trial.kernel->launch, test->policy, NULL);
        trial.test->is_inserted = trial.kernel->is_inserted;
        effort = (uint64_t)EFFORT_PER_STATEMENT * trial.kernel->program.statement_count;
    } else if (*effort_left) {
        g_autoptr(GBytes) text = edits_apply(test, edits);
        struct problems problems = {0};
        trial.test = litmus_read(test->path, text, options, &problems);
        problems_clear(&problems);
        effort = EFFORT_PER_BYTE * g_bytes_get_size(text);
    }
    if (trial.test) {
        trial.exploration = litmus_explore(trial.test, options);
        effort += trial.exploration->effort;
    }
    *effort_left -= MIN(effort, *effort_left);
    return trial;
}

void trial_clear(struct edit_trial *trial)
{
    exploration_free(trial->exploration);
    litmus_test_free(trial->test);
    edited_kernel_free(trial->kernel);
}

static const uint64_t *new_state(const struct exploration *original, const struct exploration *changed)
{
    const struct proposition *condition = original->test->condition;
    bool asks_nothing = condition->kind == PROPOSITION_AND && !condition->first_part;
    for (uint32_t i = 0; i < changed->finals.count && !changed->is_faulty && !changed->test->launch; i++) {
        const uint64_t *state = exploration_final(changed, i);
        if (original->sought_count || asks_nothing
                ? !intern_contains(&original->finals, state, final_state_size(changed->test))
                : litmus_is_sought(changed->test, state))
            return state;
    }
    return NULL;
}

static void write_new_state(const struct exploration *changed, const uint64_t *state, GString *out)
{
    log_write_state(changed->test, state, out);
    struct witness *witness = witness_find(changed, state);
    const struct witness_step *culprit = witness ? witness_culprit(witness) : NULL;
    if (culprit)
        step_write(changed->test, culprit, g_string_append(out, " in which "));
    witness_free(witness);
}

static const struct finding *new_finding(const struct exploration *original,
                                         const struct exploration *changed)
{
    for (unsigned i = changed->findings->len; i-- > 0;) {
        const struct finding *finding = changed->findings->pdata[i];
        bool is_new = finding->severity >= SEVERITY_WARNING;
        for (unsigned k = 0; k < original->findings->len; k++)
            is_new &= ((const struct finding *)original->findings->pdata[k])->rule != finding->rule;
        if (is_new)
            return finding;
    }
    return NULL;
}

enum harm change_does_harm(const struct exploration *original, const struct exploration *changed,
                           GString *out)
{
    const uint64_t *state = changed ? new_state(original, changed) : NULL;
    const struct finding *finding = changed ? new_finding(original, changed) : NULL;
    if (out && state)
        write_new_state(changed, state, out);
    else if (out && finding)
        g_string_append(out, finding->message);
    if (state || finding)
        return state ? HARM_STATE : HARM_FINDING;
    return changed && exploration_is_complete(changed) && exploration_is_complete(original) ? HARM_NONE
                                                                                            : HARM_UNDECIDED;
}
