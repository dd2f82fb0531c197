#include "sim/check/hazards/wait_paths.h"

struct wait_question {
    struct inspection *inspection;
    const struct wait_role *role; /* Any cause has one like it. */
    uint32_t statement;
    enum slot_kind kind;
    uint8_t least, needed; /* The count lies from the one to below the other. */

    uint8_t passed; /* The least count of a path that can be taken. */
    enum path_answer answer;
    struct path path;
};

static guint hash_question(const void *pointer)
{
    const struct wait_question *question = pointer;
    return question->statement * 31 + question->role->role.range.first;
}

static gboolean equal_questions(const void *left, const void *right)
{
    const struct wait_question *a = left, *b = right;
    return a->statement == b->statement && a->role == b->role && a->kind == b->kind && a->least == b->least &&
           a->needed == b->needed;
}

GHashTable *wait_paths_new(void)
{
    return g_hash_table_new_full(hash_question, equal_questions, g_free, NULL);
}

static bool opens_like(const struct hazard_profile *profile, const struct wait_role *wanted)
{
    for (const struct wait_role *role = profile->roles; role < profile->roles + profile->role_count; role++)
        if (role->opens == wanted->opens && (uint64_t)role->window == (uint64_t)wanted->window &&
            ranges_overlap(role->role.range, wanted->role.range))
            return true;
    return false;
}

/* The state is the number of slots that may yet pass. */
static uint32_t step_back(void *context, uint32_t room, uint32_t statement)
{
    const struct wait_question *question = context;
    const struct hazard_profile *profile = hazard_profile_at(question->inspection, statement);
    if (opens_like(profile, question->role))
        return PATH_AT_CAUSE;
    return profile->fills[question->kind] > room ? PATH_HARMLESS : room - profile->fills[question->kind];
}

static uint32_t over_call(G_GNUC_UNUSED void *context, G_GNUC_UNUSED uint32_t room,
                          G_GNUC_UNUSED uint32_t statement)
{
    return PATH_HARMLESS;
}

static void answer(struct wait_question *question)
{
    for (question->passed = question->least; question->passed < question->needed; question->passed++) {
        struct path_query query = {question->statement, question->passed, step_back, over_call, question};
        question->answer = path_find(question->inspection, &query, &question->path);
        if (question->answer != PATH_IMPOSSIBLE)
            return;
    }
}

bool wait_paths_confirm(GHashTable *asked, struct inspection *inspection, const struct open_window *window,
                        struct shortfall *shortfall)
{
    if (shortfall->cause < shortfall->statement &&
        block_of(inspection->blocks, shortfall->cause) == block_of(inspection->blocks, shortfall->statement))
        return true;
    struct wait_question key = {inspection,           window->role,      shortfall->statement,
                                shortfall->row->kind, shortfall->passed, shortfall->needed};
    struct wait_question *question = g_hash_table_lookup(asked, &key);
    if (!question) {
        g_hash_table_add(asked, question = g_memdup2(&key, sizeof key));
        answer(question);
    }
    shortfall->passed = question->passed;
    if (question->answer == PATH_FOUND) {
        shortfall->cause = question->path.cause;
        shortfall->path = &question->path;
    }
    return question->answer != PATH_IMPOSSIBLE;
}
