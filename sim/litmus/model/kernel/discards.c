#include "sim/litmus/model/kernel/discards.h"

#include "sim/litmus/threads/control.h"
#include "sim/litmus/threads/evaluator.h"
#include "sim/run/races/intent/trails.h"

/* A value that is still held after so many nodes, or beside so many others, counts as used. */
enum { MOST_VISITS = 20000, MOST_TRAILS = 256 };
enum { PEEK_REACH = 64 }; /* In nodes. */

/* Interned, so it has no padding. Its note says whether its value is used. */
struct racing_load {
    const struct transfer *transfer;
    const struct byte_set *written;
    uint32_t node; /* Its wave's, which has yet to wait for it. */
    uint32_t is_write_atomic;
};

bool load_may_be_unused(struct model *model, unsigned thread, const struct request *request,
                        const struct byte_set *written, bool is_write_atomic)
{
    struct model_core *core = model->core;
    if (!load_can_be_followed(
            model->test->threads[thread].program->statements[request->statement].instruction))
        return false;
    struct racing_load load = {request->transfer, written, model_thread(model, thread)->node,
                               is_write_atomic};
    pthread_mutex_lock(&core->surroundings.lock);
    bool is_used = *(bool *)intern_note(&core->racing_loads, intern(&core->racing_loads, &load, sizeof load));
    pthread_mutex_unlock(&core->surroundings.lock);
    return !is_used;
}

struct discard_review {
    struct automaton *automaton;
    bool *is_racing, *is_peek; /* By statement. */
    /* The edges of a node's replies, each plus one: by node the first, and by edge the next. */
    uint32_t *first_reply, *next_reply;
};

static const struct automaton_edge *edge_at(const struct automaton *automaton, uint32_t index)
{
    return &g_array_index(automaton->edges, struct automaton_edge, index);
}

/* Others were only reached with made-up values, to tell a poll. */
static bool was_taken(const struct thread_event *event)
{
    return event && event->recorded_for;
}

static void find_peek_before(struct discard_review *review, const struct automaton_edge *atomic)
{
    const struct node_note *note = node_note(review->automaton, atomic->from);
    for (unsigned i = 0; i < PEEK_REACH && note->parent != NO_NODE; i++) {
        bool is_reply = note->reply != NULL;
        note = node_note(review->automaton, note->parent);
        if (is_reply)
            continue;
        if (event_makes_progress(note->event, NO_STATEMENT))
            return;
        if (byte_sets_meet(note->event->accessed, atomic->event->accessed).mask) {
            review->is_peek[note->event->statement] = true;
            return;
        }
    }
}

static void survey_edges(struct discard_review *review)
{
    const struct automaton *automaton = review->automaton;
    for (uint32_t i = 0; i < automaton->edges->len; i++) {
        const struct automaton_edge *edge = edge_at(automaton, i);
        if (!edge->event) {
            review->next_reply[i] = review->first_reply[edge->from];
            review->first_reply[edge->from] = i + 1;
        } else if (was_taken(edge->event) && edge->event->accessed) {
            enum stem stem =
                automaton->program->statements[edge->event->statement].instruction->opcode->operation;
            if (atomic_may_follow_peek(stem))
                find_peek_before(review, edge);
        }
    }
}

/* The words of the result that come from the `bytes`. A scalar load has a lane for each of its words. */
static void add_trails(GArray *trails, const struct transfer *transfer, const struct byte_set *bytes)
{
    const struct operand *result = &transfer->operation->instruction->operands[0];
    bool is_scalar = transfer->operation->access.scalar;
    for (unsigned word = 0; word < result->count; word++) {
        uint64_t lanes = 0;
        for (const struct piece *piece = transfer->pieces; piece < transfer->pieces + transfer->piece_count;
             piece++) {
            uint64_t own = place_mask(piece->place, piece->size);
            bool is_in_word = is_scalar ? piece->lane == word
                                        : piece->offset / WORD_BYTES <= word &&
                                              (piece->offset + piece->size - 1U) / WORD_BYTES >= word;
            if (is_in_word && (byte_set_mask(bytes, place_line(piece->place)) & own))
                lanes |= is_scalar ? UINT64_MAX : UINT64_C(1) << piece->lane;
        }
        if (lanes)
            g_array_append_vals(trails, (struct value_trail[]){trail_new(result->reg + word, lanes)}, 1);
    }
}

/* The first `own_count` trails are the load's. Those of later racing loads only keep them from being masked.
 */
struct trail_walk {
    GArray *trails;
    unsigned own_count;
    bool is_used;
};

static void follow_trails(void *context, G_GNUC_UNUSED uint32_t statement, const struct operation *operation,
                          struct wave *wave)
{
    struct trail_walk *walk = context;
    for (unsigned i = walk->trails->len; i-- > 0;) {
        struct value_trail *trail = &g_array_index(walk->trails, struct value_trail, i);
        uint64_t unused = trail->unused;
        bool is_held = trail_follow_operation(trail, operation, wave, walk->trails);
        walk->is_used |= i < walk->own_count && trail->unused != unused;
        if (is_held)
            continue;
        walk->own_count -= i < walk->own_count;
        g_array_remove_index(walk->trails, i);
    }
}

struct trail_visit {
    uint32_t node, own_count;
    struct value_trail trails[];
};

static void add_visit(struct intern_table *visits, uint32_t node, const struct trail_walk *walk)
{
    size_t size = walk->trails->len * sizeof(struct value_trail);
    g_autofree struct trail_visit *visit = g_malloc(sizeof *visit + size);
    *visit = (struct trail_visit){node, walk->own_count};
    memcpy(visit->trails, walk->trails->data, size);
    intern(visits, visit, sizeof *visit + size);
}

static void go_on_from(const struct discard_review *review, uint32_t node, struct trail_walk *walk,
                       struct intern_table *visits)
{
    for (uint32_t edge = review->first_reply[node]; edge; edge = review->next_reply[edge - 1])
        add_visit(visits, edge_at(review->automaton, edge - 1)->to, walk);
    const struct thread_event *event = node_note(review->automaton, node)->event;
    if (!was_taken(event))
        return;
    evaluator_replay(review->automaton, node, follow_trails, walk);
    if (!walk->own_count || event->kind >= EVENT_END)
        return;
    for (unsigned i = 0; i < event->request_count && review->is_racing[event->statement]; i++)
        add_trails(walk->trails, event->requests[i].transfer, event->accessed);
    walk->is_used |= walk->trails->len > MOST_TRAILS || visits->count > MOST_VISITS;
    add_visit(visits, event->next, walk);
}

static bool is_used(const struct discard_review *review, const struct racing_load *load, bool may_be_compared)
{
    g_autoptr(GArray) trails = g_array_new(FALSE, FALSE, sizeof(struct value_trail));
    add_trails(trails, load->transfer, load->written);
    for (unsigned i = 0; i < trails->len; i++)
        g_array_index(trails, struct value_trail, i).may_be_compared = may_be_compared;
    struct trail_walk walk = {trails, trails->len};
    struct intern_table visits = {0};
    add_visit(&visits, load->node, &walk);
    for (uint32_t i = 0; i < visits.count && !walk.is_used; i++) {
        const struct trail_visit *visit = intern_entry(&visits, i);
        g_array_append_vals(g_array_set_size(trails, 0), visit->trails,
                            (interned_size(visit) - sizeof *visit) / sizeof *visit->trails);
        walk.own_count = visit->own_count;
        go_on_from(review, visit->node, &walk, &visits);
    }
    intern_clear(&visits);
    return walk.is_used;
}

bool discards_review(struct model *model, bool is_over)
{
    struct intern_table *loads = &model->core->racing_loads;
    if (loads->count == 0)
        return false;
    struct automaton *automaton = model->automata[0];
    g_autofree bool *is_racing = g_new0(bool, automaton->program->statement_count);
    g_autofree bool *is_peek = g_new0(bool, automaton->program->statement_count);
    g_autofree uint32_t *first_reply = g_new0(uint32_t, automaton->nodes.count);
    g_autofree uint32_t *next_reply = g_new0(uint32_t, automaton->edges->len);
    struct discard_review review = {automaton, is_racing, is_peek, first_reply, next_reply};
    survey_edges(&review);
    for (uint32_t i = 0; i < loads->count; i++)
        is_racing[((const struct racing_load *)intern_entry(loads, i))->transfer->statement] = true;

    bool has_news = false;
    for (uint32_t i = 0; i < loads->count; i++) {
        const struct racing_load *load = intern_entry(loads, i);
        bool peeks = load->is_write_atomic && is_peek[load->transfer->statement];
        bool *is_known_used = intern_note(loads, i);
        if (*is_known_used)
            continue;
        has_news |= *is_known_used = is_used(&review, load, peeks || (load->is_write_atomic && !is_over));
        /* What a peek finds decides what its wave does, so every value has to be tried. */
        if (peeks && !*is_known_used)
            model_promote(model, load->transfer->bytes, load->written);
    }
    return has_news || model->core->surroundings.sharing.is_outdated;
}
