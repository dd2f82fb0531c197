#include "isa/binary/dwarf_lines.h"

#include "isa/binary/relocation.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

/* Past this, inner calls are left out. */
enum { NESTING_LIMIT = 256 };

struct dwarf_reader {
    struct program *program;
    GHashTable *paths;   /* From libdw's names to the program's copies. */
    const char *folder;  /* Where the unit in hand was compiled, or NULL. */
    Dwarf_Files *files;  /* Of the unit in hand. */
    uint32_t *callers;   /* For each statement, the origin of the call that it was inlined by; or NULL. */
    uint64_t steps_left; /* The ranges of a damaged file may each cover all the code. */
};

/* Returns what a statement's `origin` should be. */
static uint32_t add_origin(struct dwarf_reader *reader, struct origin origin)
{
    if (!origin.file || (int32_t)origin.line <= 0)
        return origin.inlined_at;
    const char *kept = g_hash_table_lookup(reader->paths, origin.file);
    if (!kept) {
        kept = program_keep_path(reader->program, reader->folder, origin.file);
        g_hash_table_insert(reader->paths, (void *)origin.file, (void *)kept);
    }
    origin.file = kept;
    return program_add_origin(reader->program, origin);
}

static uint32_t number_of(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number;
    return dwarf_formudata(dwarf_attr(entry, name, &attribute), &number) == 0 ? number : 0;
}

static uint32_t add_call(struct dwarf_reader *reader, Dwarf_Die *entry, uint32_t caller)
{
    const struct program *program = reader->program;
    struct origin call = {dwarf_filesrc(reader->files, number_of(entry, DW_AT_call_file), NULL, NULL),
                          number_of(entry, DW_AT_call_line), number_of(entry, DW_AT_call_column),
                          .inlined_at = caller};
    uint32_t origin = add_origin(reader, call);
    if (origin == caller)
        return caller;
    if (!reader->callers)
        reader->callers = g_new0(uint32_t, program->statement_count);
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(entry, at, &base, &start, &end)) > 0;)
        for (uint32_t i = program_statement_at(program, start);
             i < program->statement_count && program->statements[i].address < end && reader->steps_left;
             i++, reader->steps_left--)
            reader->callers[i] = origin;
    return origin;
}

/* An inner call comes after its caller, and so has the last word. */
static void find_calls(struct dwarf_reader *reader, Dwarf_Die *parent, uint32_t caller, unsigned depth)
{
    Dwarf_Die entry;
    if (depth == NESTING_LIMIT || dwarf_child(parent, &entry) != 0)
        return;
    do {
        int tag = dwarf_tag(&entry);
        if (tag == DW_TAG_inlined_subroutine)
            find_calls(reader, &entry, add_call(reader, &entry, caller), depth + 1);
        else if (tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block || tag == DW_TAG_namespace)
            find_calls(reader, &entry, caller, depth + 1);
    } while (dwarf_siblingof(&entry, &entry) == 0);
}

/* Returns the statement after those that the row covers. */
static uint32_t attach_row(struct dwarf_reader *reader, Dwarf_Line *row, uint32_t first, Dwarf_Addr end)
{
    struct program *program = reader->program;
    int line = 0, column = 0;
    dwarf_lineno(row, &line);
    dwarf_linecol(row, &column);
    struct origin place = {dwarf_linesrc(row, NULL, NULL), line, column};
    uint32_t i = first, origin = 0;
    for (; i < program->statement_count && program->statements[i].address < end; i++) {
        uint32_t caller = reader->callers ? reader->callers[i] : 0;
        if (i == first || caller != place.inlined_at) {
            place.inlined_at = caller;
            origin = add_origin(reader, place);
        }
        program->statements[i].origin = origin;
    }
    return i;
}

/* libdw sorts the rows by address. Each covers the code up to the next. */
static void attach_table(struct dwarf_reader *reader, Dwarf_Lines *rows, size_t count)
{
    const struct program *program = reader->program;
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
        next = attach_row(reader, row, next, end);
    }
}

static void enter_unit(struct dwarf_reader *reader, Dwarf_Files *files)
{
    const char *const *folders;
    size_t count;
    bool has_folder = dwarf_getsrcdirs(files, &folders, &count) == 0 && count && folders[0];
    reader->folder = has_folder && g_path_is_absolute(folders[0]) ? folders[0] : NULL;
    reader->files = files;
}

static void attach_units(struct program *program, Dwarf *dwarf)
{
    g_autoptr(GHashTable) paths = g_hash_table_new(NULL, NULL);
    struct dwarf_reader reader = {program, paths,
                                  .steps_left = (uint64_t)program->statement_count * NESTING_LIMIT};
    Dwarf_Die root;
    Dwarf_Files *files;
    for (Dwarf_CU *unit = NULL; dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &root, NULL) == 0;) {
        if (dwarf_tag(&root) == DW_TAG_compile_unit && dwarf_getsrcfiles(&root, &files, NULL) == 0) {
            enter_unit(&reader, files);
            find_calls(&reader, &root, 0, 0);
        }
    }
    Dwarf_CU *unit = NULL;
    Dwarf_Lines *rows;
    size_t count;
    for (Dwarf_Off at = 0; dwarf_next_lines(dwarf, at, &at, &unit, &files, NULL, &rows, &count) == 0;) {
        enter_unit(&reader, files);
        attach_table(&reader, rows, count);
    }
    g_free(reader.callers);
}

void dwarf_lines_attach(struct program *program, struct span code_object)
{
    /* Source lines can be done without. */
    struct problems ignored = {0};
    struct reading reading = {program->path, .problems = &ignored};
    struct image image;
    bool is_loaded =
        image_load(&image, &reading, code_object, IMAGE_ALL_SECTIONS) && relocations_apply(&image, &reading);
    Dwarf *dwarf = is_loaded ? dwarf_begin_elf(image.elf, DWARF_C_READ, NULL) : NULL;
    if (dwarf)
        attach_units(program, dwarf);
    dwarf_end(dwarf);
    image_clear(&image);
    problems_clear(&ignored);
}
