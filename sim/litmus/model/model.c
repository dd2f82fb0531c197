#include "sim/litmus/model/model.h"

#include "sim/findings/rules.h"

#define NO_LINE UINT32_MAX

void model_load(struct model *model, const uint32_t *state)
{
    memcpy(model->state, state, model->state_words * sizeof *state);
    model->obstacle.kind = OBSTACLE_NONE;
    model->edited_threads = model->unsettled_threads = model->resumed_threads = 0;
    model->edited_lines = 0;
}

struct thread_state *model_edit_thread(struct model *model, unsigned thread)
{
    if (!(model->edited_threads >> thread & 1)) {
        const struct thread_state *state = model_thread(model, thread);
        memcpy(model->thread_drafts[thread], state, thread_state_size(state->count));
        model->edited_threads |= 1u << thread;
    }
    model->unsettled_threads |= 1u << thread;
    return model->thread_drafts[thread];
}

const struct line_state *model_line(struct model *model, unsigned location)
{
    uint32_t number = model->state[model->test->thread_count + location];
    if (!(model->edited_lines & LOCATION_BIT(location)) && model->drafted[location] != number) {
        line_fetch(&model->line_drafts[location], model->slot_count, &model->core->lines, number);
        model->drafted[location] = number;
    }
    return &model->line_drafts[location];
}

struct line_state *model_edit_line(struct model *model, unsigned location)
{
    model_line(model, location);
    model->edited_lines |= LOCATION_BIT(location);
    model->drafted[location] = NO_LINE;
    return &model->line_drafts[location];
}

void model_obstruct(struct model *model, struct obstacle obstacle)
{
    if (model->obstacle.kind == OBSTACLE_NONE)
        model->obstacle = obstacle;
}

void model_promote(struct model *model, const struct byte_set *a, const struct byte_set *b)
{
    struct surroundings *surroundings = &model->core->surroundings;
    pthread_mutex_lock(&surroundings->lock);
    sharing_promote(&surroundings->sharing, a, b, false);
    pthread_mutex_unlock(&surroundings->lock);
}

bool model_is_final(const struct model *model)
{
    for (unsigned t = 0; t < model->test->thread_count; t++)
        if (model_thread(model, t)->count || !model_has_ended(model, t))
            return false;
    return true;
}

uint64_t model_perform(const struct model *model, const struct transfer *transfer, uint64_t value,
                       uint64_t *found)
{
    struct byte_tables *tables = &model->core->surroundings.bytes;
    const struct location *location = &model->test->locations[transfer->pieces[0].home];
    uint8_t bytes[LINE_BYTES];
    location_unpack(tables, location, value, bytes);
    for (unsigned i = 0; i < transfer->piece_count; i++) {
        const struct piece *piece = &transfer->pieces[i];
        found[i] = piece_perform(transfer->operation, piece,
                                 bytes + (place_address(piece->place) - location->address));
    }
    return transfer->operation->access.kind == ACCESS_LOAD ? value : location_pack(tables, location, bytes);
}

/* The bytes that an atomic left in GL0, over the location's value in GL2. */
static uint64_t written_over(const struct model *model, const struct request *request, uint64_t old)
{
    struct byte_tables *tables = &model->core->surroundings.bytes;
    const struct location *location = &model->test->locations[request->location];
    uint8_t bytes[LINE_BYTES], written[LINE_BYTES];
    location_unpack(tables, location, old, bytes);
    location_unpack(tables, location, request->value, written);
    for (const struct piece *piece = request->transfer->pieces;
         piece < request->transfer->pieces + request->transfer->piece_count; piece++) {
        size_t offset = place_address(piece->place) - location->address;
        memcpy(bytes + offset, written + offset, piece->size);
    }
    return location_pack(tables, location, bytes);
}

uint64_t model_value_after(const struct model *model, const struct request *write, uint64_t old)
{
    uint64_t found[MAX_PIECES];
    return write->phase == PHASE_WRITING ? written_over(model, write, old)
                                         : model_perform(model, write->transfer, old, found);
}

unsigned request_position(struct model *model, unsigned thread, unsigned request)
{
    const struct request *requests = model_thread(model, thread)->requests;
    unsigned location = requests[request].location, older = requests[request].rank;
    const struct queue_entry *queue = model_line(model, location)->queue;
    for (unsigned position = 0;; position++)
        if (queue[position].thread == thread && queue[position].kind != ENTRY_MARKER && older-- == 0)
            return position;
}

unsigned request_at_position(struct model *model, unsigned location, unsigned position)
{
    const struct queue_entry *queue = model_line(model, location)->queue;
    unsigned thread = queue[position].thread, older = 0;
    for (unsigned i = 0; i < position; i++)
        older += queue[i].thread == thread && queue[i].kind != ENTRY_MARKER;
    return request_of_rank(model_thread(model, thread), location, older);
}

uint32_t model_automata(const struct model *model)
{
    uint32_t owners = 0;
    for (unsigned t = 0; t < model->test->thread_count; t++) {
        unsigned first = 0;
        while (model->automata[first] != model->automata[t])
            first++;
        owners |= 1U << first;
    }
    return owners;
}

const struct rule *obstacle_rule(const struct model *model, const struct obstacle *obstacle)
{
    const struct rule *rules[] = {
        [OBSTACLE_UNDECIDED] = &rule_undecided,
        [OBSTACLE_STRAY] = model->is_kernel ? &rule_out_of_bounds : &rule_stray_access,
        [OBSTACLE_TRAP] = &rule_trap,
        [OBSTACLE_WRONG_RESULT] = &rule_wrong_result,
        [OBSTACLE_PAIRING] = &rule_barrier_pairing,
        [OBSTACLE_UNWRITTEN] = &rule_unwritten_value,
        [OBSTACLE_RACE] = place_space(obstacle->place) == SPACE_LDS ? &rule_lds_race : &rule_global_race,
        [OBSTACLE_NARROW_SCOPE] = &rule_narrow_scope,
        [OBSTACLE_STALE_READ] = &rule_stale_read,
    };
    return rules[obstacle->kind];
}
