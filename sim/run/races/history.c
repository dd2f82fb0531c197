#include "sim/run/races/history.h"

enum { MAX_HISTORY = UINT8_MAX, SLACK = 4 };

static bool is_plain_store(const struct access_record *record)
{
    return record->kind == ACCESS_STORE && record->scope == SCOPE_CU;
}

/* Takes over a reference to `older`. */
static struct history *push(struct history_keeper *keeper, struct history *older,
                            const struct access_record *record, unsigned bytes)
{
    struct history *history = keeper->spare ? keeper->spare : ARENA_NEW(&keeper->arena, struct history, 1);
    keeper->spare = history->next[WALK_ALL];
    *history = (struct history){*record, 1, bytes, older ? older->length + 1 : 1};
    for (unsigned walk = 0; walk < WALK_COUNT; walk++)
        history->next[walk] = history_first(older, walk);
    return history;
}

/* Whatever conflicts with the older of two such accesses conflicts with the newer as well. */
static bool supersedes(const struct access_record *newer, unsigned bytes, const struct history *older)
{
    return newer->wave == older->record.wave && newer->kind == older->record.kind &&
           newer->milestone == older->record.milestone && newer->scope <= older->record.scope &&
           (older->bytes & ~bytes) == 0;
}

/* A plain store always stays. There are four at most, as each overwrites the bytes of those before it. */
static bool is_worth_keeping(const struct history *entry, const struct history *const *kept, unsigned count,
                             const struct history_keeper *keeper)
{
    if (is_plain_store(&entry->record))
        return true;
    uint32_t group_start = entry->record.wave - entry->record.wave % keeper->waves_per_workgroup;
    unsigned alike = 0, neighbours = 0;
    for (unsigned i = 0; i < count; i++) {
        if (supersedes(&kept[i]->record, kept[i]->bytes, entry))
            return false;
        if ((kept[i]->record.kind == ACCESS_LOAD) == (entry->record.kind == ACCESS_LOAD)) {
            alike++;
            neighbours += kept[i]->record.wave - group_start < keeper->waves_per_workgroup;
        }
    }
    return alike < keeper->in_all && neighbours < keeper->per_workgroup;
}

/* A shorter copy, with only the given bytes. */
static struct history *trimmed(struct history_keeper *keeper, const struct history *history, unsigned bytes)
{
    const struct history *kept[MAX_HISTORY];
    unsigned count = 0;
    for (; history; history = history->next[WALK_ALL])
        if ((history->bytes & bytes) && is_worth_keeping(history, kept, count, keeper))
            kept[count++] = history;
    struct history *copy = NULL;
    while (count-- > 0)
        copy = push(keeper, copy, &kept[count]->record, kept[count]->bytes & bytes);
    return copy;
}

struct history *history_after(struct history_keeper *keeper, struct history *history,
                              const struct access_record *record, unsigned bytes)
{
    if (is_plain_store(record))
        return push(keeper, bytes == WHOLE_WORD ? NULL : trimmed(keeper, history, ~bytes), record, bytes);
    if (history && supersedes(record, bytes, history))
        history = history->next[WALK_ALL];
    if (history && history->length > 3 * keeper->in_all + SLACK)
        return push(keeper, trimmed(keeper, history, WHOLE_WORD), record, bytes);
    return push(keeper, history_ref(history, 1), record, bytes);
}

bool history_renew(struct history *history, uint32_t holders, const struct access_record *record,
                   unsigned bytes)
{
    struct history *own = history;
    for (;; own = own->next[WALK_ALL], holders = 1) {
        if (!own || own->references != holders || own->record.kind != ACCESS_ATOMIC ||
            !(own->record.flags & RECORD_ATOMIC_TO_ALL))
            return false;
        if (supersedes(record, bytes, own))
            break;
    }
    /* Every walk takes all of these entries or none, so their links stay as they are. */
    struct access_record carried = *record;
    for (struct history *end = own->next[WALK_ALL]; history != end; history = history->next[WALK_ALL]) {
        struct access_record displaced = history->record;
        unsigned displaced_bytes = history->bytes;
        history->record = carried;
        history->bytes = bytes;
        carried = displaced;
        bytes = displaced_bytes;
    }
    return true;
}
