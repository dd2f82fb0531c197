#include "sim/check/paths/trials.h"

#include "sim/check/paths/in_flight.h"

struct claim_trial {
    uint32_t statement;
    struct claim asked, found;
    enum path_answer answer;
    struct path path;
};

/* The path on which the board found the claim youngest may not be one that can be taken. */
static void hold_trial(struct claim_trials *trials, struct claim_trial *trial)
{
    struct claim_question question = {trials->inspection, trial->asked, NO_STATEMENT, trials->flats};
    unsigned least = trial->asked.age,
             most = MAX(greatest_age(trials->inspection, trial->asked.stream), least);
    trial->found = trial->asked;
    trial->answer = claim_in_flight(&question, trial->statement, most, &trial->path);
    if (trial->answer != PATH_FOUND)
        return;
    for (unsigned age = least; least < most; age = (least + most) / 2) {
        struct path path;
        enum path_answer answer = claim_in_flight(&question, trial->statement, age, &path);
        if (answer == PATH_FOUND)
            trial->path = path;
        if (answer == PATH_IMPOSSIBLE)
            least = age + 1;
        else
            most = age;
    }
    trial->found.age = least;
    trial->found.statement = trial->path.cause;
}

static guint hash_asked(const void *pointer)
{
    const struct claim_trial *trial = pointer;
    return (trial->statement * 31 + trial->asked.reg) * 31 + trial->asked.age;
}

static gboolean equal_asked(const void *left, const void *right)
{
    const struct claim_trial *a = left, *b = right;
    return a->statement == b->statement && claims_are_alike(&a->asked, &b->asked) &&
           a->asked.age == b->asked.age;
}

static guint hash_found(const void *pointer)
{
    const struct claim_trial *trial = pointer;
    return trial->statement * 31 + trial->found.statement;
}

static gboolean equal_found(const void *left, const void *right)
{
    const struct claim_trial *a = left, *b = right;
    return a->statement == b->statement && a->found.statement == b->found.statement &&
           a->found.stream == b->found.stream;
}

static void free_survey(void *board)
{
    if (board)
        scoreboard_free(board);
}

static void open_trials(struct claim_trials *trials)
{
    trials->all = g_hash_table_new_full(hash_asked, equal_asked, g_free, NULL);
    trials->upheld = g_hash_table_new(hash_found, equal_found);
    trials->flats = g_hash_table_new(NULL, NULL);
    trials->surveys = g_hash_table_new_full(NULL, NULL, NULL, free_survey);
}

void claim_trials_clear(struct claim_trials *trials)
{
    g_clear_pointer(&trials->surveys, g_hash_table_unref);
    g_clear_pointer(&trials->flats, g_hash_table_unref);
    g_clear_pointer(&trials->upheld, g_hash_table_unref);
    g_clear_pointer(&trials->all, g_hash_table_unref);
}

static const struct scoreboard *survey_at(struct claim_trials *trials, uint32_t statement, enum stream stream)
{
    void *key = GSIZE_TO_POINTER((size_t)statement * STREAM_COUNT + stream), *found;
    if (!g_hash_table_lookup_extended(trials->surveys, key, NULL, &found))
        g_hash_table_insert(trials->surveys, key,
                            found = stream_in_flight(trials->inspection, trials->flats, stream, statement));
    return found;
}

/* Whether a survey speaks for such a claim. */
static bool is_surveyed(const struct claim *claim)
{
    return claim->count && claim->statement != NO_STATEMENT && claim->stream != STREAM_FLAT_VM;
}

/* NULL if the survey has none like it. */
static const struct claim *surveyed_like(const struct scoreboard *survey, struct claim claim)
{
    claim.detail &= ~DETAIL_DISPUTED;
    for (uint32_t i = 0; i < survey->count; i++)
        if (claims_are_alike(&survey->claims[i], &claim))
            return &survey->claims[i];
    return NULL;
}

/* A path that cannot be taken brings its claims to all the code after it, so one survey, made where that code
 * starts, spares many trials. */
static bool ended_earlier(struct claim_trials *trials, const struct claim *claim, uint32_t statement)
{
    uint32_t place = trials->surveyed_at[claim->stream];
    if (!place || !is_surveyed(claim) ||
        !path_must_pass(trials->inspection, claim_last_cause(claim), place, statement))
        return false;
    const struct scoreboard *survey = survey_at(trials, place, claim->stream);
    return survey && !surveyed_like(survey, *claim);
}

static const struct claim_trial *new_trial(struct claim_trials *trials, const struct claim *claim,
                                           uint32_t statement)
{
    struct claim_trial *trial = g_memdup2(&(struct claim_trial){statement, *claim}, sizeof *trial);
    g_hash_table_add(trials->all, trial);
    hold_trial(trials, trial);
    const struct claim_trial *rival = g_hash_table_lookup(trials->upheld, trial);
    if (trial->answer == PATH_FOUND && (!rival || trial->found.age < rival->found.age))
        g_hash_table_add(trials->upheld, trial);
    uint32_t place =
        trial->answer == PATH_IMPOSSIBLE ? path_after_heeded(trials->inspection, statement) : NO_STATEMENT;
    if (place != NO_STATEMENT)
        trials->surveyed_at[claim->stream] = place;
    return trial;
}

static void take_over(struct claim *claim, const struct claim *real)
{
    if (real->statement != claim->statement)
        claim->last_cause = MAX(claim_last_cause(claim), real->statement);
    claim->statement = real->statement;
    claim->age = real->age;
}

static bool may_be_pending(void *context, struct claim *claim, uint32_t statement)
{
    struct claim_trials *trials = context;
    if (!trials->all)
        open_trials(trials);
    const struct claim_trial *trial =
        g_hash_table_lookup(trials->all, &(struct claim_trial){statement, *claim});
    if (!trial && trials->inspection->path_effort <= 0)
        return true;
    if (!trial && ended_earlier(trials, claim, statement))
        return false;
    trial = trial ? trial : new_trial(trials, claim, statement);
    if (trial->answer == PATH_IMPOSSIBLE ? !ended_earlier(trials, claim, statement)
                                         : trial->found.age > claim->age)
        trials->doubted |= STREAM_BIT(claim->stream);
    take_over(claim, &trial->found);
    return trial->answer != PATH_IMPOSSIBLE;
}

void claim_trials_init(struct claim_trials *trials, struct inspection *inspection)
{
    *trials = (struct claim_trials){inspection, {may_be_pending, trials}};
}

static void correct_stream(struct scoreboard *board, enum stream stream, const struct scoreboard *survey)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < board->count; i++) {
        struct claim claim = board->claims[i];
        const struct claim *real =
            claim.stream == stream && is_surveyed(&claim) ? surveyed_like(survey, claim) : &claim;
        if (real && real->age > claim.age)
            take_over(&claim, real);
        if (real)
            board->claims[kept++] = claim;
    }
    board->count = kept;
    claims_refresh(board);
}

void claim_trials_correct(struct claim_trials *trials, struct scoreboard *board, uint32_t statement)
{
    for (trials->doubted &= ~STREAM_BIT(STREAM_FLAT_VM); trials->doubted;
         trials->doubted &= trials->doubted - 1) {
        const struct scoreboard *survey = survey_at(trials, statement, __builtin_ctzll(trials->doubted));
        if (survey)
            correct_stream(board, __builtin_ctzll(trials->doubted), survey);
    }
}

void claim_trials_describe(const struct claim_trials *trials, uint32_t operation, enum stream stream,
                           struct finding *finding)
{
    struct claim_trial key = {finding->place.statement, .found = {operation, .stream = stream}};
    const struct claim_trial *trial = trials->upheld ? g_hash_table_lookup(trials->upheld, &key) : NULL;
    path_describe(trials->inspection, trial ? &trial->path : NULL, finding);
}
