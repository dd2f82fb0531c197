#include "sim/litmus/memory/sharing.h"

/* One for LDS, and one for global memory. */
enum { FEWEST_REGIONS = 2, WHOLE_LINE = (1 << LINE_WORDS) - 1 };

void sharing_init(struct sharing *sharing, const struct litmus_test *test, bool has_data)
{
    *sharing = (struct sharing){g_hash_table_new(g_int64_hash, g_int64_equal),
                                g_ptr_array_new_with_free_func(g_free), test, has_data};
}

void sharing_clear(struct sharing *sharing)
{
    g_clear_pointer(&sharing->by_place, g_hash_table_unref);
    g_clear_pointer(&sharing->lines, g_ptr_array_unref);
}

const struct shared_line *sharing_line(const struct sharing *sharing, uint64_t place)
{
    return g_hash_table_lookup(sharing->by_place, &(uint64_t){place_line(place)});
}

static struct shared_line *need_line(struct sharing *sharing, uint64_t place)
{
    struct shared_line *line = g_hash_table_lookup(sharing->by_place, &place);
    if (!line) {
        line = g_new0(struct shared_line, 1);
        line->line = place;
        memset(line->home, PRIVATE_WORD, sizeof line->home);
        g_hash_table_add(sharing->by_place, line);
        g_ptr_array_add(sharing->lines, line);
    }
    return line;
}

static unsigned words_of(uint64_t bytes)
{
    unsigned words = 0;
    for (unsigned word = 0; word < LINE_WORDS; word++)
        words |= (unsigned)((bytes >> word * WORD_BYTES & 0xf) != 0) << word;
    return words;
}

/* A scalar load or a copy keeps no order with its own wave's accesses either. */
static bool is_shared(const struct sharing *sharing, const struct shared_line *line, unsigned word)
{
    FOR_EACH_BIT(writer, line->writers[word]) {
        uint32_t others = (line->readers[word] | line->writers[word]) & ~(1U << writer);
        if (place_space(line->line) == SPACE_LDS)
            others &= litmus_peers(sharing->test, writer);
        if (others || (line->unordered >> word & 1))
            return true;
    }
    return false;
}

/* Returns the words that have changed their group. */
static unsigned part_groups(struct shared_line *line, unsigned words)
{
    uint8_t old[LINE_WORDS];
    memcpy(old, line->group, sizeof old);
    unsigned changed = 0;
    for (unsigned word = 0; word < LINE_WORDS; word++) {
        unsigned first = old[word];
        while (old[first] != old[word] || ((words >> first ^ words >> word) & 1))
            first++;
        changed |= (unsigned)(first != old[word]) << word;
        line->group[word] = first;
    }
    return changed;
}

void sharing_record(struct sharing *sharing, const struct byte_set *bytes, uint32_t threads, unsigned flags)
{
    sharing->writes_seen++;
    FOR_EACH_LINE(at, bytes)
    {
        struct shared_line *line = need_line(sharing, at->line);
        unsigned words = words_of(at->mask), paired = line->paired;
        line->unordered |= flags & USE_UNORDERED ? words : 0;
        line->paired |= flags & USE_WIDE ? words & words >> 1 & 0x5555 : 0;
        unsigned regrouped =
            (flags & USE_SINGLE ? part_groups(line, words) : 0) | (paired ^ line->paired) * 3;
        sharing->is_outdated |= (regrouped & line->synchronising) != 0;
        FOR_EACH_BIT(word, words) {
            (flags & USE_WRITES ? line->writers : line->readers)[word] |= threads;
            if ((flags & USE_WRITES) && (flags & USE_SINGLE) && !line->first_write[word])
                line->first_write[word] = sharing->writes_seen;
            bool is_barrier = place_is_in_grid_barrier(line->line) && line->writers[word];
            if (line->home[word] != PRIVATE_WORD || !(is_barrier || is_shared(sharing, line, word)))
                continue;
            sharing->is_outdated = true;
            line->synchronising |= sharing->has_data && !is_barrier ? 0 : 1U << word;
        }
    }
}

void sharing_promote(struct sharing *sharing, const struct byte_set *a, const struct byte_set *b,
                     bool is_polled)
{
    FOR_EACH_LINE(at, a)
    {
        struct shared_line *line = need_line(sharing, at->line);
        unsigned words = words_of(at->mask & byte_set_mask(b, at->line));
        sharing->is_outdated |= (words & ~line->synchronising) != 0;
        line->synchronising |= words;
        line->polled |= is_polled ? words : 0;
    }
}

bool sharing_is_polled(const struct sharing *sharing, uint64_t place)
{
    return sharing_line(sharing, place)->polled >> (place % LINE_BYTES / WORD_BYTES) & 1;
}

static bool add_location(struct sharing *sharing, struct byte_tables *tables, struct litmus_test *test,
                         struct shared_line *line, unsigned words)
{
    if (test->location_count == LITMUS_MAX_LOCATIONS - FEWEST_REGIONS)
        return false;
    unsigned first = __builtin_ctz(words);
    bool is_block = words >> first > 3;
    uint64_t place = line->line + (uint64_t)first * WORD_BYTES;
    struct location *location = &test->locations[test->location_count];
    *location = (struct location){.kind = MEMORY_COHERENT,
                                  place_space(place) == SPACE_LDS,
                                  words >> first == 3,
                                  .is_block = is_block,
                                  .address = place_address(is_block ? line->line : place)};
    uint8_t initial[LINE_BYTES], own[LINE_BYTES] = {0};
    initial_line(tables, line->line, initial);
    FOR_EACH_BIT(word, words) {
        memcpy(own + (word - (is_block ? 0 : first)) * WORD_BYTES, initial + word * WORD_BYTES, WORD_BYTES);
        line->home[word] = test->location_count;
    }
    location->initial = location_pack(tables, location, own);
    sharing->lds_homes |= location->in_lds ? LOCATION_BIT(test->location_count) : 0;
    test->location_count++;
    return true;
}

static unsigned with_partners(const struct shared_line *line, unsigned words)
{
    return words | ((words | words >> 1) & line->paired) * 3;
}

static bool has_synchronising_words(const struct sharing *sharing, uint64_t place)
{
    const struct shared_line *line = sharing_line(sharing, place);
    return line && line->synchronising;
}

/* An access to many values is performed in at least two parts, so that a reader can see it torn. */
static bool add_locations(struct sharing *sharing, struct byte_tables *tables, struct litmus_test *test,
                          struct shared_line *line)
{
    bool has_neighbour = has_synchronising_words(sharing, line->line - LINE_BYTES) ||
                         has_synchronising_words(sharing, line->line + LINE_BYTES);
    for (unsigned left = with_partners(line, line->synchronising), words; left; left &= ~words) {
        unsigned first = __builtin_ctz(left), head = with_partners(line, 1U << first);
        words = 0;
        FOR_EACH_BIT(word, left)
            words |= (unsigned)(line->group[word] == line->group[first]) << word;
        words = with_partners(line, words);
        bool is_split = words != head && !(words == WHOLE_LINE && has_neighbour);
        if (!add_location(sharing, tables, test, line, is_split ? head : words) ||
            (is_split && !add_location(sharing, tables, test, line, words & ~head)))
            return false;
    }
    return true;
}

/* Words that the same access first wrote, and the same threads use, get one region while there are enough. */
static void add_regions(struct sharing *sharing, enum space space, unsigned first, unsigned count)
{
    struct intern_table kinds = {0};
    for (unsigned i = 0; i < sharing->lines->len; i++) {
        struct shared_line *line = sharing->lines->pdata[i];
        for (unsigned word = 0; word < LINE_WORDS && place_space(line->line) == space; word++) {
            if (line->home[word] != PRIVATE_WORD || !is_shared(sharing, line, word))
                continue;
            uint32_t kind[] = {line->first_write[word], line->readers[word], line->writers[word]};
            line->home[word] = first + intern(&kinds, kind, sizeof kind) % count;
            sharing->lds_homes |= space == SPACE_LDS ? LOCATION_BIT(line->home[word]) : 0;
        }
    }
    intern_clear(&kinds);
}

bool sharing_lay_out(struct sharing *sharing, struct byte_tables *tables, struct litmus_test *test)
{
    test->location_count = 0;
    sharing->lds_homes = 0;
    sharing->is_outdated = false;
    bool has_lds = false, fits = true;
    for (unsigned i = 0; i < sharing->lines->len; i++) {
        struct shared_line *line = sharing->lines->pdata[i];
        memset(line->home, PRIVATE_WORD, sizeof line->home);
        has_lds |= place_space(line->line) == SPACE_LDS;
        fits = fits && add_locations(sharing, tables, test, line);
    }
    unsigned left = LITMUS_MAX_LOCATIONS - test->location_count, in_lds = has_lds ? left / 2 : 1;
    add_regions(sharing, SPACE_LDS, test->location_count, in_lds);
    add_regions(sharing, SPACE_GLOBAL, test->location_count + in_lds, left - in_lds);
    return fits;
}
