#include "isa/binary/dwarf_lines.h"

#include <elfutils/libdw.h>

/* Returns what a statement's `origin` should be. `files` maps libdw's names to the program's copies. */
static uint32_t add_origin(struct program *program, GHashTable *files, Dwarf_Line *row)
{
    int line = 0, column = 0;
    const char *path = dwarf_linesrc(row, NULL, NULL);
    if (!path || dwarf_lineno(row, &line) != 0 || dwarf_linecol(row, &column) != 0 || line <= 0)
        return 0;
    char *file = g_hash_table_lookup(files, path);
    if (!file) {
        file = arena_string(&program->arena, path, strlen(path));
        g_hash_table_insert(files, (void *)path, file);
    }
    g_array_append_val(program->origins, ((struct origin){file, line, column}));
    return program->origins->len;
}

/* libdw sorts the rows by address. Each covers the code up to the next. */
static void attach_table(struct program *program, GHashTable *files, Dwarf_Lines *rows, size_t count)
{
    uint32_t next = NO_STATEMENT;
    for (size_t i = 0; i + 1 < count; i++) {
        Dwarf_Line *row = dwarf_onesrcline(rows, i);
        Dwarf_Addr start, end;
        bool ends_sequence;
        if (dwarf_lineaddr(row, &start) != 0 || dwarf_lineaddr(dwarf_onesrcline(rows, i + 1), &end) != 0 ||
            dwarf_lineendsequence(row, &ends_sequence) != 0 || ends_sequence || start == end)
            continue;
        if (next >= program->statement_count || program->statements[next].address != start)
            next = program_statement_at(program, start);
        uint32_t origin = next == NO_STATEMENT ? 0 : add_origin(program, files, row);
        for (; next < program->statement_count && program->statements[next].address < end; next++)
            program->statements[next].origin = origin;
    }
}

void dwarf_lines_attach(const struct image *image, struct program *program)
{
    Dwarf *dwarf = dwarf_begin_elf(image->elf, DWARF_C_READ, NULL);
    if (!dwarf)
        return;
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    Dwarf_CU *unit = NULL;
    Dwarf_Lines *rows;
    size_t count;
    for (Dwarf_Off at = 0; dwarf_next_lines(dwarf, at, &at, &unit, NULL, NULL, &rows, &count) == 0;)
        attach_table(program, files, rows, count);
    dwarf_end(dwarf);
}
