#include "isa/parser/parser.h"

#include "isa/fence.h"
#include "isa/parser/draft.h"
#include "isa/parser/mnemonic_cache.h"
#include "isa/parser/modifier.h"
#include "isa/parser/named_values.h"
#include "isa/parser/shapes.h"

static const struct opcode unknown_opcode = {"(unknown)", UNIT_NONE, ACTION_UNKNOWN};
static const struct opcode fence_opcode = {SOFT_FENCE_MNEMONIC, UNIT_NONE, ACTION_SOFT_FENCE};

struct parser *parser_new(struct program *program)
{
    struct parser *parser = g_new(struct parser, 1);
    *parser = (struct parser){.program = program,
                              .unresolved = g_array_new(FALSE, FALSE, sizeof(struct unresolved))};
    return parser;
}

void parser_set_long_way(struct parser *parser, bool takes_long_way)
{
    parser->takes_long_way = takes_long_way;
}

void parser_free(struct parser *parser)
{
    symbols_clear(&parser->symbols);
    g_free(parser->recent.slots);
    span_map_clear(&parser->shapes);
    arena_clear(&parser->shape_arena);
    span_map_clear(&parser->mnemonics);
    g_array_unref(parser->unresolved);
    g_free(parser);
}

const struct instruction *parser_unknown(struct parser *parser, const char *description)
{
    struct span text = span_of(arena_strdup(&parser->program->arena, description));
    return program_keep_instruction(parser->program,
                                    &(struct instruction){.opcode = &unknown_opcode, .size = 4}, text);
}

const struct instruction *parser_fence(struct parser *parser, struct span text, struct span operands,
                                       struct parse_error *error)
{
    static const struct {
        int (*parse)(struct span word);
        const char *wanted;
    } parts[] = {
        {ordering_parse, "an ordering such as .acquire or .release"},
        {sync_scope_parse, "a scope such as .workgroup, .agent or .system"},
        {address_spaces_parse, "address spaces such as .global or .global.lds"},
    };
    struct cursor cursor = cursor_over(operands, error);
    struct operand values[G_N_ELEMENTS(parts)];
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (i)
            cursor_accept(&cursor, ',');
        struct span word = cursor_upcoming(&cursor);
        values[i] = (struct operand){
            .kind = OPERAND_INTEGER, .integer = parts[i].parse(word), .column = word.start - text.start};
        if (values[i].integer < 0)
            return cursor_fail_expecting(&cursor, parts[i].wanted), NULL;
        cursor.at = span_end(word);
    }
    if (cursor_peek(&cursor))
        return cursor_fail_expecting(&cursor, "the end of the fence"), NULL;
    struct instruction model = {.opcode = &fence_opcode, .operands = values};
    model.explicit_count = model.operand_count = G_N_ELEMENTS(parts);
    return program_keep_instruction(parser->program, &model, text);
}

static const struct mnemonic *find_mnemonic(struct parser *parser, struct cursor *cursor, struct span typed)
{
    const struct target *target = parser->program->target;
    struct mnemonic *mnemonic = span_map_find(&parser->mnemonics, typed);
    if (mnemonic)
        return mnemonic;
    g_autofree char *name = mnemonic_plain_name(typed);
    const char *own_name = mnemonic_resolve(target, name);
    if (!own_name) {
        g_autofree char *complaint = mnemonic_complaint(target, name);
        cursor_fail(cursor, typed, "%s", complaint);
        return NULL;
    }
    struct span_entry *entry = span_map_entry(&parser->mnemonics, span_of(own_name));
    if (!entry->value)
        entry->value = parser->cache ? mnemonic_cache_load(parser->cache, target, own_name)
                                     : mnemonic_load(target, own_name, &parser->program->arena);
    mnemonic = entry->value;
    span_map_entry(&parser->mnemonics, typed)->value = mnemonic;
    parser->program->has_older_spelling |=
        mnemonic->opcode.stem == STEM_WAITCNT ||
        (opcode_marks_generation(&mnemonic->opcode) && !g_str_equal(name, own_name));
    return mnemonic;
}

/* The parser of one instruction, or of one half of a VOPD pair. */
struct parse {
    struct parser *parser;
    struct cursor *cursor;
    const char *text; /* Columns count from here. */
    struct draft draft;
};

static void add_integer(struct parse *parse, struct span spelling, int64_t value)
{
    parse->draft.given[parse->draft.given_count++] = (struct parsed_operand){
        .operand = {.kind = OPERAND_INTEGER, .integer = value, .column = spelling.start - parse->text},
        .spelling = spelling};
}

static bool parse_operand(struct parse *parse)
{
    struct draft *draft = &parse->draft;
    if (draft->given_count == MAX_OPERANDS)
        return cursor_fail(parse->cursor, cursor_upcoming(parse->cursor), "too many operands");
    struct parsed_operand *parsed = &draft->given[draft->given_count++];
    struct operand_context context = {parse->parser->program->target, &parse->parser->symbols};
    if (!operand_parse(parse->cursor, &context, parsed))
        return false;
    parsed->operand.column = parsed->spelling.start - parse->text;
    return true;
}

/* An image's addresses may be any registers. Elsewhere a list is another way to write a range. */
static bool parse_register_list(struct parse *parse)
{
    struct draft *draft = &parse->draft;
    struct parsed_operand *first = &draft->given[draft->given_count];
    bool is_address = draft->mnemonic->opcode.unit == UNIT_IMAGE && draft->given_count == 1;
    if (!parse_operand(parse))
        return false;
    while (cursor_accept(parse->cursor, ',')) {
        if (!parse_operand(parse))
            return false;
        struct parsed_operand *item = &draft->given[draft->given_count - 1];
        if (is_address) {
            item->operand.flags |= OPERAND_LISTED;
            draft->listed_count++;
        } else if (item->operand.count == 1 &&
                   item->operand.reg == first->operand.reg + first->operand.count) {
            first->operand.count++;
            draft->given_count--;
        } else {
            return cursor_fail(parse->cursor, item->spelling, "the registers in a list must be consecutive");
        }
    }
    return cursor_expect(parse->cursor, ']');
}

static bool parse_modifier(struct parse *parse, struct span word, int id)
{
    struct instruction *instruction = &parse->draft.instruction;
    for (unsigned i = 0; i < instruction->modifier_count; i++)
        if (instruction->modifiers[i].id == (enum modifier_id)id)
            return cursor_fail(parse->cursor, word, "'%.*s' is given twice", SPAN_ARGS(word));
    if (instruction->modifier_count == MAX_MODIFIERS)
        return cursor_fail(parse->cursor, word, "too many modifiers");
    if (id == MODIFIER_SCOPE || id == MODIFIER_TH
            ? !target_is_gfx12(parse->parser->program->target)
            : id >= MODIFIER_GLC && id <= MODIFIER_NT && target_is_gfx12(parse->parser->program->target))
        return cursor_fail(parse->cursor, word, "%s has no '%.*s' modifier",
                           parse->parser->program->target->name, SPAN_ARGS(word));
    struct modifier *modifier = &parse->draft.modifiers[instruction->modifier_count++];
    modifier->id = id;
    return modifier_parse_value(parse->cursor, &parse->parser->symbols, modifier);
}

static bool takes_keywords(const struct draft *draft)
{
    const struct opcode *opcode = &draft->mnemonic->opcode;
    return (opcode->unit == UNIT_EXPORT && draft->given_count == 0) || opcode->unit == UNIT_LDS_DIRECT ||
           (opcode->traits & OPCODE_INTERPOLATES);
}

/* What starts with a word that is not a numbered register. */
static bool parse_worded(struct parse *parse)
{
    struct cursor *cursor = parse->cursor;
    struct draft *draft = &parse->draft;
    struct span word = cursor_word(cursor);
    if (cursor->at < cursor->end && *cursor->at == '@') {
        cursor->at = word.start;
        return parse_operand(parse);
    }
    bool has_value =
        cursor_peek(cursor) == ':' && !span_starts_with(span_between(cursor->at, cursor->end), "::");
    /* A label or symbol may have a modifier's name, and "scc" is a source too. */
    bool may_be_flag = draft->mnemonic->opcode.unit >= UNIT_SMEM ||
                       (draft->mnemonic->opcode.unit == UNIT_VALU && !span_is(word, "scc"));
    /* "a16" is an accumulation register, except after an image's operands. */
    may_be_flag &=
        !span_is(word, "a16") || (draft->mnemonic->opcode.unit == UNIT_IMAGE && draft->given_count > 2);
    int id = has_value || may_be_flag ? modifier_named(word) : -1;
    if (id >= 0 && (has_value || modifier_is_flag(id)))
        return parse_modifier(parse, word, id);
    /* "noglc" spells out that a flag is not set. */
    int negated = may_be_flag && span_starts_with(word, "no")
                      ? modifier_named(span_between(word.start + 2, span_end(word)))
                      : -1;
    if (negated >= 0 && modifier_is_flag(negated))
        return true;
    if (has_value) {
        g_autofree char *hint = modifier_suggest(word);
        return cursor_fail(cursor, word, "unknown modifier '%.*s'%s", SPAN_ARGS(word), hint);
    }
    int keyword = takes_keywords(draft) && draft->given_count < MAX_OPERANDS ? keyword_value(word) : -1;
    if (keyword >= 0) {
        add_integer(parse, word, keyword);
        return true;
    }
    cursor->at = word.start;
    return parse_operand(parse);
}

/* Commas between operands are optional, as they are for the assembler. */
static bool parse_operands(struct parse *parse)
{
    struct cursor *cursor = parse->cursor;
    for (char first; (first = cursor_peek(cursor)) && first != ':'; cursor_accept(cursor, ',')) {
        bool is_worded = g_ascii_isalpha(first) && cursor->end - cursor->at > 1 && cursor->at[1] != '[' &&
                         !((first == 'v' || first == 's') && g_ascii_isdigit(cursor->at[1]));
        if (!(cursor_accept(cursor, '[') ? parse_register_list(parse)
              : is_worded                ? parse_worded(parse)
                                         : parse_operand(parse)))
            return false;
    }
    return true;
}

/* Some control instructions have a whole language for their one operand. */
static bool parse_control_operands(struct parse *parse)
{
    struct cursor *cursor = parse->cursor;
    const struct opcode *opcode = &parse->draft.mnemonic->opcode;
    const struct wait_field *fields =
        opcode->action == ACTION_WAIT ? wait_fields(parse->parser->program->target, opcode->name) : NULL;
    if (opcode->stem == STEM_VERSION) { /* It says nothing of memory order, however it is put together. */
        add_integer(parse, span_between(cursor->at, cursor->end), 0);
        cursor->at = cursor->end;
        return true;
    }
    bool is_delay = opcode->stem == STEM_DELAY_ALU;
    if (!cursor_peek(cursor) || !(fields || is_delay))
        return parse_operands(parse);
    struct span spelling = span_between(cursor->at, cursor->end);
    struct symbols *symbols = &parse->parser->symbols;
    int64_t value;
    if (!(is_delay       ? delay_parse(cursor, symbols, &value)
          : fields->name ? wait_counts_parse(cursor, symbols, fields, &value)
                         : expression_constant(cursor, symbols, INT16_MIN, UINT16_MAX, &value)))
        return false;
    add_integer(parse, spelling, value);
    return parse_operands(parse);
}

static bool defer_formulas(struct parse *parse, struct instruction *instruction)
{
    struct parser *parser = parse->parser;
    for (unsigned i = 0; i < parse->draft.given_count; i++) {
        const struct parsed_operand *given = &parse->draft.given[i];
        if (!given->formula)
            continue;
        if (!parser->links_later)
            return cursor_fail(parse->cursor, given->spelling, "'%.*s' is not a number",
                               SPAN_ARGS(given->spelling));
        parser_defer(parser, (struct operand *)&instruction->operands[parse->draft.position_of_given[i]],
                     given->formula);
    }
    return true;
}

static bool take_mnemonic(struct parser *parser, struct cursor *cursor, struct draft *draft)
{
    draft->name = cursor_word(cursor);
    if (draft->name.length == 0)
        return cursor_fail_expecting(cursor, "an instruction");
    draft->mnemonic = find_mnemonic(parser, cursor, draft->name);
    return draft->mnemonic;
}

static bool has_own_syntax(const struct opcode *opcode)
{
    return (opcode->unit == UNIT_CONTROL && !action_has_target(opcode->action)) ||
           opcode->stem == STEM_VERSION;
}

static struct instruction *parse_half(struct parser *parser, struct cursor *cursor, struct span text)
{
    /* The draft is large, so only its counts are initialised. */
    struct parse parse;
    struct draft *draft = &parse.draft;
    parse.parser = parser;
    parse.cursor = cursor;
    parse.text = text.start;
    draft->given_count = draft->listed_count = 0;
    draft->instruction = (struct instruction){.operands = draft->operands, .modifiers = draft->modifiers};
    draft->operands[0] = (struct operand){.kind = OPERAND_OFF};
    if (!take_mnemonic(parser, cursor, draft))
        return NULL;
    bool parsed =
        has_own_syntax(&draft->mnemonic->opcode) ? parse_control_operands(&parse) : parse_operands(&parse);
    if (!parsed || !draft_complete(draft, parser->program->target, cursor))
        return NULL;
    struct instruction *instruction = program_keep_instruction(parser->program, &draft->instruction, text);
    return defer_formulas(&parse, instruction) ? instruction : NULL;
}

static bool is_dual(const struct instruction *instruction)
{
    return instruction->opcode->traits & OPCODE_DUAL;
}

static const struct instruction *parse_anew(struct parser *parser, struct span text,
                                            struct parse_error *error)
{
    struct cursor cursor = cursor_over(text, error);
    if (text.length > UINT16_MAX)
        return cursor_fail(&cursor, cursor_upcoming(&cursor), "an instruction may have at most %d characters",
                           UINT16_MAX),
               NULL;
    if (text.length > strlen(fence_opcode.name) && text.start[strlen("S_WAITCNT")] == '_' &&
        span_starts_with(text, fence_opcode.name))
        return parser_fence(parser, text, span_between(text.start + strlen(fence_opcode.name), cursor.end),
                            error);

    struct instruction *instruction = parse_half(parser, &cursor, text);
    if (instruction && is_dual(instruction)) {
        for (int colons = 0; colons < 2; colons++)
            if (!cursor_accept(&cursor, ':'))
                return cursor_fail_expecting(&cursor, "'::' and a second v_dual instruction"), NULL;
        struct span second = cursor_upcoming(&cursor);
        instruction->dual = parse_half(parser, &cursor, text);
        if (!instruction->dual)
            return NULL;
        if (!is_dual(instruction->dual))
            return cursor_fail(&cursor, second, "only a v_dual instruction may follow '::'"), NULL;
        instruction->reads_scalar |= instruction->dual->reads_scalar;
    }
    if (instruction && cursor_peek(&cursor))
        return cursor_fail_expecting(&cursor, "an operand"), NULL;
    return instruction;
}

const struct instruction *parser_parse(struct parser *parser, struct span text, struct parse_error *error)
{
    const struct instruction *instruction = shapes_parse(parser, text);
    if (instruction)
        return instruction;
    unsigned uses_before = parser->symbols.uses;
    instruction = parse_anew(parser, text, error);
    if (instruction && instruction->opcode != &fence_opcode && !has_own_syntax(instruction->opcode) &&
        !parser->takes_long_way)
        shapes_learn(parser, instruction, parser->symbols.uses - uses_before);
    return instruction;
}

const struct recent_lines *parser_recent_lines(struct parser *parser)
{
    const GArray *sources = parser->program->sources;
    if (!parser->recent.slots)
        parser->recent = recent_lines_new(
            sources->len ? text_of(g_array_index(sources, struct source, 0).text) : span_of(""));
    return &parser->recent;
}

const struct instruction *parser_instruction(struct parser *parser, struct span text,
                                             struct parse_error *error)
{
    const struct recent_lines *recent = parser_recent_lines(parser);
    struct located_line line = recent_lines_locate(recent, span_trim(text));
    if (recent_lines_have(recent, &line))
        return line.slot->instruction;
    unsigned uses_before = parser->symbols.uses;
    const struct instruction *instruction = parser_parse(parser, line.text, error);
    if (instruction && parser->symbols.uses == uses_before)
        recent_lines_put(recent, &line, instruction);
    return instruction;
}

const struct instruction *parser_labelled_instruction(struct parser *parser, struct span text,
                                                      struct span *label, struct parse_error *error)
{
    parser->links_later = true;
    const struct instruction *instruction = parser_instruction(parser, text, error);
    parser->links_later = false;
    *label = span_of("");
    if (parser->unresolved->len == 0)
        return instruction;
    const struct link_formula *formula = g_array_index(parser->unresolved, struct unresolved, 0).formula;
    g_array_set_size(parser->unresolved, 0);
    if (!instruction)
        return NULL;
    if (!action_has_target(instruction->opcode->action) || !formula->symbol)
        return parser_instruction(parser, text, error); /* For its complaint. */
    *label = formula->spelling;
    return instruction;
}
