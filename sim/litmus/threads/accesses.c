#include "sim/litmus/threads/accesses.h"

#include "sim/litmus/threads/barriers.h"
#include "sim/litmus/threads/host_calls.h"
#include "sim/litmus/threads/nodes.h"
#include "sim/litmus/threads/pieces.h"

/* What a result holds meanwhile, so that a poll forgets what it last read. Few reads give this, so the node
 * after a reply is nearly always another. */
#define NOT_YET_ARRIVED UINT64_C(0xa5c3a5c3a5c3a5c3)

/* An access on its way to being requests. */
struct parting {
    struct piece_placer placer;
    const struct operation *operation;
    struct access access;
    bool has_private;
    unsigned piece_count; /* Of those that are not private. */
    struct piece pieces[MAX_PIECES];
};

/* A lane's data is a run of bytes, though it is spread over its words. */
static uint8_t *data_byte(struct access_data *data, unsigned lane, unsigned offset)
{
    return (uint8_t *)&data->word[offset / WORD_BYTES][lane] + offset % WORD_BYTES;
}

static void put_value(struct access_data *data, const struct piece *piece, uint64_t value)
{
    for (unsigned i = 0; i < piece->size; i++)
        *data_byte(data, piece->lane, piece->offset + i) = value >> 8 * i;
}

static void perform_private(struct parting *parting, const struct piece *piece)
{
    struct automaton *automaton = parting->placer.automaton;
    const struct access_form *form = &parting->operation->access;
    uint8_t *bytes = store_at(&automaton->private_memory, piece->place, form->kind != ACCESS_LOAD);
    put_value(&parting->access.data, piece, piece_perform(parting->operation, piece, bytes));
    enum private_use use = form->kind != ACCESS_LOAD ? PRIVATE_WRITE
                           : form->scalar            ? PRIVATE_UNORDERED_READ
                                                     : PRIVATE_READ;
    if (place_space(piece->place) != SPACE_SCRATCH && !place_is_in_mailbox(piece->place))
        byte_list_add(automaton->touched[use], piece->place, piece->size);
    parting->has_private = true;
}

static bool add_piece(struct parting *parting, struct piece piece, uint64_t start)
{
    if (!placer_find_home(&parting->placer, &piece, start))
        return false;
    if (piece.home == PRIVATE_WORD) {
        perform_private(parting, &piece);
        if (piece.place == READY_STACK)
            return host_call_answer(parting->placer.automaton, parting->placer.event);
    } else {
        put_value(&parting->access.data, &piece, NOT_YET_ARRIVED);
        parting->pieces[parting->piece_count++] = piece;
    }
    return true;
}

/* The lanes' words of scratch memory lie side by side, as most accesses are to one offset. */
static uint64_t place_for_lane(enum space space, uint64_t address, unsigned lane)
{
    if (space == SPACE_SCRATCH)
        address = (address / WORD_BYTES * MAX_LANES + lane) * WORD_BYTES + address % WORD_BYTES;
    return place_of(space, address);
}

static bool add_lane(struct parting *parting, unsigned part, enum space space, unsigned lane)
{
    struct access *access = &parting->access;
    uint64_t start = access->parts[part].address[lane];
    unsigned first = access_first_word(access, part) * WORD_BYTES;
    if (!placer_check_bounds(&parting->placer, space, start,
                             parting->operation->access.kind == ACCESS_ATOMIC))
        return false;
    if (parting->operation->access.kind == ACCESS_ATOMIC) {
        struct atomic_operands operands = parting->operation->accesses_memory
                                              ? atomic_operands(parting->operation, access, part, lane)
                                              : (struct atomic_operands){access->data.word[0][lane]};
        return add_piece(parting,
                         (struct piece){place_for_lane(space, start, lane), operands.value, operands.second,
                                        operands.flushes, access->size, lane, first},
                         start);
    }
    /* A scalar load has a lane for each of its words. */
    uint64_t whole_start = parting->operation->access.scalar ? access->parts[part].address[0] : start;
    for (unsigned done = 0, size; done < access->size; done += size) {
        size = MIN(access->size - done, WORD_BYTES - (start + done) % WORD_BYTES);
        struct piece piece = {place_for_lane(space, start + done, lane), .size = size, lane, first + done};
        for (unsigned i = 0; i < size && parting->operation->access.kind == ACCESS_STORE; i++)
            piece.value |= (uint64_t)*data_byte(&access->data, lane, piece.offset + i) << 8 * i;
        if (!add_piece(parting, piece, whole_start))
            return false;
    }
    return true;
}

/* Takes the first piece, and all that go with it, off the list. */
static struct request take_request(struct parting *parting, bool is_first)
{
    struct automaton *automaton = parting->placer.automaton;
    struct piece taken[MAX_PIECES];
    unsigned key = piece_key(automaton, parting->pieces), count = 0, left = 0;
    for (const struct piece *piece = parting->pieces; piece < parting->pieces + parting->piece_count; piece++)
        *(piece_key(automaton, piece) == key ? &taken[count++] : &parting->pieces[left++]) = *piece;
    parting->piece_count = left;
    struct transfer head = {parting->operation, .lanes = parting->access.lanes,
                            parting->placer.event->statement, .lane_bytes = parting->access.size,
                            is_first && left == 0 && !parting->has_private};
    return request_for(automaton, &head, taken, count);
}

/* A part is delivered by writing its bytes over those of the result, so each must have its place there. */
static bool can_be_parted(const struct parting *parting, const struct transfer *transfer)
{
    if (transfer->is_whole || !parting->operation->access.returns || !parting->operation->accesses_memory)
        return true;
    const struct opcode *opcode = parting->operation->instruction->opcode;
    for (unsigned i = 0; i < transfer->piece_count && transfer->lane_bytes < WORD_BYTES; i++)
        if (transfer->pieces[i].size != transfer->lane_bytes)
            return false;
    return !(opcode->traits & (OPCODE_TRANSPOSES | OPCODE_FORMATTED));
}

static bool make_requests(struct parting *parting)
{
    struct thread_event *event = parting->placer.event;
    struct request requests[LITMUS_MAX_LOCATIONS + SPACE_COUNT];
    struct automaton *automaton = parting->placer.automaton;
    event->accessed = pieces_bytes(automaton, parting->pieces, parting->piece_count);
    for (; parting->piece_count; event->request_count++) {
        struct request *request = &requests[event->request_count];
        *request = take_request(parting, event->request_count == 0);
        request->part = event->request_count;
        if (!can_be_parted(parting, request->transfer))
            return event_stop(automaton, event, EVENT_UNDECIDED,
                              "rearranges what it loads from words that are shared in different ways");
    }
    if (event->request_count)
        event->requests = arena_copy(&automaton->events, requests, event->request_count * sizeof *requests);
    return true;
}

/* Sets out the pieces of an access that has been described. */
static bool add_lanes(struct parting *parting, struct automaton *automaton, const struct operation *operation,
                      struct thread_event *event)
{
    const struct access *access = &parting->access;
    parting->placer = placer_for(automaton, event, access->size);
    parting->operation = operation;
    parting->has_private = false;
    parting->piece_count = 0;
    for (unsigned part = 0; part < access->part_count; part++)
        for (enum space space = 0; space < SPACE_COUNT; space++)
            FOR_EACH_LANE(lane, access->parts[part].lanes[space])
                if (!add_lane(parting, part, space, lane))
                    return false;
    return true;
}

static void complete(struct automaton *automaton, const struct operation *operation, uint32_t statement,
                     uint64_t lanes, const struct access_data *data)
{
    if (operation->accesses_memory) {
        access_complete(operation, &automaton->wave, lanes, data);
        return;
    }
    FOR_EACH_LANE(lane, lanes)
        arrival_complete(automaton->program->statements[statement].instruction, &automaton->wave, lane,
                         data->word[0][lane] | (uint64_t)data->word[1][lane] << 32);
}

bool arrival_issue(struct automaton *automaton, const struct access *access, bool returns,
                   struct thread_event *event)
{
    static const struct operation arrivals[] = {{.access = {ACCESS_ATOMIC}},
                                                {.access = {ACCESS_ATOMIC, .returns = true}}};
    struct parting parting;
    parting.access = *access;
    if (!add_lanes(&parting, automaton, &arrivals[returns], event))
        return false;
    complete(automaton, &arrivals[returns], event->statement, access->lanes, &parting.access.data);
    return make_requests(&parting);
}

bool access_issue(struct automaton *automaton, uint32_t statement, struct thread_event *event)
{
    const struct operation *operation = decoder_operation(&automaton->decoder, statement);
    struct parting parting;
    struct access *access = &parting.access;
    access_describe(operation, &automaton->wave, access);
    if (!add_lanes(&parting, automaton, operation, event))
        return false;
    if (!automaton->is_kernel && access->lanes && !parting.piece_count)
        return event_stop(automaton, event, EVENT_STRAY,
                          "accesses memory outside its buffer descriptor's range");
    if (operation->access.returns && access->lanes)
        access_complete(operation, &automaton->wave, access->lanes, &access->data);
    return make_requests(&parting);
}

void access_deliver(struct automaton *automaton, const struct transfer *transfer, const uint64_t *values)
{
    const struct operation *operation = transfer->operation;
    const struct instruction *instruction = automaton->program->statements[transfer->statement].instruction;
    if (opcode_uses_barrier(instruction->opcode)) {
        automaton->wave.scalar[REG_SCC] = *values;
        return;
    }
    const struct operand *result = &instruction->operands[0];
    struct access_data data = {0};
    bool patches = !transfer->is_whole && transfer->lane_bytes >= WORD_BYTES;
    for (unsigned i = 0; patches && i < result->count; i++) {
        const uint32_t *held = automaton_register(automaton, result->reg + i);
        if (operation->access.scalar)
            data.word[0][i] = *held;
        else
            memcpy(data.word[i], held, automaton->wave.lanes * sizeof *held);
    }
    uint64_t lanes = patches || transfer->is_whole ? transfer->lanes : 0;
    for (unsigned i = 0; i < transfer->piece_count; i++) {
        put_value(&data, &transfer->pieces[i], values[i]);
        lanes |= UINT64_C(1) << transfer->pieces[i].lane;
    }
    complete(automaton, operation, transfer->statement, lanes, &data);
}
