/* The scoreboard's rules for one claim, run backwards. The state is how many younger operations the claim's
 * cause may still have, if it is to outlast the waits that have been passed. Any other way for a claim to end
 * is left out, which can only keep a finding. */
#include "sim/check/paths/in_flight.h"

#include "isa/register_uses.h"
#include "sim/check/flow/search.h"
#include "sim/check/paths/pointers.h"
#include "sim/scoreboard.h"

enum { BANK_SIZE = 256, SPENT = 0xff };

struct claim_question {
    struct inspection *inspection;
    struct claim claim;
    uint32_t only_cause; /* Or NO_STATEMENT for any that makes a claim like it. */
    GHashTable *flats;   /* What each flat access reaches, by statement; or NULL. */
};

struct claim_trial {
    uint32_t statement;
    struct claim asked, found;
    enum path_answer answer;
    struct path path;
};

struct claim_trials {
    struct inspection *inspection;
    uint64_t *doubted;
    GHashTable *all;    /* struct claim_trial, by its statement and what was asked. */
    GHashTable *upheld; /* The same, by its statement and the cause and stream that were found. */
    GHashTable *flats;
    GHashTable *surveys; /* struct scoreboard or NULL, by statement and stream. */
};

static bool is_global_flat(const struct claim_question *question, uint32_t statement)
{
    if (instruction_at(question->inspection, statement)->opcode->unit != UNIT_FLAT)
        return false;
    unsigned reach = question->flats
                         ? GPOINTER_TO_UINT(g_hash_table_lookup(question->flats, GUINT_TO_POINTER(statement)))
                         : 0;
    if (!reach) {
        reach = memory_reached(question->inspection, statement);
        if (question->flats)
            g_hash_table_insert(question->flats, GUINT_TO_POINTER(statement), GUINT_TO_POINTER(reach));
    }
    return !(reach & REACHES_LDS);
}

/* Asks the scoreboard, so that the two cannot disagree. */
static bool makes_claim(const struct claim_question *question, uint32_t statement,
                        const struct effects *effects)
{
    struct inspection *inspection = question->inspection;
    const struct instruction *instruction = instruction_at(inspection, statement);
    const struct claim *wanted = &question->claim;
    if (wanted->count == 0)
        return tag_operation(effects->tag) == tag_operation(wanted->reg);
    bool is_banked = register_is_vector(wanted->reg) && inspection->program->target->family == FAMILY_GFX125X;
    unsigned named = is_banked ? REG_VGPR + wanted->reg % BANK_SIZE : wanted->reg;
    if (!instruction_uses(instruction, inspection->rules.wave64, OPERAND_READ | OPERAND_WRITTEN, named, 1))
        return instruction->opcode->traits & OPCODE_INDEXED;
    int banks = is_banked ? values_banks_at(inspection, statement) : 0;
    struct scoreboard board = {.vgpr_msbs = MAX(banks, 0), .expert_mode = wanted->stream >= STREAM_VALU};
    scoreboard_step(&board, &inspection->rules, statement, instruction, effects, NULL);
    bool is_made = banks < 0;
    for (struct claim *made = board.claims; made < board.claims + board.count; made++) {
        made->detail = (made->detail & ~DETAIL_DISPUTED) | (wanted->detail & DETAIL_DISPUTED);
        is_made |= claims_are_alike(made, wanted);
    }
    scoreboard_clear(&board);
    return is_made;
}

static bool joins(const struct effects *effects, enum stream stream)
{
    for (unsigned i = 0; i < effects->event_count; i++)
        if (effects->events[i].stream == stream)
            return true;
    return effects->expert_event.weight &&
           (effects->expert_event.stream == stream ||
            (effects->expert_event.stream == STREAM_VALU_DOUBLE && stream == STREAM_VALU));
}

/* The second stream that a claim is followed in. A gfx9 flat access that cannot reach LDS keeps its place
 * among the loads. */
static enum stream second_stream(const struct claim *claim)
{
    return claim->stream == STREAM_FLAT_VM ? STREAM_LOAD : claim->done_stream;
}

static unsigned after_wait(const struct claim_question *question, const struct effects *effects,
                           enum stream stream, unsigned room)
{
    if (stream == STREAM_COUNT || room == SPENT)
        return room;
    unsigned count = effects->wait.count[question->inspection->rules.streams[stream].counter];
    return count == 0                                            ? SPENT
           : question->inspection->rules.streams[stream].ordered ? MIN(room, count - 1)
                                                                 : room;
}

static unsigned after_issue(const struct claim_question *question, uint32_t statement,
                            const struct effects *effects, enum stream stream, unsigned room)
{
    if (stream == STREAM_COUNT || room == SPENT || !question->inspection->rules.streams[stream].ordered)
        return room;
    bool is_younger = joins(effects, stream) || (stream == STREAM_LOAD && joins(effects, STREAM_FLAT_VM) &&
                                                 is_global_flat(question, statement));
    return is_younger ? (room - 1) & SPENT : room;
}

static uint32_t state_of(const struct claim_question *question, const struct effects *effects, unsigned room,
                         unsigned second_room)
{
    const struct claim *claim = &question->claim;
    if (effects->waited) {
        room = after_wait(question, effects, claim->stream, room);
        second_room = after_wait(question, effects, second_stream(claim), second_room);
    }
    bool ends_replay = (effects->flags & EFFECT_ENDS_REPLAY) &&
                       question->inspection->rules.streams[claim->stream].counter == COUNTER_X;
    if (room == SPENT || (second_room == SPENT && claim->stream != STREAM_FLAT_VM) || ends_replay)
        return PATH_HARMLESS;
    return room | second_room << 8;
}

static bool is_cause(const struct claim_question *question, uint32_t statement, const struct effects *effects,
                     unsigned second_room)
{
    const struct claim *claim = &question->claim;
    if (question->only_cause != NO_STATEMENT
            ? statement != question->only_cause
            : statement != claim->statement && !makes_claim(question, statement, effects))
        return false;
    bool needs_lds = question->inspection->rules.streams[claim->stream].counter == COUNTER_DS ||
                     (claim->stream == STREAM_FLAT_VM && second_room == SPENT);
    return !needs_lds || !is_global_flat(question, statement);
}

/* A quick test that spares most instructions a look at their effects. */
static bool is_idle_for(const struct claim_question *question, const struct instruction *instruction)
{
    const struct opcode *opcode = instruction->opcode;
    return opcode->action < ACTION_LOAD && question->claim.stream < STREAM_VALU &&
           !(opcode->traits & OPCODE_INTERPOLATES);
}

static uint32_t step_back(void *context, uint32_t state, uint32_t statement)
{
    const struct claim_question *question = context;
    const struct claim *claim = &question->claim;
    const struct instruction *instruction = instruction_at(question->inspection, statement);
    if (is_idle_for(question, instruction))
        return state;
    const struct effects *effects = effects_for(question->inspection, instruction);
    unsigned room = state & 0xff, second_room = state >> 8;
    if (joins(effects, claim->stream) && is_cause(question, statement, effects, second_room))
        return PATH_AT_CAUSE;
    return state_of(question, effects, after_issue(question, statement, effects, claim->stream, room),
                    after_issue(question, statement, effects, second_stream(claim), second_room));
}

/* The callee waits for all but a few streams, and may leave its spills in flight. */
static uint32_t over_call(void *context, uint32_t state, uint32_t statement)
{
    const struct claim_question *question = context;
    const struct claim *claim = &question->claim;
    if (!(STREAMS_KEPT_BY_CALLS >> claim->stream & 1))
        return PATH_HARMLESS;
    bool is_spill = question->only_cause == NO_STATEMENT ? claim_marks(claim, OPERATION_BIT(SCRATCH_WRITE))
                                                         : question->only_cause == statement;
    return is_spill ? PATH_AT_CAUSE : state;
}

/* Whether it is pending with at most `age` younger operations. */
static enum path_answer ask(struct claim_question *question, uint32_t statement, unsigned age,
                            struct path *path)
{
    struct inspection *inspection = question->inspection;
    const struct claim *claim = &question->claim;
    enum stream second = second_stream(claim);
    uint32_t state = state_of(question, effects_for(inspection, instruction_at(inspection, statement)), age,
                              second == STREAM_COUNT ? 0 : inspection->rules.streams[second].limit - 1);
    bool may_be_callers = !inspection->function->is_kernel && question->only_cause == NO_STATEMENT &&
                          (claim->count == 0 || claim->statement == NO_STATEMENT);
    struct path_query query = {statement, state, step_back, over_call, question, may_be_callers};
    return state == PATH_HARMLESS ? PATH_IMPOSSIBLE : path_find(inspection, &query, path);
}

static unsigned greatest_age(const struct inspection *inspection, enum stream stream)
{
    return inspection->rules.streams[stream].ordered ? MAX(inspection->rules.streams[stream].limit, 1) - 1
                                                     : 0;
}

enum path_answer operation_in_flight(struct inspection *inspection, uint32_t operation, enum stream stream,
                                     uint32_t statement, struct path *path)
{
    struct claim_question question = {
        inspection, {operation, .stream = stream, .done_stream = STREAM_COUNT}, operation};
    return operation == NO_STATEMENT ? PATH_UNKNOWN
                                     : ask(&question, statement, greatest_age(inspection, stream), path);
}

void note_path(struct inspection *inspection, struct finding *finding, uint32_t operation, enum stream stream,
               uint32_t statement)
{
    struct path path;
    if (operation_in_flight(inspection, operation, stream, statement, &path) == PATH_FOUND)
        path_describe(inspection, &path, finding);
}

/* The path on which the board found the claim youngest may not be one that can be taken. */
static void hold_trial(struct claim_trials *trials, struct claim_trial *trial)
{
    struct claim_question question = {trials->inspection, trial->asked, NO_STATEMENT, trials->flats};
    unsigned least = trial->asked.age,
             most = MAX(greatest_age(trials->inspection, trial->asked.stream), least);
    trial->found = trial->asked;
    trial->answer = ask(&question, trial->statement, most, &trial->path);
    if (trial->answer != PATH_FOUND)
        return;
    for (unsigned age = least; least < most; age = (least + most) / 2) {
        struct path path;
        enum path_answer answer = ask(&question, trial->statement, age, &path);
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

struct claim_trials *claim_trials_new(struct inspection *inspection, uint64_t *doubted)
{
    struct claim_trials *trials = g_new(struct claim_trials, 1);
    *trials = (struct claim_trials){inspection,
                                    doubted,
                                    g_hash_table_new_full(hash_asked, equal_asked, g_free, NULL),
                                    g_hash_table_new(hash_found, equal_found),
                                    g_hash_table_new(NULL, NULL),
                                    g_hash_table_new_full(NULL, NULL, NULL, free_survey)};
    return trials;
}

void claim_trials_free(struct claim_trials *trials)
{
    g_hash_table_unref(trials->flats);
    g_hash_table_unref(trials->surveys);
    g_hash_table_unref(trials->upheld);
    g_hash_table_unref(trials->all);
    g_free(trials);
}

bool claim_may_be_pending(void *context, struct claim *claim, uint32_t statement)
{
    struct claim_trials *trials = context;
    struct claim_trial key = {statement, *claim}, *trial = g_hash_table_lookup(trials->all, &key);
    if (trials->inspection->path_effort <= 0 && !trial)
        return true;
    if (!trial) {
        g_hash_table_add(trials->all, trial = g_memdup2(&key, sizeof key));
        hold_trial(trials, trial);
        const struct claim_trial *rival = g_hash_table_lookup(trials->upheld, trial);
        if (trial->answer == PATH_FOUND && (!rival || trial->found.age < rival->found.age))
            g_hash_table_add(trials->upheld, trial);
    }
    if (trial->answer == PATH_IMPOSSIBLE || trial->found.age > claim->age)
        *trials->doubted |= STREAM_BIT(claim->stream);
    claim->has_several_causes |= claim->statement != trial->found.statement;
    claim->statement = trial->found.statement;
    claim->age = trial->found.age;
    return trial->answer != PATH_IMPOSSIBLE;
}

/* Follows a whole stream back. Its state is the room that is left, and the number of younger operations. */
struct stream_survey {
    struct claim_question question;
    struct scoreboard *found; /* NULL while the paths are being explored. */
    struct scoreboard made;
    bool is_unsure;
};

static void record_operation(struct stream_survey *survey, uint32_t statement, const struct effects *effects,
                             unsigned age)
{
    struct inspection *inspection = survey->question.inspection;
    const struct instruction *instruction = instruction_at(inspection, statement);
    int banks = values_banks_at(inspection, statement);
    survey->is_unsure |= banks < 0 || (instruction->opcode->traits & OPCODE_INDEXED);
    scoreboard_copy(&survey->made,
                    &(struct scoreboard){.vgpr_msbs = MAX(banks, 0),
                                         .expert_mode = survey->question.claim.stream >= STREAM_VALU});
    scoreboard_step(&survey->made, &inspection->rules, statement, instruction, effects, NULL);
    claims_drop_streams(&survey->made, ~STREAM_BIT(survey->question.claim.stream));
    for (struct claim *claim = survey->made.claims; claim < survey->made.claims + survey->made.count;
         claim++) {
        claim->age = age;
        claim->detail &= ~DETAIL_DISPUTED;
    }
    scoreboard_join(survey->found, &survey->made);
}

static uint32_t survey_back(void *context, uint32_t state, uint32_t statement)
{
    struct stream_survey *survey = context;
    const struct claim_question *question = &survey->question;
    const struct instruction *instruction = instruction_at(question->inspection, statement);
    if (is_idle_for(question, instruction))
        return state;
    const struct effects *effects = effects_for(question->inspection, instruction);
    unsigned room = state & 0xff, age = state >> 8,
             left = after_issue(question, statement, effects, question->claim.stream, room);
    if (survey->found && joins(effects, question->claim.stream))
        record_operation(survey, statement, effects, age);
    return state_of(question, effects, left, age + (left != room));
}

static uint32_t survey_over_call(void *context, uint32_t state, uint32_t statement)
{
    return over_call(&((struct stream_survey *)context)->question, state, statement);
}

/* Every claim that the stream may have at the statement, at its least age. NULL if that is not known. */
static struct scoreboard *survey_stream(struct claim_trials *trials, uint32_t statement, enum stream stream)
{
    struct inspection *inspection = trials->inspection;
    struct claim_question question = {
        inspection, {.count = 1, .stream = stream, .done_stream = STREAM_COUNT}, NO_STATEMENT, trials->flats};
    struct stream_survey exploring = {question}, recording = {question, g_new0(struct scoreboard, 1)};
    struct path_query query = {statement, greatest_age(inspection, stream), survey_back, survey_over_call,
                               &exploring};
    if (!path_survey(inspection, &query, &recording) || recording.is_unsure)
        g_clear_pointer(&recording.found, scoreboard_free);
    scoreboard_clear(&recording.made);
    return recording.found;
}

static void correct_stream(struct scoreboard *board, enum stream stream, const struct scoreboard *found)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < board->count; i++) {
        struct claim claim = board->claims[i], plain = claim;
        uint32_t at = 0;
        plain.detail &= ~DETAIL_DISPUTED;
        if (claim.stream == stream && claim.count && claim.statement != NO_STATEMENT) {
            while (at < found->count && !claims_are_alike(&found->claims[at], &plain))
                at++;
            if (at == found->count)
                continue;
            const struct claim *real = &found->claims[at];
            claim.has_several_causes |= real->age > claim.age;
            claim.statement = real->age > claim.age ? real->statement : claim.statement;
            claim.age = MAX(claim.age, real->age);
        }
        board->claims[kept++] = claim;
    }
    board->count = kept;
    claims_refresh(board);
}

void claim_trials_correct(struct claim_trials *trials, struct scoreboard *board, uint32_t statement)
{
    for (; *trials->doubted; *trials->doubted &= *trials->doubted - 1) {
        enum stream stream = __builtin_ctzll(*trials->doubted);
        void *key = GSIZE_TO_POINTER((size_t)statement * STREAM_COUNT + stream), *found;
        if (stream == STREAM_FLAT_VM)
            continue;
        if (!g_hash_table_lookup_extended(trials->surveys, key, NULL, &found))
            g_hash_table_insert(trials->surveys, key, found = survey_stream(trials, statement, stream));
        if (found)
            correct_stream(board, stream, found);
    }
}

void claim_trials_describe(const struct claim_trials *trials, uint32_t operation, enum stream stream,
                           struct finding *finding)
{
    struct claim_trial key = {finding->place.statement, .found = {operation, .stream = stream}};
    const struct claim_trial *trial = g_hash_table_lookup(trials->upheld, &key);
    if (trial)
        path_describe(trials->inspection, &trial->path, finding);
}
