/* .file and .loc: where code comes from in the high-level source. */
#include "isa/text/reader_state.h"

#define CALLER_MARK "@[ "

/* Past this, the outer calls of a chain are left out. */
enum { CHAIN_LIMIT = 256 };

static char *unescaped(struct span text)
{
    g_autofree char *escaped = g_strndup(text.start, text.length);
    return g_strcompress(escaped);
}

static const char *keep(struct text_reader *reader, const char *text)
{
    return arena_strdup(&reader->program->arena, text);
}

bool directive_read_file(struct text_reader *reader, struct cursor *cursor, G_GNUC_UNUSED int unused)
{
    int64_t number = -1;
    if (g_ascii_isdigit(cursor_peek(cursor)) &&
        !expression_constant(cursor, reader_symbols(reader), 0, INT32_MAX, &number))
        return false;
    struct span folder = span_of(""), name = cursor_name(cursor);
    if (cursor_peek(cursor) == '"') {
        folder = name;
        name = cursor_name(cursor);
    }
    cursor->at = cursor->end;
    if (number < 0)
        return true;
    g_autofree char *own_folder = unescaped(folder), *own_name = unescaped(name);
    struct locations *locations = &reader->locations;
    g_autofree char *joined =
        g_build_filename(g_path_is_absolute(own_name) ? "" : own_folder, own_name, NULL);
    if (number == 0 && g_path_is_absolute(own_folder))
        locations->folder = keep(reader, own_folder);
    const char *path = program_keep_path(reader->program, locations->folder, joined);
    g_hash_table_insert(locations->files, GINT_TO_POINTER(number), (void *)path);
    /* A comment spells the file as the compiler opened it, which is one of these. */
    span_map_entry(&locations->paths, span_of(keep(reader, own_name)))->value = (void *)path;
    span_map_entry(&locations->paths, span_of(keep(reader, joined)))->value = (void *)path;
    return true;
}

/* The origin of the first call in a comment such as "; a.h:1:4 @[ a.h:3:10 @[ k.cl:4:5 ] ]", or 0. */
static uint32_t read_callers(struct text_reader *reader, struct span comment, unsigned depth)
{
    const char *mark = span_find(comment, CALLER_MARK);
    if (!mark || depth == CHAIN_LIMIT)
        return 0;
    struct span chain = span_between(mark + strlen(CALLER_MARK), span_end(comment));
    while (chain.length && strchr(" ]", span_end(chain)[-1]))
        chain.length--;
    uint32_t known = GPOINTER_TO_UINT(span_map_find(&reader->locations.chains, chain));
    if (known)
        return known;
    const char *next = span_find(chain, " " CALLER_MARK);
    struct span file = span_between(chain.start, next ? next : span_end(chain));
    struct origin call = {.inlined_at = read_callers(reader, chain, depth + 1)};
    if (span_take_last_number(&file, &call.column) && !span_take_last_number(&file, &call.line))
        call = (struct origin){.line = call.column, .inlined_at = call.inlined_at};
    if (call.line == 0)
        return call.inlined_at;
    call.file = arena_string(&reader->program->arena, file.start, file.length);
    uint32_t origin = program_add_origin(reader->program, call);
    span_map_entry(&reader->locations.chains, chain)->value = GUINT_TO_POINTER(origin);
    return origin;
}

static inline uint32_t take_number(struct cursor *cursor)
{
    uint32_t number = 0;
    cursor_peek(cursor);
    const char *at = cursor->at;
    for (; at < cursor->end && g_ascii_isdigit(*at); at++)
        number = number * 10 + (*at - '0');
    cursor->at = at;
    return number;
}

bool directive_read_location(struct text_reader *reader, struct cursor *cursor, G_GNUC_UNUSED int unused)
{
    struct origin origin = {
        g_hash_table_lookup(reader->locations.files, GUINT_TO_POINTER(take_number(cursor)))};
    origin.line = take_number(cursor);
    origin.column = take_number(cursor);
    origin.inlined_at = read_callers(reader, span_between(cursor->at, reader->line_end), 0);
    reader->origin =
        origin.file && origin.line ? program_add_origin(reader->program, origin) : origin.inlined_at;
    cursor->at = cursor->end;
    return true;
}

void locations_link(struct text_reader *reader)
{
    const struct span_map *chains = &reader->locations.chains;
    for (uint32_t i = 0; i < chains->capacity; i++) {
        uint32_t origin = chains->entries[i].key ? GPOINTER_TO_UINT(chains->entries[i].value) : 0;
        struct origin *call =
            origin ? &g_array_index(reader->program->origins, struct origin, origin - 1) : NULL;
        const char *path = call ? span_map_find(&reader->locations.paths, span_of(call->file)) : NULL;
        if (path)
            call->file = path;
    }
}
