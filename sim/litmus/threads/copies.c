#include "sim/litmus/threads/copies.h"

#include "sim/exec/tensor.h"
#include "sim/litmus/threads/accesses.h"
#include "sim/litmus/threads/pieces.h"
#include "sim/run/figures.h"

/* Bytes that lie in one word on both sides. If `from` is private, `to` has their value already. */
struct copied_piece {
    struct piece from, to;
};

struct copy_parting {
    struct piece_placer placer;
    bool is_load;
    GArray *pieces;   /* struct copied_piece */
    GArray *requests; /* struct request */
};

static const struct operation reading = {.access = {ACCESS_LOAD}}, writing = {.access = {ACCESS_STORE}};

static void note_use(struct automaton *automaton, enum private_use use, const struct piece *piece)
{
    if (automaton->is_kernel)
        byte_list_add(automaton->touched[use], piece->place, piece->size);
}

/* Where a copy writes is private only until the kernel's memory is laid out again. */
static void add_piece(struct copy_parting *parting, struct copied_piece piece, bool is_outside)
{
    struct automaton *automaton = parting->placer.automaton;
    if (!is_outside)
        note_use(automaton, PRIVATE_UNORDERED_READ, &piece.from);
    note_use(automaton, PRIVATE_UNORDERED_WRITE, &piece.to);
    if (!is_outside && piece.from.home == PRIVATE_WORD)
        piece.to.value = piece_perform(&reading, &piece.from,
                                       store_at(&automaton->private_memory, piece.from.place, false));
    if (piece.to.home == PRIVATE_WORD)
        piece_perform(&writing, &piece.to, store_at(&automaton->private_memory, piece.to.place, true));
    else
        g_array_append_val(parting->pieces, piece);
}

static bool add_run(struct copy_parting *parting, struct copy_run run)
{
    struct piece_placer *placer = &parting->placer;
    placer->size = run.size;
    if (!placer_check_bounds(placer, SPACE_LDS, run.lds, false) ||
        (!run.is_outside && !placer_check_bounds(placer, SPACE_GLOBAL, run.global, false)))
        return false;
    for (unsigned done = 0, size; done < run.size; done += size) {
        size = MIN(run.size - done,
                   WORD_BYTES - MAX((run.global + done) % WORD_BYTES, (run.lds + done) % WORD_BYTES));
        struct piece global = {place_of(SPACE_GLOBAL, run.global + done), .size = size, .home = PRIVATE_WORD},
                     lds = {place_of(SPACE_LDS, run.lds + done), .size = size};
        if (!placer_find_home(placer, &lds, run.lds) ||
            (!run.is_outside && !placer_find_home(placer, &global, run.global)))
            return false;
        add_piece(parting,
                  parting->is_load ? (struct copied_piece){global, lds} : (struct copied_piece){lds, global},
                  run.is_outside);
    }
    return true;
}

static bool go_together(const struct automaton *automaton, const struct copied_piece *a,
                        const struct copied_piece *b)
{
    return (a->from.home == PRIVATE_WORD) == (b->from.home == PRIVATE_WORD) &&
           piece_key(automaton, &a->from) == piece_key(automaton, &b->from) &&
           piece_key(automaton, &a->to) == piece_key(automaton, &b->to);
}

/* Takes the first piece, and as many as can go with it, off the list. */
static struct request take_request(struct copy_parting *parting)
{
    struct automaton *automaton = parting->placer.automaton;
    struct copied_piece *pieces = (struct copied_piece *)parting->pieces->data, first = *pieces;
    struct piece from[MAX_PIECES], to[MAX_PIECES];
    unsigned count = 0, left = 0;
    for (unsigned i = 0; i < parting->pieces->len; i++)
        if (count < MAX_PIECES && go_together(automaton, &first, &pieces[i])) {
            from[count] = pieces[i].from;
            to[count++] = pieces[i].to;
        } else {
            pieces[left++] = pieces[i];
        }
    g_array_set_size(parting->pieces, left);
    uint32_t statement = parting->placer.event->statement;
    struct request write =
        request_for(automaton, &(struct transfer){&writing, .statement = statement}, to, count);
    if (first.from.home == PRIVATE_WORD)
        return write;
    const struct request *then = intern_copy(&automaton->transfers, &write, sizeof write);
    return request_for(automaton, &(struct transfer){&reading, .then = then, .statement = statement}, from,
                       count);
}

/* They go before any arrival that the event has. */
static void make_requests(struct copy_parting *parting)
{
    struct thread_event *event = parting->placer.event;
    GArray *requests = parting->requests;
    while (parting->pieces->len && requests->len <= MAX_REQUESTS)
        g_array_append_vals(requests, (struct request[]){take_request(parting)}, 1);
    g_array_append_vals(requests, event->requests, event->request_count);
    for (unsigned i = 0; i < requests->len; i++)
        g_array_index(requests, struct request, i).part = i;
    event->request_count = requests->len;
    if (requests->len)
        event->requests = arena_copy(&parting->placer.automaton->events, requests->data,
                                     requests->len * sizeof(struct request));
}

static bool arrive(struct automaton *automaton, const struct access *access, bool returns,
                   struct thread_event *event)
{
    if (!arrival_issue(automaton, access, returns, event))
        return false;
    FOR_EACH_LANE(lane, returns ? 0 : access->lanes)
        note_use(automaton, PRIVATE_UNORDERED_WRITE,
                 &(struct piece){place_of(SPACE_LDS, access->parts[0].address[lane]), .size = CELL_BYTES});
    return true;
}

static bool list_tensor_runs(struct copy_parting *parting, const struct instruction *instruction,
                             GArray *runs)
{
    struct automaton *automaton = parting->placer.automaton;
    uint32_t groups[TENSOR_GROUPS][TENSOR_GROUP_WORDS];
    struct tensor_copy copy = {runs};
    tensor_descriptor_read(instruction, &automaton->wave, groups);
    if (!tensor_describe(groups, parting->is_load, MAX_WORKGROUP_LDS_OF_ANY, &copy))
        return event_stop(automaton, parting->placer.event, EVENT_STRAY, "copies more than any LDS holds");
    struct access arrival;
    arrival_at(copy.barrier, &arrival);
    return !copy.arrives || arrive(automaton, &arrival, false, parting->placer.event);
}

static void list_async_runs(struct automaton *automaton, const struct instruction *instruction, GArray *runs)
{
    struct copy_batch batch;
    async_copy_describe(instruction, &automaton->wave, MAX_WORKGROUP_LDS_OF_ANY, &batch);
    FOR_EACH_LANE(lane, batch.lanes)
        g_array_append_val(runs, ((struct copy_run){batch.global[lane], batch.lds[lane], batch.size}));
}

void copy_describe(struct automaton *automaton, const struct instruction *instruction,
                   struct thread_event *event)
{
    if (instruction->opcode->unit == UNIT_DS) {
        struct access access;
        arrival_describe(instruction, &automaton->wave, &access);
        arrive(automaton, &access, instruction->has_result, event);
        return;
    }
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(struct copy_run));
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(struct copied_piece));
    g_autoptr(GArray) requests = g_array_new(FALSE, FALSE, sizeof(struct request));
    struct copy_parting parting = {placer_for(automaton, event, 0),
                                   instruction->opcode->action == ACTION_ASYNC_TO_LDS, pieces, requests};
    if (instruction->opcode->unit != UNIT_TENSOR)
        list_async_runs(automaton, instruction, runs);
    else if (!list_tensor_runs(&parting, instruction, runs))
        return;
    for (unsigned i = 0; i < runs->len; i++)
        if (!add_run(&parting, g_array_index(runs, struct copy_run, i)))
            return;
    make_requests(&parting);
}
