/* The scoreboard's rules for one claim, run backwards. The state is how many younger operations the claim's
 * cause may still have, if it is to outlast the waits that have been passed; and how many milestones must yet
 * come. Any other way for a claim to end is left out, which can only keep a finding. */
#include "sim/check/paths/in_flight.h"

#include "isa/register_uses.h"
#include "sim/check/paths/pointers.h"
#include "sim/check/paths/search.h"
#include "sim/scoreboard.h"

enum { BANK_SIZE = 256, SPENT = 0xff };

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

static uint32_t with_milestones(uint32_t state, struct milestones left)
{
    return state | left.signals << 16 | left.waits << 24;
}

static uint32_t step_back(void *context, uint32_t state, uint32_t statement)
{
    const struct claim_question *question = context;
    const struct claim *claim = &question->claim;
    const struct instruction *instruction = instruction_at(question->inspection, statement);
    const struct effects *effects = effects_for(question->inspection, instruction);
    unsigned room = state & 0xff, second_room = state >> 8 & 0xff;
    if (!(state >> 16) && joins(effects, claim->stream) &&
        is_cause(question, statement, effects, second_room))
        return PATH_AT_CAUSE;
    struct milestones left = {state >> 16, state >> 24};
    if (state >> 16) {
        struct milestones passed =
            milestones_least(left, milestones_of(question->inspection, instruction, claim->stream));
        left = (struct milestones){left.signals - passed.signals, left.waits - passed.waits};
    }
    return with_milestones(
        state_of(question, effects, after_issue(question, statement, effects, claim->stream, room),
                 after_issue(question, statement, effects, second_stream(claim), second_room)),
        left);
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

static bool may_issue(struct inspection *inspection, const struct flow_site *site, enum stream stream)
{
    for (uint32_t i = site->first; i < site->end; i++)
        if (joins(effects_for(inspection, instruction_at(inspection, i)), stream))
            return true;
    return site->node->exit == EXIT_CALL;
}

/* The first site that an operation of the stream can lead to. */
static uint32_t first_site_of(struct inspection *inspection, enum stream stream)
{
    uint32_t *first = &path_memory_of(inspection)->first_sites[stream];
    const struct flow_sites *sites = &inspection->values->sites;
    if (*first || !inspection->function->is_kernel)
        return *first;
    for (*first = BODY_ENTRY_SITE;
         *first + 1 < sites->count && !may_issue(inspection, &sites->all[*first], stream);)
        ++*first;
    for (uint32_t index = *first - 1; index > BODY_ENTRY_SITE; index--)
        if (sites->all[index].edge_count && sites->edges[sites->all[index].edges].from >= *first)
            *first = index;
    return *first;
}

enum path_answer claim_in_flight(struct claim_question *question, uint32_t statement, unsigned age,
                                 struct path *path)
{
    struct inspection *inspection = question->inspection;
    const struct claim *claim = &question->claim;
    enum stream second = second_stream(claim);
    uint32_t state = state_of(question, effects_for(inspection, instruction_at(inspection, statement)), age,
                              second == STREAM_COUNT ? 0 : inspection->rules.streams[second].limit - 1);
    bool may_be_callers = !inspection->function->is_kernel && question->only_cause == NO_STATEMENT &&
                          (claim->count == 0 || claim->statement == NO_STATEMENT);
    struct path_query query = {statement,
                               with_milestones(state, question->milestones),
                               step_back,
                               over_call,
                               question,
                               may_be_callers,
                               .skips_arithmetic = claim->stream < STREAM_VALU,
                               .first_site = first_site_of(inspection, claim->stream)};
    return state == PATH_HARMLESS ? PATH_IMPOSSIBLE : path_find(inspection, &query, path);
}

unsigned greatest_age(const struct inspection *inspection, enum stream stream)
{
    return inspection->rules.streams[stream].ordered ? MAX(inspection->rules.streams[stream].limit, 1) - 1
                                                     : 0;
}

enum path_answer operation_in_flight(struct inspection *inspection, uint32_t operation, enum stream stream,
                                     struct milestones milestones, uint32_t statement, struct path *path)
{
    struct claim_question question = {inspection,
                                      {operation, .stream = stream, .done_stream = STREAM_COUNT},
                                      operation,
                                      .milestones = milestones};
    return operation == NO_STATEMENT
               ? PATH_UNKNOWN
               : claim_in_flight(&question, statement, greatest_age(inspection, stream), path);
}

/* Follows a whole stream back. Its state is the room that is left, and the number of younger operations. */
struct stream_survey {
    struct claim_question question;
    struct scoreboard *found; /* NULL while the paths are being explored. */
    struct scoreboard made;
    bool is_unsure, has_met_operation;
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
    const struct effects *effects = effects_for(question->inspection, instruction);
    unsigned room = state & 0xff, age = state >> 8,
             left = after_issue(question, statement, effects, question->claim.stream, room);
    bool is_operation = joins(effects, question->claim.stream);
    survey->has_met_operation |= is_operation;
    if (survey->found && is_operation)
        record_operation(survey, statement, effects, age);
    return state_of(question, effects, left, age + (left != room));
}

static uint32_t survey_over_call(void *context, uint32_t state, uint32_t statement)
{
    return over_call(&((struct stream_survey *)context)->question, state, statement);
}

struct scoreboard *stream_in_flight(struct inspection *inspection, GHashTable *flats, enum stream stream,
                                    uint32_t statement)
{
    struct claim_question question = {
        inspection, {.count = 1, .stream = stream, .done_stream = STREAM_COUNT}, NO_STATEMENT, flats};
    struct stream_survey exploring = {question}, recording = {question, g_new0(struct scoreboard, 1)};
    struct path_query query = {statement,
                               greatest_age(inspection, stream),
                               survey_back,
                               survey_over_call,
                               &exploring,
                               .skips_arithmetic = stream < STREAM_VALU,
                               .first_site = first_site_of(inspection, stream)};
    if (!path_survey(inspection, &query, &exploring.has_met_operation, &recording) || recording.is_unsure)
        g_clear_pointer(&recording.found, scoreboard_free);
    scoreboard_clear(&recording.made);
    return recording.found;
}
