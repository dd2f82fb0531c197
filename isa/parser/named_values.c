#include "isa/parser/named_values.h"

#include "base/suggest.h"

static const struct named_number hardware_registers[] = {
    {"MODE", HWREG_MODE},
    {"STATUS", HWREG_STATUS},
    {"TRAPSTS", HWREG_TRAPSTS},
    {"HW_ID", 4},
    {"STATE_PRIV", HWREG_STATE_PRIV},
    {"GPR_ALLOC", 5},
    {"LDS_ALLOC", 6},
    {"IB_STS", 7},
    {"PERF_SNAPSHOT_DATA", 10},
    {"PERF_SNAPSHOT_PC_LO", 11},
    {"PERF_SNAPSHOT_PC_HI", 12},
    {"SH_MEM_BASES", 15},
    {"PERF_SNAPSHOT_DATA1", 15},
    {"PERF_SNAPSHOT_DATA2", 16},
    {"TBA_LO", 16},
    {"TBA_HI", 17},
    {"EXCP_FLAG_PRIV", HWREG_EXCP_FLAG_PRIV},
    {"EXCP_FLAG_USER", HWREG_EXCP_FLAG_USER},
    {"TMA_LO", 18},
    {"TMA_HI", 19},
    {"TRAP_CTRL", 19},
    {"FLAT_SCR_LO", 20},
    {"SCRATCH_BASE_LO", HWREG_SCRATCH_BASE_LO},
    {"XCC_ID", 20},
    {"FLAT_SCR_HI", 21},
    {"SCRATCH_BASE_HI", 21},
    {"SQ_PERF_SNAPSHOT_DATA", 21},
    {"SQ_PERF_SNAPSHOT_DATA1", 22},
    {"XNACK_MASK", 22},
    {"HW_ID1", HWREG_HW_ID1},
    {"SQ_PERF_SNAPSHOT_PC_LO", 23},
    {"HW_ID2", 24},
    {"SQ_PERF_SNAPSHOT_PC_HI", 24},
    {"POPS_PACKER", 25},
    {"SCHED_MODE", HWREG_SCHED_MODE},
    {"IB_STS2", HWREG_IB_STS2},
    {"SHADER_CYCLES", 29},
    {"SHADER_CYCLES_LO", HWREG_SHADER_CYCLES_LO},
    {"SHADER_CYCLES_HI", HWREG_SHADER_CYCLES_HI},
    {"DVGPR_ALLOC_LO", 31},
    {"DVGPR_ALLOC_HI", 32},
    {"XNACK_STATE_PRIV", 33},
    {0},
};

static const struct named_number messages[] = {
    {"INTERRUPT", 1},
    {"GS", 2},
    {"HS_TESSFACTOR", 2},
    {"GS_DONE", 3},
    {"DEALLOC_VGPRS", MESSAGE_DEALLOC_VGPRS},
    {"SAVEWAVE", 4},
    {"STALL_WAVE_GEN", 5},
    {"HALT_WAVES", 6},
    {"ORDERED_PS_DONE", 7},
    {"EARLY_PRIM_DEALLOC", 8},
    {"GS_ALLOC_REQ", 9},
    {"GET_DOORBELL", 10},
    {"SAVEWAVE_HAS_TDM", 10},
    {"GET_DDID", 11},
    {"SYSMSG", 15},
    {"RTN_GET_DOORBELL", 128},
    {"RTN_GET_DDID", 129},
    {"RTN_GET_TMA", 130},
    {"RTN_GET_REALTIME", 131},
    {"RTN_SAVE_WAVE", 132},
    {"RTN_GET_TBA", 133},
    {"RTN_GET_TBA_TO_PC", 134},
    {"RTN_GET_SE_AID_ID", 135},
    {"RTN_GET_CLUSTER_BARRIER_STATE", 136},
    {"RTN_SAVE_WAVE_HAS_TDM", 152},
    {0},
};

static const struct named_number message_operations[] = {
    {"GS_OP_NOP", 0},
    {"GS_OP_CUT", 1},
    {"GS_OP_EMIT", 2},
    {"GS_OP_EMIT_CUT", 3},
    {"SYSMSG_OP_ECC_ERR_INTERRUPT", 1},
    {"SYSMSG_OP_REG_RD", 2},
    {"SYSMSG_OP_HOST_TRAP_ACK", 3},
    {"SYSMSG_OP_TTRACE_PC", 4},
    {0},
};

static const struct named_number indexed_operands[] = {
    {"SRC0", 1}, {"SRC1", 2}, {"SRC2", 4}, {"DST", 8}, {0}};

static const struct named_number delay_causes[] = {
    {"NO_DEP", 0},
    {"VALU_DEP_1", 1},
    {"VALU_DEP_2", 2},
    {"VALU_DEP_3", 3},
    {"VALU_DEP_4", 4},
    {"TRANS32_DEP_1", 5},
    {"TRANS32_DEP_2", 6},
    {"TRANS32_DEP_3", 7},
    {"FMA_ACCUM_CYCLE_1", 8},
    {"SALU_CYCLE_1", 9},
    {"SALU_CYCLE_2", 10},
    {"SALU_CYCLE_3", 11},
    {0},
};

static const struct named_number delay_skips[] = {
    {"SAME", 0}, {"NEXT", 1}, {"SKIP_1", 2}, {"SKIP_2", 3}, {"SKIP_3", 4}, {"SKIP_4", 5}, {0},
};

static const struct named_number delay_shifts[] = {{"instid0", 0}, {"instskip", 4}, {"instid1", 7}, {0}};

enum swizzle { QUAD_PERM, BITMASK_PERM, SWAP, REVERSE, BROADCAST, FFT, ROTATE };

static const struct named_number swizzles[] = {
    {"QUAD_PERM", QUAD_PERM}, {"BITMASK_PERM", BITMASK_PERM},
    {"SWAP", SWAP},           {"REVERSE", REVERSE},
    {"BROADCAST", BROADCAST}, {"FFT", FFT},
    {"ROTATE", ROTATE},       {0},
};

/* A stem and `count` numbers after it, or the stem alone where `count` is 0. */
static const struct {
    const char *stem;
    int first, count;
} keywords[] = {
    {"mrtz", 8, 0},
    {"mrt", 0, 8},
    {"null", 9, 0},
    {"pos", EXPORT_POSITION, 5},
    {"prim", EXPORT_PRIMITIVE, 0},
    {"dual_src_blend", EXPORT_DUAL_SOURCE, 2},
    {"param", EXPORT_PARAMETER, 32},
    {"attr", 0, 64},
    {"p10", 0, 0},
    {"p20", 1, 0},
    {"p0", 2, 0},
};

static struct span without_prefix(struct span word, const char *prefix)
{
    return span_starts_with(word, prefix) ? span_between(word.start + strlen(prefix), span_end(word)) : word;
}

bool named_number_parse(struct cursor *cursor, const struct named_number *names, const char *prefix,
                        const char *what, int64_t *value)
{
    struct span word = cursor_word(cursor), name = without_prefix(without_prefix(word, prefix), "WAVE_");
    for (const struct named_number *named = names; named->name; named++)
        if (span_is(name, named->name)) {
            *value = named->value;
            return true;
        }
    if (word.length == 0)
        return cursor_fail_expecting(cursor, what);
    struct suggestion suggestion = suggestion_for(name);
    for (const struct named_number *named = names; named->name; named++)
        suggestion_consider(&suggestion, span_of(named->name));
    if (suggestion.best.length)
        return cursor_fail(cursor, word, "'%.*s' is not %s; did you mean '%s%s'?", SPAN_ARGS(word), what,
                           prefix, suggestion.best.start);
    return cursor_fail(cursor, word, "'%.*s' is not %s", SPAN_ARGS(word), what);
}

static bool name_or_number(struct cursor *cursor, struct symbols *symbols, const struct named_number *names,
                           const char *prefix, const char *what, int64_t *value)
{
    struct span word = cursor_upcoming(cursor);
    if (word.length && g_ascii_isalpha(*word.start) && symbols_get(symbols, word)->kind != SYMBOL_CONSTANT)
        return named_number_parse(cursor, names, prefix, what, value);
    return expression_constant(cursor, symbols, 0, UINT8_MAX, value);
}

static bool next_argument(struct cursor *cursor, struct symbols *symbols, int least, int most, int64_t *value)
{
    return cursor_expect(cursor, ',') && expression_constant(cursor, symbols, least, most, value);
}

static bool parse_hwreg(struct cursor *cursor, struct symbols *symbols, int64_t *value)
{
    int64_t id, offset = 0, width = 32;
    if (!name_or_number(cursor, symbols, hardware_registers, "HW_REG_", "a hardware register", &id))
        return false;
    if (cursor_peek(cursor) == ',' &&
        !(next_argument(cursor, symbols, 0, 31, &offset) && next_argument(cursor, symbols, 1, 32, &width)))
        return false;
    *value = id | offset << 6 | (width - 1) << 11;
    return true;
}

static bool parse_sendmsg(struct cursor *cursor, struct symbols *symbols, int64_t *value)
{
    int64_t id, operation = 0, stream = 0;
    if (!name_or_number(cursor, symbols, messages, "MSG_", "a message", &id) ||
        (cursor_accept(cursor, ',') &&
         !name_or_number(cursor, symbols, message_operations, "", "a message operation", &operation)) ||
        (cursor_peek(cursor) == ',' && !next_argument(cursor, symbols, 0, 3, &stream)))
        return false;
    *value = id | operation << 4 | stream << 8;
    return true;
}

static bool parse_gpr_idx(struct cursor *cursor, struct symbols *symbols, int64_t *value)
{
    *value = 0;
    for (int64_t bit; cursor_peek(cursor) != ')'; cursor_accept(cursor, ',')) {
        if (!name_or_number(cursor, symbols, indexed_operands, "", "SRC0, SRC1, SRC2 or DST", &bit))
            return false;
        *value |= bit;
    }
    return true;
}

/* The lane to read is ((own & and) | or) ^ xor. */
static int64_t swizzle_masks(int64_t and_mask, int64_t or_mask, int64_t xor_mask)
{
    return and_mask | or_mask << 5 | xor_mask << 10;
}

static bool parse_swizzle_letters(struct cursor *cursor, int64_t *value)
{
    if (!cursor_expect(cursor, ','))
        return false;
    struct span letters = cursor_name(cursor);
    bool valid = letters.length == 5;
    for (size_t i = 0; valid && i < letters.length; i++) {
        char letter = g_ascii_tolower(letters.start[i]);
        valid = strchr("01pi", letter);
        *value |= swizzle_masks(letter == 'p' || letter == 'i', letter == '1', letter == 'i') << (4 - i);
    }
    return valid || cursor_fail(cursor, letters, "expected five of the letters 0, 1, p and i");
}

static bool parse_swizzle(struct cursor *cursor, struct symbols *symbols, int64_t *value)
{
    static const int argument_counts[] = {[QUAD_PERM] = 4, [SWAP] = 1, [REVERSE] = 1,
                                          [BROADCAST] = 2, [FFT] = 1,  [ROTATE] = 2};
    int64_t mode, arguments[4] = {0};
    if (!named_number_parse(cursor, swizzles, "", "a swizzle mode", &mode))
        return false;
    for (int i = 0; i < argument_counts[mode]; i++)
        if (!next_argument(cursor, symbols, 0, mode == QUAD_PERM ? 3 : 32, &arguments[i]))
            return false;
    const int64_t encodings[] = {
        [QUAD_PERM] = 0x8000 | arguments[0] | arguments[1] << 2 | arguments[2] << 4 | arguments[3] << 6,
        [SWAP] = swizzle_masks(31, 0, arguments[0]),
        [REVERSE] = swizzle_masks(31, 0, (arguments[0] - 1) & 31),
        [BROADCAST] = swizzle_masks(32 - arguments[0], arguments[1], 0),
        [FFT] = 0xe000 | arguments[0],
        [ROTATE] = 0xc000 | arguments[0] << 10 | arguments[1] << 5,
    };
    *value = encodings[mode];
    return mode != BITMASK_PERM || parse_swizzle_letters(cursor, value);
}

typedef bool (*argument_parser)(struct cursor *cursor, struct symbols *symbols, int64_t *value);

static argument_parser parser_for(struct span name)
{
    static const struct {
        const char *name;
        argument_parser parse;
    } parsers[] = {{"hwreg", parse_hwreg},
                   {"sendmsg", parse_sendmsg},
                   {"gpr_idx", parse_gpr_idx},
                   {"swizzle", parse_swizzle}};
    for (size_t i = 0; i < G_N_ELEMENTS(parsers); i++)
        if (span_is(name, parsers[i].name))
            return parsers[i].parse;
    return NULL;
}

bool named_value_exists(struct span name)
{
    return parser_for(name) != NULL;
}

bool named_value_parse(struct cursor *cursor, struct symbols *symbols, struct span name, int64_t *value)
{
    return cursor_expect(cursor, '(') && parser_for(name)(cursor, symbols, value) &&
           cursor_expect(cursor, ')');
}

static bool starts_with_call(const struct cursor *cursor)
{
    struct cursor ahead = *cursor;
    return cursor_word(&ahead).length && cursor_peek(&ahead) == '(';
}

static bool parse_wait_count(struct cursor *cursor, struct symbols *symbols, const struct wait_field *fields,
                             int64_t *value)
{
    struct span word = cursor_word(cursor), name = word;
    bool saturates = word.length > 4 && span_is((struct span){span_end(word) - 4, 4}, "_sat");
    name.length -= saturates ? 4 : 0;
    const struct wait_field *field = fields;
    struct suggestion suggestion = suggestion_for(name);
    for (; field->bits && !span_is(name, field->name); field++)
        suggestion_consider(&suggestion, span_of(field->name));
    if (!field->bits) {
        g_autofree char *hint = suggestion_phrase(&suggestion);
        return word.length ? cursor_fail(cursor, word, "'%.*s' is not a counter of this instruction%s",
                                         SPAN_ARGS(word), hint)
                           : cursor_fail_expecting(cursor, "a counter");
    }
    int64_t count, limit = wait_field_limit(field);
    if (!cursor_expect(cursor, '(') ||
        !expression_constant(cursor, symbols, 0, saturates ? INT64_MAX : limit, &count))
        return false;
    *value = wait_field_insert(field, *value, MIN(count, limit));
    return cursor_expect(cursor, ')');
}

bool wait_counts_parse(struct cursor *cursor, struct symbols *symbols, const struct wait_field *fields,
                       int64_t *value)
{
    if (!starts_with_call(cursor))
        return expression_constant(cursor, symbols, INT16_MIN, UINT16_MAX, value);
    *value = 0;
    for (const struct wait_field *field = fields; field->bits; field++)
        *value = wait_field_insert(field, *value, wait_field_limit(field));
    do {
        if (!parse_wait_count(cursor, symbols, fields, value))
            return false;
    } while (cursor_accept(cursor, '&') || cursor_accept(cursor, ',') || cursor_peek(cursor));
    return true;
}

bool delay_parse(struct cursor *cursor, struct symbols *symbols, int64_t *value)
{
    if (!starts_with_call(cursor))
        return expression_constant(cursor, symbols, INT16_MIN, UINT16_MAX, value);
    *value = 0;
    do {
        int64_t shift, field;
        if (!named_number_parse(cursor, delay_shifts, "", "a field of s_delay_alu", &shift) ||
            !cursor_expect(cursor, '(') ||
            !named_number_parse(cursor, shift == 4 ? delay_skips : delay_causes, "", "a value of this field",
                                &field) ||
            !cursor_expect(cursor, ')'))
            return false;
        *value |= field << shift;
    } while (cursor_accept(cursor, '|'));
    return true;
}

int keyword_value(struct span word)
{
    for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++) {
        if (keywords[i].count == 0 && span_is(word, keywords[i].stem))
            return keywords[i].first;
        struct span rest = without_prefix(word, keywords[i].stem);
        int number = 0;
        size_t digits = 0;
        for (; digits < MIN(rest.length, 2) && g_ascii_isdigit(rest.start[digits]); digits++)
            number = number * 10 + (rest.start[digits] - '0');
        bool ends_well = digits == rest.length || (digits + 2 == rest.length && rest.start[digits] == '.');
        if (rest.length < word.length && digits && ends_well && number < keywords[i].count)
            return keywords[i].first + number;
    }
    return -1;
}
