#include "sim/litmus/threads/pieces.h"

#include <inttypes.h>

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

bool placer_check_bounds(struct piece_placer *placer, enum space space, uint64_t address, bool is_atomic)
{
    struct automaton *automaton = placer->automaton;
    const struct prepared_launch *launch = automaton->surroundings->test->launch;
    unsigned size = placer->size;
    if (!launch && space == SPACE_SCRATCH)
        return event_stop(automaton, placer->event, EVENT_UNDECIDED,
                          "uses scratch memory, which a litmus test does not have");
    if (space == SPACE_LDS && automaton->is_host)
        return event_stop(automaton, placer->event, EVENT_STRAY, "is a host thread, and cannot reach LDS");
    if (!launch)
        return address == place_address(address) ||
               event_stop(automaton, placer->event, EVENT_STRAY,
                          "accesses address 0x%" PRIx64 ", where no location starts", address);
    const struct memory *memory = launch->launch.memory;
    if (space == SPACE_GLOBAL && !region_holds(placer->region, address, size))
        placer->region = memory_nearest(memory, address);
    bool is_inside = space == SPACE_LDS       ? address + size <= launch->layout.lds_limit
                     : space == SPACE_SCRATCH ? address + size <= launch->scratch_bytes
                                              : region_holds(placer->region, address, size) ||
                                                    (memory->is_boundless && address >> 48 == 0);
    if (is_inside && (!is_atomic || address % size == 0))
        return true;
    g_autofree char *place = space_describe(memory, space, address);
    return event_stop(automaton, placer->event, EVENT_STRAY, "accesses %u byte%s at %s, which is %s", size,
                      plural(size), place, is_inside ? "not aligned for an atomic" : "out of bounds");
}

/* A litmus file has no memory but its locations. */
static bool find_location(const struct piece_placer *placer, struct piece *piece, uint64_t start)
{
    const struct litmus_test *test = placer->automaton->surroundings->test;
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
    if (first >= 0 && in_lds && placer->size == sizeof(uint64_t))
        return event_stop(placer->automaton, placer->event, EVENT_STRAY,
                          "accesses 8 bytes of %s; declare it as 'lds uint64_t %s'",
                          test->locations[first].name, test->locations[first].name);
    if (first >= 0 && !test->locations[first].array_length)
        return event_stop(
            placer->automaton, placer->event, EVENT_UNDECIDED,
            "accesses more than one location; outside an array, an access is of at most 8 bytes");
    return event_stop(placer->automaton, placer->event, EVENT_STRAY,
                      "accesses %saddress 0x%" PRIx64 ", where no location starts", in_lds ? "LDS " : "",
                      address);
}

bool placer_find_home(struct piece_placer *placer, struct piece *piece, uint64_t start)
{
    if (!placer->automaton->is_kernel)
        return find_location(placer, piece, start);
    if (placer->line_place != place_line(piece->place))
        placer->line = sharing_line(&placer->automaton->surroundings->sharing,
                                    placer->line_place = place_line(piece->place));
    piece->home = line_home(placer->line, piece->place);
    return true;
}

const struct byte_set *pieces_bytes(struct automaton *automaton, const struct piece *pieces, unsigned count)
{
    if (!automaton->is_kernel || count == 0)
        return NULL;
    g_autoptr(GArray) bytes = g_array_new(FALSE, FALSE, sizeof(struct line_bytes));
    for (unsigned i = 0; i < count; i++)
        byte_list_add(bytes, pieces[i].place, pieces[i].size);
    return byte_set_take(&automaton->surroundings->bytes, bytes);
}

const struct transfer *transfer_intern(struct automaton *automaton, const struct transfer *head,
                                       const struct piece *pieces, unsigned count)
{
    union {
        struct transfer transfer;
        char room[sizeof *head + MAX_PIECES * sizeof *pieces];
    } draft;
    draft.transfer = *head;
    draft.transfer.piece_count = count;
    memcpy(draft.transfer.pieces, pieces, count * sizeof *pieces);
    return intern_copy(&automaton->transfers, &draft, sizeof *head + count * sizeof *pieces);
}

struct request request_for(struct automaton *automaton, struct transfer *head, const struct piece *pieces,
                           unsigned count)
{
    static const uint8_t kinds[] = {
        [ACCESS_LOAD] = REQUEST_LOAD, [ACCESS_STORE] = REQUEST_STORE, [ACCESS_ATOMIC] = REQUEST_ATOMIC};
    head->bytes = pieces_bytes(automaton, pieces, count);
    for (unsigned i = 0; i < count; i++)
        head->homes |= LOCATION_BIT(pieces[i].home);
    struct request request = automaton->sites[head->statement].request;
    request.transfer = transfer_intern(automaton, head, pieces, count);
    request.kind = kinds[head->operation->access.kind];
    request.returns = head->operation->access.returns;
    request.is_data = piece_key(automaton, pieces) >= LITMUS_MAX_LOCATIONS;
    request.location = pieces->home;
    if (place_space(pieces->place) == SPACE_LDS) {
        request.path = PATH_LDS;
        request.counter = request_is_copy(&request) ? request.counter : COUNTER_DS;
        request.caches = 0;
    }
    return request;
}
