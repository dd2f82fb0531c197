#include "isa/parser/modifier.h"

#include "base/suggest.h"
#include "isa/parser/named_values.h"

/* A list's value is how many bits each of its items takes. */
enum syntax { BITS = 1, PAIRS = 2, TRIPLES = 3, FLAG, NUMBER, NAME, IGNORED };

static const struct {
    char spelling[20];
    uint8_t length;
    uint8_t syntax;
} modifiers[] = {
#define X(identifier, spelling, syntax) {spelling, sizeof(spelling) - 1, syntax},
    MODIFIER_LIST(X)
#undef X
};

static const struct named_number scopes[] = {
    {"SCOPE_CU", SCOPE_CU}, {"SCOPE_SE", SCOPE_SE}, {"SCOPE_DEV", SCOPE_DEV}, {"SCOPE_SYS", SCOPE_SYS}, {0},
};

static const struct named_number hints[] = {
    {"DEFAULT", 0},
    {"LOAD_RT", 0},
    {"LOAD_NT", 1},
    {"LOAD_HT", 2},
    {"LOAD_LU", 3},
    {"LOAD_BYPASS", 3},
    {"LOAD_NT_RT", 4},
    {"LOAD_RT_NT", 5},
    {"LOAD_NT_HT", 6},
    {"STORE_RT", 0},
    {"STORE_NT", 1},
    {"STORE_HT", 2},
    {"STORE_WB", 3},
    {"STORE_RT_WB", 3},
    {"STORE_BYPASS", 3},
    {"STORE_NT_RT", 4},
    {"STORE_RT_NT", 5},
    {"STORE_NT_HT", 6},
    {"STORE_NT_WB", 7},
    {"ATOMIC_RT", 0},
    {"ATOMIC_RETURN", 1},
    {"ATOMIC_RT_RETURN", 1},
    {"ATOMIC_NT", 2},
    {"ATOMIC_NT_RETURN", 3},
    {"ATOMIC_CASCADE_RT", 4},
    {"ATOMIC_CASCADE_NT", 6},
    {"ATOMIC_0x4", 4},
    {"ATOMIC_0x5", 5},
    {"ATOMIC_0x6", 6},
    {"ATOMIC_0x7", 7},
    {0},
};

static const struct named_number unused_bits[] = {
    {"PAD", 0}, {"SEXT", 1}, {"PRESERVE", UNUSED_PRESERVE}, {0}};

static const struct named_number selections[] = {
    {"BYTE_0", 0}, {"BYTE_1", 1}, {"BYTE_2", 2},           {"BYTE_3", 3},
    {"WORD_0", 4}, {"WORD_1", 5}, {"DWORD", SELECT_DWORD}, {0},
};

static const struct named_number matrix_formats[] = {
    {"FP8", MATRIX_FP8}, {"BF8", MATRIX_BF8}, {"FP6", MATRIX_FP6},
    {"BF6", MATRIX_BF6}, {"FP4", MATRIX_FP4}, {0},
};

static const struct named_number matrix_scales[] = {
    {"ROW0", 0}, {"ROW1", 1}, {"FMT_E8", SCALE_E8M0}, {"FMT_E5M3", SCALE_E5M3}, {"FMT_E4M3", SCALE_E4M3}, {0},
};

const char *scope_name(enum scope scope)
{
    return scopes[scope].name;
}

int modifier_named(struct span word)
{
    for (int id = 0; id < MODIFIER_COUNT; id++)
        if (modifiers[id].length == word.length && modifiers[id].spelling[0] == (*word.start | ' ') &&
            span_is(word, modifiers[id].spelling))
            return id;
    return span_is(word, "inst_offset") ? MODIFIER_OFFSET : -1;
}

bool modifier_is_flag(enum modifier_id id)
{
    return modifiers[id].syntax == FLAG;
}

char *modifier_suggest(struct span typed)
{
    struct suggestion suggestion = suggestion_for(typed);
    for (int id = 0; id < MODIFIER_COUNT; id++)
        suggestion_consider(&suggestion, span_of(modifiers[id].spelling));
    return suggestion_phrase(&suggestion);
}

static bool parse_list(struct cursor *cursor, struct symbols *symbols, unsigned item_bits, int64_t *value)
{
    if (!cursor_expect(cursor, '['))
        return false;
    unsigned items = 0;
    do {
        int64_t item;
        if (!expression_constant(cursor, symbols, 0, (1 << item_bits) - 1, &item))
            return false;
        *value |= item << (items++ * item_bits);
    } while (items < 8 && cursor_accept(cursor, ','));
    return cursor_expect(cursor, ']');
}

/* A name, a number or a bracketed list of names, none of which bears on memory order. */
static bool skip_value(struct cursor *cursor)
{
    bool is_list = cursor_accept(cursor, '[');
    do {
        if (cursor_word(cursor).length == 0)
            return cursor_fail_expecting(cursor, "a value");
    } while (is_list && cursor_accept(cursor, ','));
    return !is_list || cursor_expect(cursor, ']');
}

static bool parse_value(struct cursor *cursor, struct symbols *symbols, enum modifier_id id, int64_t *value)
{
    if ((id == MODIFIER_SCOPE || id == MODIFIER_DST_UNUSED) && g_ascii_isdigit(cursor_peek(cursor)))
        return expression_constant(cursor, symbols, 0, 3, value);
    if (id == MODIFIER_SCOPE)
        return named_number_parse(cursor, scopes, "", "a scope", value);
    if (id == MODIFIER_TH)
        return named_number_parse(cursor, hints, "TH_", "a temporal hint", value);
    if (id == MODIFIER_DST_UNUSED)
        return named_number_parse(cursor, unused_bits, "UNUSED_", "a value of dst_unused", value);
    if (id == MODIFIER_DST_SEL)
        return named_number_parse(cursor, selections, "", "a value of dst_sel", value);
    if ((id == MODIFIER_MATRIX_A_FMT || id == MODIFIER_MATRIX_B_FMT) && g_ascii_isalpha(cursor_peek(cursor)))
        return named_number_parse(cursor, matrix_formats, "MATRIX_FMT_", "a matrix format", value);
    if (id >= MODIFIER_MATRIX_A_SCALE && id <= MODIFIER_MATRIX_B_SCALE_FMT &&
        g_ascii_isalpha(cursor_peek(cursor)))
        return named_number_parse(cursor, matrix_scales, "MATRIX_SCALE_", "a row or format of scales", value);
    if (modifiers[id].syntax == IGNORED)
        return skip_value(cursor);
    if (modifiers[id].syntax <= TRIPLES)
        return parse_list(cursor, symbols, modifiers[id].syntax, value);
    if (id == MODIFIER_OFFSET && (cursor_peek(cursor) | ' ') == 's' &&
        span_is(cursor_upcoming(cursor), "swizzle"))
        return named_value_parse(cursor, symbols, cursor_word(cursor), value);
    return expression_constant(cursor, symbols, INT32_MIN, UINT32_MAX, value);
}

bool modifier_parse_value(struct cursor *cursor, struct symbols *symbols, struct modifier *modifier)
{
    int64_t value = modifier_is_flag(modifier->id);
    if (!value && !(cursor_expect(cursor, ':') && parse_value(cursor, symbols, modifier->id, &value)))
        return false;
    modifier->value = modifier->id == MODIFIER_BOUND_CTRL ? 1 : (int32_t)value;
    return true;
}
