/* The table of directives, and those that concern symbols and descriptors. */
#include "isa/text/reader_state.h"

#include "base/suggest.h"

static bool ignore(G_GNUC_UNUSED struct text_reader *reader, struct cursor *cursor, G_GNUC_UNUSED int unused)
{
    cursor->at = cursor->end;
    return true;
}

static bool ask_for_assembler(struct text_reader *reader, struct cursor *cursor, int unused)
{
    reader_needs_assembler(reader, reader->line, "macros, conditions or includes");
    return ignore(reader, cursor, unused);
}

static bool read_global(struct text_reader *reader, struct cursor *cursor, G_GNUC_UNUSED int unused)
{
    do
        symbols_get(reader_symbols(reader), cursor_name(cursor))->is_global = true;
    while (cursor_accept(cursor, ','));
    return ignore(reader, cursor, 0);
}

static bool read_type(struct text_reader *reader, struct cursor *cursor, G_GNUC_UNUSED int unused)
{
    struct symbol *symbol = symbols_get(reader_symbols(reader), cursor_name(cursor));
    cursor_accept(cursor, ',');
    if (!cursor_accept(cursor, '@'))
        cursor_accept(cursor, '%');
    struct span type = cursor_name(cursor);
    symbol->is_function = span_is(type, "function") || span_is(type, "STT_FUNC");
    return true;
}

/* What can be said of a formula that is not understood. */
static bool check_parentheses(struct cursor *cursor)
{
    int depth = 0;
    for (const char *at = cursor->at; at < cursor->end && depth >= 0; at++) {
        if (*at != '(' && *at != ')')
            continue;
        depth += *at == '(' ? 1 : -1;
        if (depth > EXPRESSION_DEPTH_LIMIT)
            return cursor_fail(cursor, (struct span){at, 1}, "expression is nested more than %d deep",
                               EXPRESSION_DEPTH_LIMIT);
    }
    return depth == 0 || cursor_fail(cursor, span_trim(span_between(cursor->at, cursor->end)),
                                     "the parentheses do not match");
}

bool assignment_read(struct text_reader *reader, struct span name, struct cursor *cursor)
{
    /* Compilers set symbols to formulas such as max(a, b), for the descriptor only. So one that is not
     * understood is an error only where an instruction uses it. */
    struct parse_error error;
    struct cursor ahead = cursor_over(span_between(cursor->at, cursor->end), &error);
    struct expression_value value;
    bool understood = expression_parse(&ahead, reader_symbols(reader), &value) && !cursor_peek(&ahead);
    g_free(error.message);
    if (!understood && !check_parentheses(cursor))
        return false;

    struct symbol *symbol = symbols_get(reader_symbols(reader), name);
    if (symbol->kind == SYMBOL_CODE || symbol->kind == SYMBOL_DATA)
        return cursor_fail(cursor, name, "'%.*s' is already a label", SPAN_ARGS(name));
    symbol->kind = understood && !value.formula ? SYMBOL_CONSTANT : SYMBOL_FORMULA;
    symbol->value = understood ? value.constant : 0;
    symbol->formula = understood ? value.formula : NULL;
    return ignore(reader, cursor, 0);
}

static bool read_set(struct text_reader *reader, struct cursor *cursor, G_GNUC_UNUSED int unused)
{
    struct span name = cursor_name(cursor);
    if (name.length == 0)
        return cursor_fail_expecting(cursor, "a name");
    return cursor_expect(cursor, ',') && assignment_read(reader, name, cursor);
}

static bool read_target(struct text_reader *reader, struct cursor *cursor, G_GNUC_UNUSED int unused)
{
    cursor_peek(cursor);
    struct span name = span_trim(span_between(cursor->at, cursor->end));
    if (cursor_peek(cursor) == '"')
        name = cursor_name(cursor);
    const struct target *target = target_find(name);
    if (!target) {
        g_autofree char *complaint = target_complaint(name);
        reader->has_given_up = true;
        return cursor_fail(cursor, name, "%s", complaint);
    }
    if (target != reader->program->target)
        return cursor_fail(cursor, name, "this file is already for %s", reader->program->target->name);
    reader->program->xnack = target_xnack(name);
    return ignore(reader, cursor, 0);
}

static bool begin_descriptor(struct text_reader *reader, struct cursor *cursor, G_GNUC_UNUSED int unused)
{
    struct descriptor defaults = descriptor_default();
    reader->descriptor = arena_copy(&reader_symbols(reader)->arena, &defaults, sizeof defaults);
    symbols_get(reader_symbols(reader), cursor_name(cursor))->descriptor = reader->descriptor;
    return true;
}

static bool end_descriptor(struct text_reader *reader, G_GNUC_UNUSED struct cursor *cursor,
                           G_GNUC_UNUSED int unused)
{
    reader->descriptor = NULL;
    return true;
}

/* A field given by a formula keeps its default. For scratch, that makes the size one that is not known. */
static bool read_descriptor_field(struct text_reader *reader, struct span name, struct cursor *cursor)
{
    int field = descriptor_field_named(name);
    if (field >= 0 && reader->descriptor) {
        struct parse_error error;
        struct cursor ahead = cursor_over(span_between(cursor->at, cursor->end), &error);
        struct expression_value value;
        bool known = expression_parse(&ahead, reader_symbols(reader), &value) && !cursor_peek(&ahead) &&
                     !value.formula;
        g_free(error.message);
        if (known && field == DESCRIPTOR_DYNAMIC_STACK)
            reader->descriptor->field[field] |= value.constant;
        else if (known)
            reader->descriptor->field[field] = value.constant;
        else if (field == DESCRIPTOR_SCRATCH_SIZE)
            reader->descriptor->field[DESCRIPTOR_DYNAMIC_STACK] = 1;
    }
    return ignore(reader, cursor, 0);
}

static bool skip_block(struct text_reader *reader, struct cursor *cursor, int which)
{
    static const char *const ends[] = {".end_amdgpu_metadata", ".end_amdgpu_pal_metadata",
                                       ".end_amd_kernel_code_t", ".end_amd_amdgpu_hsa_metadata"};
    reader->block_end = ends[which];
    reader->block_line = reader->line;
    if (which == 0) {
        reader->program->metadata_format = METADATA_YAML;
        reader->program->metadata = (struct span){0};
    }
    return ignore(reader, cursor, 0);
}

/* The commonest come first. A name that ends in '*' stands for all that start so. */
static const struct directive {
    const char *name;
    bool (*read)(struct text_reader *reader, struct cursor *cursor, int argument);
    int argument;
} directives[] = {
    {".loc", directive_read_location},
    {".set", read_set},
    {".cfi_*", ignore},
    {".long", data_read_integers, 4},
    {".byte", data_read_integers, 1},
    {".short", data_read_integers, 2},
    {".quad", data_read_integers, 8},
    {".p2align*", data_read_alignment, true},
    {".size", directive_read_size},
    {".type", read_type},
    {".globl", read_global},
    {".section", directive_read_section},
    {".text", directive_read_standard_section, SECTION_CODE},
    {".amdhsa_kernel", begin_descriptor},
    {".end_amdhsa_kernel", end_descriptor},
    {".asciz", data_read_strings, true},
    {".ascii", data_read_strings},
    {".string", data_read_strings, true},
    {".uleb128", ignore},
    {".sleb128", ignore},
    {".int", data_read_integers, 4},
    {".hword", data_read_integers, 2},
    {".2byte", data_read_integers, 2},
    {".4byte", data_read_integers, 4},
    {".8byte", data_read_integers, 8},
    {".float", data_read_floats, 4},
    {".single", data_read_floats, 4},
    {".double", data_read_floats, 8},
    {".fill", data_read_fill, true},
    {".zero", data_read_fill},
    {".space", data_read_fill},
    {".skip", data_read_fill},
    {".align", data_read_alignment},
    {".balign*", data_read_alignment},
    {".comm", data_read_common},
    {".lcomm", data_read_common},
    {".data", directive_read_standard_section, SECTION_DATA},
    {".rodata", directive_read_standard_section, SECTION_DATA},
    {".bss", directive_read_standard_section, SECTION_DATA},
    {".pushsection", directive_read_section, true},
    {".popsection", directive_leave_section, true},
    {".previous", directive_leave_section},
    {".global", read_global},
    {".weak", read_global},
    {".extern", read_global},
    {".equ", read_set},
    {".equiv", read_set},
    {".file", directive_read_file},
    {".amdgcn_target", read_target},
    {".amd_amdgpu_isa", read_target},
    {".amdgpu_metadata", skip_block, 0},
    {".amdgpu_pal_metadata", skip_block, 1},
    {".amd_kernel_code_t", skip_block, 2},
    {".amd_amdgpu_hsa_metadata", skip_block, 3},
    {".amdgpu_*", ignore},
    {".end_amdgpu_*", ignore},
    {".amd_amdgpu_*", ignore},
    {".hsa*", ignore},
    {".protected", ignore},
    {".hidden", ignore},
    {".local", ignore},
    {".internal", ignore},
    {".ident", ignore},
    {".addrsig*", ignore},
    {".cg_profile", ignore},
    {".no_dead_strip", ignore},
    {".print", ignore},
    {".warning", ignore},
    {".macro", ask_for_assembler},
    {".if*", ask_for_assembler},
    {".rep*", ask_for_assembler},
    {".irp*", ask_for_assembler},
    {".inc*", ask_for_assembler},
    {".altmacro", ask_for_assembler},
    {".subsection", ask_for_assembler},
    {".org", ask_for_assembler},
    {".err*", ask_for_assembler},
    {".end", ask_for_assembler},
};

static const struct directive *find_directive(struct span name)
{
    char initial = name.length > 1 ? g_ascii_tolower(name.start[1]) : '\0';
    for (size_t i = 0; initial && i < G_N_ELEMENTS(directives); i++) {
        const char *pattern = directives[i].name;
        if (pattern[1] != initial)
            continue;
        size_t same = 1;
        while (same < name.length && pattern[same] && letters_match(pattern[same], name.start[same]))
            same++;
        if (pattern[same] == '*' || (same == name.length && !pattern[same]))
            return &directives[i];
    }
    return NULL;
}

bool directive_read(struct text_reader *reader, struct span name, struct cursor *cursor)
{
    static const char field_prefix[] = ".amdhsa_";
    if (span_starts_with(name, field_prefix) && !span_is(name, ".amdhsa_kernel"))
        return read_descriptor_field(reader, span_between(name.start + strlen(field_prefix), span_end(name)),
                                     cursor);
    const struct directive *directive = find_directive(name);
    if (directive)
        return directive->read(reader, cursor, directive->argument) &&
               (!cursor_peek(cursor) || cursor_fail_expecting(cursor, "the end of the line"));

    struct suggestion suggestion = suggestion_for(name);
    for (size_t i = 0; i < G_N_ELEMENTS(directives); i++)
        suggestion_consider(&suggestion, (struct span){directives[i].name, strcspn(directives[i].name, "*")});
    g_autofree char *hint = suggestion_phrase(&suggestion);
    return cursor_fail(cursor, name, "unknown directive '%.*s'%s", SPAN_ARGS(name), hint);
}
