/* Each part gets a truth table over up to six of the innermost parts, which is one 64-bit word. */
#include "sim/check/values/bitwise.h"

#include <glib.h>

enum { MAX_INPUTS = 6, MAX_PARTS = 32 };

struct nest {
    /* The `opened` ones come first, newest first; the rest are its inputs. */
    const struct value *parts[MAX_PARTS];
    uint64_t tables[MAX_PARTS];
    unsigned opened, count;
};

static bool is_bitwise(const struct value *value)
{
    return value->kind == VALUE_AND || value->kind == VALUE_OR || value->kind == VALUE_XOR;
}

static unsigned index_of(const struct nest *nest, const struct value *value)
{
    unsigned at = 0;
    while (at < nest->count && nest->parts[at] != value)
        at++;
    return at;
}

static void include(struct nest *nest, const struct value *value)
{
    if (!value_is(value, UINT32_MAX) && index_of(nest, value) == nest->count)
        nest->parts[nest->count++] = value;
}

/* Newest first, so that no part is opened before one that contains it. */
static bool open_newest(struct nest *nest)
{
    unsigned newest = nest->count, before = nest->count;
    for (unsigned i = nest->opened; i < nest->count; i++)
        if (is_bitwise(nest->parts[i]) && (newest == before || nest->parts[i]->id > nest->parts[newest]->id))
            newest = i;
    if (newest == before || before + 2 > MAX_PARTS)
        return false;
    const struct value *part = nest->parts[newest];
    include(nest, part->operands[0]);
    include(nest, part->operands[1]);
    if (nest->count - nest->opened - 1 > MAX_INPUTS) {
        nest->count = before;
        return false;
    }
    nest->parts[newest] = nest->parts[nest->opened];
    nest->parts[nest->opened++] = part;
    return true;
}

static uint64_t table_of(const struct nest *nest, enum value_kind kind, const struct value *a,
                         const struct value *b)
{
    uint64_t x = value_is(a, UINT32_MAX) ? UINT64_MAX : nest->tables[index_of(nest, a)];
    uint64_t y = value_is(b, UINT32_MAX) ? UINT64_MAX : nest->tables[index_of(nest, b)];
    return kind == VALUE_AND ? x & y : kind == VALUE_OR ? x | y : x ^ y;
}

const struct value *bitwise_shortcut(struct value_store *store, enum value_kind kind, const struct value *a,
                                     const struct value *b)
{
    static const uint64_t inputs[MAX_INPUTS] = {0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0,
                                                0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000};
    struct nest nest = {0};
    include(&nest, a);
    include(&nest, b);
    while (open_newest(&nest))
        continue;
    for (unsigned i = nest.count; i-- > 0;) {
        const struct value *part = nest.parts[i];
        nest.tables[i] = i >= nest.opened ? inputs[i - nest.opened]
                                          : table_of(&nest, part->kind, part->operands[0], part->operands[1]);
    }
    uint64_t table = table_of(&nest, kind, a, b);
    if (table == 0 || table == UINT64_MAX)
        return value_constant(store, table);
    for (unsigned i = nest.count; i-- > 0;)
        if (nest.tables[i] == table)
            return nest.parts[i];
    return NULL;
}
