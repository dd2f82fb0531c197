#include "sim/fix/edits.h"

#include "base/sorted.h"

enum { CONTEXT_LINES = 3 };

enum change_kind { INSERT_BEFORE, REPLACE, INSERT_AFTER };

struct line_change {
    uint32_t line;
    enum change_kind kind;
    struct span old;
    char *text;
};

static void change_clear(void *change)
{
    g_free(((struct line_change *)change)->text);
}

struct edits edits_new(const struct source *source)
{
    struct edits edits = {source, g_array_new(FALSE, FALSE, sizeof(struct line_change))};
    g_array_set_clear_func(edits.changes, change_clear);
    return edits;
}

void edits_clear(struct edits *edits)
{
    g_clear_pointer(&edits->changes, g_array_unref);
}

static void add(struct edits *edits, struct line_change change)
{
    g_array_append_val(edits->changes, change);
    if (change.kind == REPLACE)
        edits->rewritten++;
    for (const char *at = change.text; change.kind != REPLACE && at; at = strchr(at + 1, '\n'))
        edits->inserted++;
}

void edits_insert_before(struct edits *edits, uint32_t line, const char *at, const char *code)
{
    add(edits, (struct line_change){line, INSERT_BEFORE, {at, 0}, g_strdup(code)});
}

void edits_insert_after(struct edits *edits, uint32_t line, const char *code)
{
    add(edits, (struct line_change){line, INSERT_AFTER, {0}, g_strdup(code)});
}

void edits_replace(struct edits *edits, uint32_t line, struct span old, const char *text)
{
    add(edits, (struct line_change){line, REPLACE, old, g_strdup(text)});
}

static int compare_changes(const void *left, const void *right)
{
    const struct line_change *a = left, *b = right;
    return a->line != b->line ? COMPARE(a->line, b->line) : COMPARE(a->kind, b->kind);
}

/* With its line break. */
static struct span whole_line(const struct source *source, uint32_t line)
{
    struct span text = text_of(source->text);
    const uint32_t *starts = (const uint32_t *)source->line_starts->data;
    return span_between(text.start + starts[line - 1],
                        line < source->line_starts->len ? text.start + starts[line] : span_end(text));
}

static struct span line_break_of(struct span whole)
{
    struct span rest = whole, content = {whole.start};
    span_next_line(&rest, &content);
    return span_between(span_end(content), span_end(whole));
}

static void append_span(GString *out, struct span span)
{
    g_string_append_len(out, span.start, (gssize)span.length);
}

/* New lines copy the indentation and the line break of the one that they are added to. */
struct line_style {
    struct span indent, line_break;
};

static struct line_style style_of(const struct source *source, uint32_t line)
{
    struct span whole = whole_line(source, line);
    struct line_style style = {{whole.start}, line_break_of(whole)};
    while (style.indent.length < whole.length && strchr(" \t", whole.start[style.indent.length]))
        style.indent.length++;
    if (style.line_break.length == 0)
        style.line_break = line > 1 ? line_break_of(whole_line(source, line - 1)) : span_of("\n");
    return style;
}

static void append_code(GString *out, GArray *is_inserted, const struct line_change *change,
                        struct line_style style)
{
    struct span rest = span_of(change->text);
    for (struct span instruction; span_next_line(&rest, &instruction);) {
        if (change->kind == INSERT_BEFORE)
            append_span(out, instruction);
        append_span(out, style.line_break);
        append_span(out, style.indent);
        if (change->kind == INSERT_AFTER)
            append_span(out, instruction);
        g_array_append_vals(is_inserted, &(bool){true}, 1);
    }
}

/* Appends what a line becomes. `*next` is its first change, and then the following line's. */
static void append_line(const struct edits *edits, uint32_t line, unsigned *next, GString *out,
                        GArray *is_inserted)
{
    struct span whole = whole_line(edits->source, line);
    const struct line_change *changes = (const struct line_change *)edits->changes->data;
    const char *done = whole.start;
    for (; *next < edits->changes->len && changes[*next].line == line && changes[*next].kind != INSERT_AFTER;
         ++*next) {
        const struct line_change *change = &changes[*next];
        append_span(out, span_between(done, MAX(done, change->old.start)));
        if (change->kind == REPLACE)
            g_string_append(out, change->text);
        else
            append_code(out, is_inserted, change, style_of(edits->source, line));
        done = MAX(done, span_end(change->old));
    }
    g_array_append_vals(is_inserted, &(bool){false}, 1);
    for (; *next < edits->changes->len && changes[*next].line == line; ++*next) {
        append_span(out, span_between(done, line_break_of(whole).start));
        done = line_break_of(whole).start;
        append_code(out, is_inserted, &changes[*next], style_of(edits->source, line));
    }
    append_span(out, span_between(done, span_end(whole)));
}

GBytes *edits_text(struct edits *edits, GArray *is_inserted)
{
    g_array_sort(edits->changes, compare_changes);
    GString *out = g_string_sized_new(g_bytes_get_size(edits->source->text) + 32 * (size_t)edits->inserted);
    g_array_set_size(is_inserted, 1);
    for (unsigned line = 1, next = 0; line <= edits->source->line_starts->len; line++)
        append_line(edits, line, &next, out, is_inserted);
    return g_string_free_to_bytes(out);
}

struct hunk {
    GString *body;
    uint32_t old_count, new_count;
    const char *mark; /* Starts its first line. */
};

static void hunk_add(struct hunk *hunk, char sign, struct span whole)
{
    g_string_append_c(hunk->body, sign);
    append_span(
        g_string_append(hunk->body, (sign == '+' ? hunk->new_count : hunk->old_count) ? "" : hunk->mark),
        whole);
    if (whole.length == 0 || span_end(whole)[-1] != '\n')
        g_string_append(hunk->body, "\n\\ No newline at end of file\n");
    hunk->old_count += sign != '+';
    hunk->new_count += sign != '-';
}

static void hunk_add_line(struct hunk *hunk, const struct edits *edits, uint32_t line, unsigned *next)
{
    g_autoptr(GString) now = g_string_new(NULL);
    g_autoptr(GArray) is_inserted = g_array_new(FALSE, FALSE, sizeof(bool));
    append_line(edits, line, next, now, is_inserted);
    struct span old = whole_line(edits->source, line), rest = {now->str, now->len}, content;
    for (unsigned i = 0; i < is_inserted->len; i++) {
        const char *start = rest.start;
        span_next_line(&rest, &content);
        struct span whole = span_between(start, rest.start);
        bool is_original = !g_array_index(is_inserted, bool, i);
        bool is_same = span_equal(whole, old) && !(line == 1 && i > 0 && *hunk->mark);
        if (is_original && !is_same)
            hunk_add(hunk, '-', old);
        hunk_add(hunk, is_original && is_same ? ' ' : '+', whole);
    }
}

/* As patch and git read it: a tab ends a name with spaces, and anything odder is quoted. */
static char *name_in_diff(const char *path)
{
    g_autofree char *printable = text_printable(span_of(path)), *escaped = g_strescape(path, NULL);
    if (!g_str_equal(printable, path) || strpbrk(path, "\t\"\\") || *path == ' ' ||
        g_str_has_suffix(path, " "))
        return g_strdup_printf("\"%s\"", escaped);
    return g_strconcat(path, strchr(path, ' ') ? "\t" : "", NULL);
}

GString *edits_diff(struct edits *edits, GBytes *stored)
{
    g_array_sort(edits->changes, compare_changes);
    const struct line_change *changes = (const struct line_change *)edits->changes->data;
    GString *out = g_string_new(NULL);
    g_autofree char *path = name_in_diff(edits->source->path);
    static const char UTF8_MARK[] = "\xef\xbb\xbf";
    const char *mark = span_starts_with(text_of(stored), UTF8_MARK) ? UTF8_MARK : "";
    if (edits->changes->len)
        g_string_printf(out, "--- %s\n+++ %s\n", path, path);
    for (unsigned next = 0, growth = 0; next < edits->changes->len;) {
        unsigned last = next;
        while (last + 1 < edits->changes->len &&
               changes[last + 1].line - changes[last].line <= 2 * CONTEXT_LINES + 1)
            last++;
        uint32_t first = MAX(changes[next].line, CONTEXT_LINES + 1) - CONTEXT_LINES;
        g_autoptr(GString) body = g_string_new(NULL);
        struct hunk hunk = {body, .mark = first == 1 ? mark : ""};
        for (uint32_t line = first;
             line <= MIN(changes[last].line + CONTEXT_LINES, edits->source->line_starts->len); line++)
            hunk_add_line(&hunk, edits, line, &next);
        g_string_append_printf(out, "@@ -%u,%u +%u,%u @@\n%s", first, hunk.old_count, first + growth,
                               hunk.new_count, body->str);
        growth += hunk.new_count - hunk.old_count;
    }
    return out;
}
