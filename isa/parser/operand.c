#include "isa/parser/operand.h"

#include "isa/parser/named_values.h"

static const struct {
    const char *name;
    enum special_source source;
} special_sources[] = {
    {"shared_base", SOURCE_SHARED_BASE},
    {"shared_limit", SOURCE_SHARED_LIMIT},
    {"private_base", SOURCE_PRIVATE_BASE},
    {"private_limit", SOURCE_PRIVATE_LIMIT},
    {"pops_exiting_wave_id", SOURCE_OTHER},
    {"flat_scratch_base_lo", SOURCE_SCRATCH_BASE_LO},
    {"flat_scratch_base_hi", SOURCE_SCRATCH_BASE_HI},
    {"lds_direct", SOURCE_LDS_DIRECT},
    {"vccz", SOURCE_VCCZ},
    {"execz", SOURCE_EXECZ},
};

static unsigned registers_in(const struct target *target, const struct register_file *file)
{
    if (file->first == REG_AGPR)
        return target->features & TARGET_AGPRS ? file->count : 0;
    if (file->first == REG_SGPR && target->family == FAMILY_GFX9)
        return GFX9_SGPRS;
    return MIN(file->count, ENCODABLE_VGPRS);
}

static bool take_range(struct cursor *cursor, const struct target *target, const struct register_file *file,
                       int64_t first, int64_t last, struct parsed_operand *parsed)
{
    struct span text = span_between(parsed->spelling.start, cursor->at);
    unsigned available = registers_in(target, file);
    int64_t count = last - first + 1;
    /* A wide gfx1250 operand may run on into the next bank. */
    bool may_run_on = target->family == FAMILY_GFX125X && file->first == REG_VGPR;
    if (available == 0)
        return cursor_fail(cursor, text, "%s has no accumulation registers", target->name);
    if (count < 1 || count > WIDEST_REGISTER)
        return cursor_fail(cursor, text, "'%.*s' is not a range of 1 to %d registers", SPAN_ARGS(text),
                           WIDEST_REGISTER);
    if ((may_run_on ? first : last) >= available)
        return cursor_fail(cursor, text, "there is no register '%.*s'; the last one is %s%u", SPAN_ARGS(text),
                           file->name, available - 1);
    int alignment = register_is_vector(file->first) ? 1 : (int)scalar_alignment(count);
    if (first % alignment)
        return cursor_fail(cursor, text, "'%.*s' must start at a multiple of %d", SPAN_ARGS(text), alignment);
    parsed->operand = (struct operand){.reg = file->first + first, .count = count};
    return true;
}

/* Plain digits are by far the commonest index, and leading zeros do not make them octal after a letter. */
static bool take_digits(struct cursor *cursor, int64_t *number)
{
    const char *start = cursor->at;
    for (*number = 0; cursor->at < cursor->end && g_ascii_isdigit(*cursor->at); cursor->at++)
        *number = MIN(*number * 10 + (*cursor->at - '0'), INT32_MAX);
    return cursor->at > start;
}

static bool parse_index(struct cursor *cursor, struct symbols *symbols, int64_t *index)
{
    const char *start = cursor->at;
    if (take_digits(cursor, index) && cursor->at < cursor->end && (*cursor->at == ':' || *cursor->at == ']'))
        return true;
    cursor->at = start;
    return expression_constant(cursor, symbols, 0, INT32_MAX, index);
}

static unsigned take_half(struct cursor *cursor)
{
    if (cursor->end - cursor->at < 2 || cursor->at[0] != '.')
        return 0;
    char letter = cursor->at[1] | ' ';
    unsigned half = letter == 'l' ? OPERAND_LOW : letter == 'h' ? OPERAND_HIGH : 0;
    cursor->at += half ? 2 : 0;
    return half;
}

static const struct register_file *take_file_name(struct cursor *cursor)
{
    const char *at = cursor->at;
    while (at < cursor->end && (unsigned)((*at | ' ') - 'a') < 26)
        at++;
    struct span letters = span_between(cursor->at, at);
    for (const struct register_file *file = register_files; letters.length && file->name; file++)
        if ((*letters.start | ' ') == file->name[0] &&
            (letters.length == 1 ? !file->name[1] : span_is(letters, file->name))) {
            cursor->at = at;
            return file;
        }
    return NULL;
}

enum attempt { NOT_THIS, PARSED, FAILED };

static enum attempt numbered_register(struct cursor *cursor, const struct operand_context *context,
                                      struct parsed_operand *parsed)
{
    const char *start = cursor->at;
    const struct register_file *file = take_file_name(cursor);
    int64_t first = 0;
    bool is_plain = file && take_digits(cursor, &first);
    int64_t last = first;
    if (!is_plain && file && cursor_accept(cursor, '[')) {
        if (!parse_index(cursor, context->symbols, &first))
            return FAILED;
        last = first;
        if ((cursor_accept(cursor, ':') && !parse_index(cursor, context->symbols, &last)) ||
            !cursor_expect(cursor, ']'))
            return FAILED;
    } else if (!is_plain) {
        cursor->at = start;
        return NOT_THIS;
    }
    unsigned half = take_half(cursor);
    if (is_plain && cursor->at < cursor->end && is_name_letter(*cursor->at)) {
        cursor->at = start;
        return NOT_THIS;
    }
    if (!take_range(cursor, context->target, file, first, last, parsed))
        return FAILED;
    parsed->operand.flags = half;
    if (half && (file->first != REG_VGPR || last > first))
        return cursor_fail(cursor, span_between(start, cursor->at), "only a single VGPR has halves"), FAILED;
    return PARSED;
}

static bool named_operand(struct span word, struct operand *operand)
{
    for (const struct register_file *named = named_registers; named->name; named++)
        if ((*word.start | ' ') == named->name[0] && span_is(word, named->name)) {
            *operand = (struct operand){.reg = named->first, .count = named->count};
            return true;
        }
    if (span_is(word, "off") || span_is(word, "null")) {
        *operand = (struct operand){.kind = word.length == strlen("off") ? OPERAND_OFF : OPERAND_NULL};
        return true;
    }
    if (span_starts_with(word, "src_"))
        word = span_between(word.start + strlen("src_"), span_end(word));
    for (size_t i = 0; i < G_N_ELEMENTS(special_sources); i++)
        if (span_is(word, special_sources[i].name)) {
            *operand = (struct operand){.kind = OPERAND_SOURCE, .integer = special_sources[i].source};
            return true;
        }
    return false;
}

static bool take_float(struct cursor *cursor, struct operand *operand)
{
    const char *at = cursor->at + (*cursor->at == '-' || *cursor->at == '+'), *digits = at;
    while (at < cursor->end && g_ascii_isdigit(*at))
        at++;
    bool starts_with_point = at == digits && cursor->end - at > 1 && *at == '.' && g_ascii_isdigit(at[1]);
    if (!starts_with_point && (at == digits || at == cursor->end || (*at != '.' && (*at | ' ') != 'e')))
        return false;
    char copy[80] = {0}, *stop;
    memcpy(copy, cursor->at, MIN((size_t)(cursor->end - cursor->at), sizeof copy - 1));
    *operand = (struct operand){.kind = OPERAND_FLOAT, .real = g_ascii_strtod(copy, &stop)};
    cursor->at += stop - copy;
    return true;
}

static bool parse_constant(struct cursor *cursor, const struct operand_context *context, bool in_bars,
                           struct parsed_operand *parsed)
{
    if (cursor_peek(cursor) && take_float(cursor, &parsed->operand))
        return true;
    struct expression_value value = {0};
    bool understood = (in_bars ? expression_parse_term : expression_parse)(cursor, context->symbols, &value);
    parsed->operand =
        (struct operand){.kind = OPERAND_INTEGER, .integer = value.formula ? 0 : value.constant};
    parsed->formula = value.formula;
    return understood;
}

/* A register, a name or a number, with no sign or bars of its own. */
static bool parse_bare(struct cursor *cursor, const struct operand_context *context, bool in_bars,
                       struct parsed_operand *parsed)
{
    char first = cursor_peek(cursor);
    parsed->spelling.start = cursor->at;
    /* A name with a relocation is a symbol, even if it is spelt as a register. */
    struct span name = cursor_upcoming(cursor);
    if (!g_ascii_isalpha(first) || (span_end(name) < cursor->end && *span_end(name) == '@'))
        return parse_constant(cursor, context, in_bars, parsed);
    enum attempt attempt = numbered_register(cursor, context, parsed);
    if (attempt != NOT_THIS)
        return attempt == PARSED;
    struct span word = cursor_word(cursor);
    if (named_operand(word, &parsed->operand))
        return true;
    if (cursor_peek(cursor) == '(' && named_value_exists(word)) {
        parsed->operand = (struct operand){.kind = OPERAND_INTEGER};
        return named_value_parse(cursor, context->symbols, word, &parsed->operand.integer);
    }
    cursor->at = word.start;
    return parse_constant(cursor, context, in_bars, parsed);
}

/* Takes "abs(" or the like, and gives the flag that it stands for; -1 if none comes next. */
static int take_wrapper(struct cursor *cursor)
{
    static const struct {
        const char *opening;
        int flag;
    } wrappers[] = {{"abs(", OPERAND_ABS},
                    {"neg(", OPERAND_NEG},
                    {"sext(", OPERAND_SEXT},
                    {"lit(", OPERAND_LITERAL},
                    {"lit64(", OPERAND_LITERAL | OPERAND_LITERAL64}};
    struct span rest = span_between(cursor->at, cursor->end);
    if (rest.length < 5 || !g_ascii_isalpha(rest.start[1]))
        return -1;
    for (size_t i = 0; i < G_N_ELEMENTS(wrappers); i++)
        if ((*rest.start | ' ') == wrappers[i].opening[0] && span_starts_with(rest, wrappers[i].opening)) {
            cursor->at += strlen(wrappers[i].opening);
            return wrappers[i].flag;
        }
    return -1;
}

/* A minus before a register or bars is a modifier; before a number it is part of the number. */
static bool take_negation(struct cursor *cursor, const struct operand_context *context)
{
    struct parse_error error;
    struct cursor ahead = cursor_over(span_between(cursor->at + 1, cursor->end), &error);
    struct parsed_operand next = {0};
    bool negates = cursor_peek(&ahead) == '|' || take_wrapper(&ahead) >= 0 ||
                   (g_ascii_isalpha(cursor_peek(&ahead)) &&
                    (!parse_bare(&ahead, context, false, &next) || next.operand.kind != OPERAND_INTEGER));
    g_free(error.message);
    cursor->at += negates;
    return negates;
}

bool operand_parse(struct cursor *cursor, const struct operand_context *context,
                   struct parsed_operand *parsed)
{
    parsed->formula = NULL;
    unsigned flags = cursor_peek(cursor) == '-' && take_negation(cursor, context) ? OPERAND_NEG : 0;
    char closers[3];
    unsigned depth = 0;
    for (; depth < sizeof closers; depth++) {
        bool is_bar = cursor_accept(cursor, '|');
        int flag = is_bar ? OPERAND_ABS : take_wrapper(cursor);
        if (flag < 0)
            break;
        flags |= flag;
        closers[depth] = is_bar ? '|' : ')';
    }
    if (!parse_bare(cursor, context, depth && closers[depth - 1] == '|', parsed))
        return false;
    parsed->spelling.length = cursor->at - parsed->spelling.start;
    parsed->operand.flags |= flags;
    while (depth > 0)
        if (!cursor_expect(cursor, closers[--depth]))
            return false;
    return true;
}
