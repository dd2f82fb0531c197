#include "sim/litmus/threads/accesses.h"

#include "sim/litmus/threads/nodes.h"

#include <inttypes.h>

/* What a result holds meanwhile, so that a poll forgets what it last read. Few reads give this, so the node
 * after a reply is nearly always another. */
#define NOT_YET_ARRIVED UINT64_C(0xa5c3a5c3a5c3a5c3)

/* An access on its way to being requests. */
struct parting {
    struct automaton *automaton;
    const struct litmus_test *test;
    struct thread_event *event;
    const struct operation *operation;
    struct access access;
    const struct region *region;    /* The latest that held an address. */
    const struct shared_line *line; /* The latest that was looked up, at `line_place`. */
    uint64_t line_place;
    bool has_private;
    unsigned piece_count; /* Of those that are not private. */
    struct piece pieces[MAX_PIECES];
};

bool event_stop(struct automaton *automaton, struct thread_event *event, enum event_kind kind,
                const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *why = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    event->kind = kind;
    event->why = arena_string(&automaton->events, why, strlen(why));
    return false;
}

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

/* A litmus file has no memory but its locations. */
static bool find_location(struct parting *parting, struct piece *piece, uint64_t start)
{
    const struct litmus_test *test = parting->test;
    bool in_lds = place_space(piece->place) == SPACE_LDS;
    uint64_t address = place_address(piece->place);
    for (unsigned i = 0; i < test->location_count; i++) {
        const struct location *at = &test->locations[i];
        bool may_be_wide = !at->in_lds && !at->array_length && at->address == start;
        uint64_t size = may_be_wide ? sizeof(uint64_t) : location_size(at);
        if (at->in_lds != in_lds || address - at->address >= size)
            continue;
        bool is_foreign = address != start && at->address > start && !at->element;
        if (is_foreign || address - at->address + piece->size > size)
            break;
        piece->home = i;
        return true;
    }
    int first = litmus_location_at(test, in_lds, start);
    if (first >= 0 && in_lds && parting->access.size == sizeof(uint64_t))
        return event_stop(parting->automaton, parting->event, EVENT_STRAY,
                          "accesses 8 bytes of %s; declare it as 'lds uint64_t %s'",
                          test->locations[first].name, test->locations[first].name);
    if (first >= 0 && !test->locations[first].array_length)
        return event_stop(
            parting->automaton, parting->event, EVENT_UNDECIDED,
            "accesses more than one location; outside an array, an access is of at most 8 bytes");
    return event_stop(parting->automaton, parting->event, EVENT_STRAY,
                      "accesses %saddress 0x%" PRIx64 ", where no location starts", in_lds ? "LDS " : "",
                      address);
}

static void perform_private(struct parting *parting, const struct piece *piece)
{
    struct automaton *automaton = parting->automaton;
    const struct access_form *form = &parting->operation->access;
    uint8_t *bytes = store_at(&automaton->private_memory, piece->place, form->kind != ACCESS_LOAD);
    put_value(&parting->access.data, piece, piece_perform(parting->operation, piece, bytes));
    enum private_use use = form->kind != ACCESS_LOAD ? PRIVATE_WRITE
                           : form->scalar            ? PRIVATE_SCALAR_READ
                                                     : PRIVATE_READ;
    if (place_space(piece->place) != SPACE_SCRATCH)
        byte_list_add(automaton->touched[use], piece->place, piece->size);
    parting->has_private = true;
}

static bool add_piece(struct parting *parting, struct piece piece, uint64_t start)
{
    if (!parting->automaton->is_kernel) {
        if (!find_location(parting, &piece, start))
            return false;
    } else {
        if (parting->line_place != place_line(piece.place))
            parting->line = sharing_line(&parting->automaton->surroundings->sharing,
                                         parting->line_place = place_line(piece.place));
        piece.home = line_home(parting->line, piece.place);
    }
    if (piece.home == PRIVATE_WORD) {
        perform_private(parting, &piece);
    } else {
        put_value(&parting->access.data, &piece, NOT_YET_ARRIVED);
        parting->pieces[parting->piece_count++] = piece;
    }
    return true;
}

static bool check_bounds(struct parting *parting, enum space space, uint64_t address)
{
    struct automaton *automaton = parting->automaton;
    const struct prepared_launch *launch = parting->test->launch;
    unsigned size = parting->access.size;
    if (!launch && space == SPACE_SCRATCH)
        return event_stop(automaton, parting->event, EVENT_UNDECIDED,
                          "uses scratch memory, which a litmus test does not have");
    if (space == SPACE_LDS && automaton->is_host)
        return event_stop(automaton, parting->event, EVENT_STRAY, "is a host thread, and cannot reach LDS");
    if (!launch)
        return address == place_address(address) ||
               event_stop(automaton, parting->event, EVENT_STRAY,
                          "accesses address 0x%" PRIx64 ", where no location starts", address);
    const struct memory *memory = launch->launch.memory;
    if (space == SPACE_GLOBAL && !region_holds(parting->region, address, size))
        parting->region = memory_nearest(memory, address);
    bool is_inside = space == SPACE_LDS       ? address + size <= launch->layout.lds_limit
                     : space == SPACE_SCRATCH ? address + size <= launch->scratch_bytes
                                              : region_holds(parting->region, address, size) ||
                                                    (memory->is_boundless && address >> 48 == 0);
    bool is_aligned = parting->operation->access.kind != ACCESS_ATOMIC || address % size == 0;
    if (is_inside && is_aligned)
        return true;
    g_autofree char *place = space_describe(memory, space, address);
    return event_stop(automaton, parting->event, EVENT_STRAY, "accesses %u byte%s at %s, which is %s", size,
                      size == 1 ? "" : "s", place, is_inside ? "not aligned for an atomic" : "out of bounds");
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
    if (!check_bounds(parting, space, start))
        return false;
    if (parting->operation->access.kind == ACCESS_ATOMIC) {
        struct atomic_operands operands = atomic_operands(parting->operation, access, part, lane);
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

/* Pieces share a request if they have one location, or are data in one space. */
static unsigned request_key(const struct parting *parting, const struct piece *piece)
{
    return piece->home < parting->test->location_count ? piece->home
                                                       : LITMUS_MAX_LOCATIONS + place_space(piece->place);
}

/* Takes the first piece, and all that go with it, off the list. */
static struct request take_request(struct parting *parting, bool is_first)
{
    struct automaton *automaton = parting->automaton;
    union {
        struct transfer transfer;
        char room[sizeof(struct transfer) + sizeof parting->pieces];
    } draft;
    struct transfer *transfer = &draft.transfer;
    *transfer = (struct transfer){parting->operation, .lanes = parting->access.lanes,
                                  parting->event->statement, .lane_bytes = parting->access.size};
    g_autoptr(GArray) bytes =
        automaton->is_kernel ? g_array_new(FALSE, FALSE, sizeof(struct line_bytes)) : NULL;
    unsigned key = request_key(parting, parting->pieces), left = 0;
    for (const struct piece *piece = parting->pieces; piece < parting->pieces + parting->piece_count;
         piece++) {
        if (request_key(parting, piece) != key) {
            parting->pieces[left++] = *piece;
            continue;
        }
        transfer->pieces[transfer->piece_count++] = *piece;
        transfer->homes |= LOCATION_BIT(piece->home);
        if (bytes)
            byte_list_add(bytes, piece->place, piece->size);
    }
    parting->piece_count = left;
    transfer->is_whole = is_first && left == 0 && !parting->has_private;
    transfer->bytes = bytes ? byte_set_take(&automaton->surroundings->bytes, bytes) : NULL;

    struct request request = automaton->sites[transfer->statement].request;
    request.transfer = intern_copy(&automaton->transfers, transfer,
                                   sizeof *transfer + transfer->piece_count * sizeof(struct piece));
    request.is_data = key >= LITMUS_MAX_LOCATIONS;
    request.location = transfer->pieces[0].home;
    if (place_space(transfer->pieces[0].place) == SPACE_LDS) {
        request.path = PATH_LDS;
        request.counter = COUNTER_DS;
        request.caches = 0;
    }
    return request;
}

/* A part is delivered by writing its bytes over those of the result, so each must have its place there. */
static bool can_be_parted(const struct parting *parting, const struct transfer *transfer)
{
    const struct opcode *opcode = parting->operation->instruction->opcode;
    if (transfer->is_whole || !parting->operation->access.returns)
        return true;
    for (unsigned i = 0; i < transfer->piece_count && transfer->lane_bytes < WORD_BYTES; i++)
        if (transfer->pieces[i].size != transfer->lane_bytes)
            return false;
    return !(opcode->traits & (OPCODE_TRANSPOSES | OPCODE_FORMATTED));
}

static bool make_requests(struct parting *parting)
{
    struct thread_event *event = parting->event;
    struct request requests[LITMUS_MAX_LOCATIONS + SPACE_COUNT];
    if (parting->automaton->is_kernel && parting->piece_count) {
        g_autoptr(GArray) bytes = g_array_new(FALSE, FALSE, sizeof(struct line_bytes));
        for (unsigned i = 0; i < parting->piece_count; i++)
            byte_list_add(bytes, parting->pieces[i].place, parting->pieces[i].size);
        event->accessed = byte_set_take(&parting->automaton->surroundings->bytes, bytes);
    }
    for (; parting->piece_count; event->request_count++) {
        struct request *request = &requests[event->request_count];
        *request = take_request(parting, event->request_count == 0);
        request->part = event->request_count;
        if (!can_be_parted(parting, request->transfer))
            return event_stop(parting->automaton, event, EVENT_UNDECIDED,
                              "rearranges what it loads from words that are shared in different ways");
    }
    if (event->request_count)
        event->requests =
            arena_copy(&parting->automaton->events, requests, event->request_count * sizeof *requests);
    return true;
}

bool access_issue(struct automaton *automaton, uint32_t statement, struct thread_event *event)
{
    struct parting parting;
    parting.automaton = automaton;
    parting.test = automaton->surroundings->test;
    parting.event = event;
    parting.operation = decoder_operation(&automaton->decoder, statement);
    parting.region = NULL;
    parting.line_place = UINT64_MAX;
    parting.has_private = false;
    parting.piece_count = 0;
    struct access *access = &parting.access;
    access_describe(parting.operation, &automaton->wave, access);
    for (unsigned part = 0; part < access->part_count; part++)
        for (enum space space = 0; space < SPACE_COUNT; space++)
            FOR_EACH_LANE(lane, access->parts[part].lanes[space])
                if (!add_lane(&parting, part, space, lane))
                    return false;
    if (!automaton->is_kernel && access->lanes && !parting.piece_count)
        return event_stop(automaton, event, EVENT_STRAY,
                          "accesses memory outside its buffer descriptor's range");
    if (parting.operation->access.returns && access->lanes)
        access_complete(parting.operation, &automaton->wave, access->lanes, &access->data);
    return make_requests(&parting);
}

void access_deliver(struct automaton *automaton, const struct transfer *transfer, const uint64_t *values)
{
    const struct operation *operation = transfer->operation;
    const struct operand *result = &operation->instruction->operands[0];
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
    access_complete(operation, &automaton->wave, lanes, &data);
}
