/* What the parts of the assembly reader share: lines (reader.c), directives, data and the linker. */
#pragma once

#include "base/problem.h"
#include "isa/parser/parser.h"
#include "isa/parser/parser_state.h"
#include "isa/text/assembly.h"

struct text_section {
    enum section_kind { SECTION_CODE, SECTION_DATA, SECTION_DWARF, SECTION_OTHER } kind;
    struct span name; /* Of a section of code. */
};

/* The latest section of code. */
struct code_section {
    struct span name;
    uint32_t sized_statements, sized_labels; /* How many there were at the .size that follows a function. */
    uint32_t interrupted_line, interrupted_statement; /* Where one was first left unfinished; else line 0. */
};

enum { CODE_ADDRESS = 0x1000, DATA_ADDRESS = 0x40000000, DATA_LIMIT = 0x40000000, SECTION_STACK_LIMIT = 32 };

/* A word of data whose value the linker fills in. */
struct data_fixup {
    uint32_t offset, size, line;
    const struct link_formula *formula;
};

/* Every data section goes into one area, in the order of the text. Long runs of zeros take no memory. */
struct data_area {
    uint32_t size;
    GArray *runs;   /* struct data_run */
    GArray *fixups; /* struct data_fixup */
};

struct data_run {
    uint32_t offset;
    GByteArray *bytes;
};

struct locations {
    const char *folder;     /* Where the compiler ran, or NULL. */
    GHashTable *files;      /* Paths, by their .file numbers. */
    struct span_map paths;  /* The same, by the names that comments give them. */
    struct span_map chains; /* From the text of a chain of inlined calls to its first one's origin. */
};

struct text_reader {
    struct program *program;
    struct parser *parser;
    struct problems *problems;
    struct needs_assembler needs;

    uint32_t line;
    const char *line_end, *end; /* Of the line, and of all that is to be read. */
    const char *next_star;      /* There is none between the line and this. */
    bool in_comment;
    bool has_given_up;     /* The rest is for an unknown target, so complaints about it would mislead. */
    const char *block_end; /* The directive that ends the block being skipped, or NULL. */
    uint32_t block_line;

    struct text_section section, previous_section, section_stack[SECTION_STACK_LIMIT];
    unsigned section_depth;
    struct code_section code_section;
    uint32_t address;
    GArray *pc_uses;                /* uint32_t: the statements that read the PC or add to it. */
    GPtrArray *code_labels;         /* struct symbol, in order */
    GPtrArray *data_labels;         /* Likewise, of those in the data area. */
    struct symbol *last_data_label; /* With nothing after it yet. */
    struct data_area data;

    struct descriptor *descriptor; /* Between .amdhsa_kernel and its end. */
    struct locations locations;
    uint32_t origin;
};

static inline struct symbols *reader_symbols(struct text_reader *reader)
{
    return &reader->parser->symbols;
}

/* Turns a parse error on a line into a problem, and frees its message. */
void reader_report(struct text_reader *reader, uint32_t line, struct parse_error *error);
void reader_needs_assembler(struct text_reader *reader, uint32_t line, const char *what);

/* directives.c. These fail through the cursor, which stands after the name. */
bool directive_read(struct text_reader *reader, struct span name, struct cursor *cursor);
bool assignment_read(struct text_reader *reader, struct span name, struct cursor *cursor);

/* sections.c */
bool directive_read_section(struct text_reader *reader, struct cursor *cursor, int pushes);
bool directive_read_standard_section(struct text_reader *reader, struct cursor *cursor, int kind);
bool directive_leave_section(struct text_reader *reader, struct cursor *cursor, int pops);
bool directive_read_size(struct text_reader *reader, struct cursor *cursor, int unused);
void sections_check(struct text_reader *reader);

/* locations.c. A call may be in a file that is declared later, so linking gives calls their paths. */
bool directive_read_file(struct text_reader *reader, struct cursor *cursor, int unused);
bool directive_read_location(struct text_reader *reader, struct cursor *cursor, int unused);
void locations_link(struct text_reader *reader);

/* data.c. `size` is the directive's unit in bytes, or for strings and alignment, whether it has a terminator
 * or a power of two. */
bool data_read_integers(struct text_reader *reader, struct cursor *cursor, int size);
bool data_read_floats(struct text_reader *reader, struct cursor *cursor, int size);
bool data_read_strings(struct text_reader *reader, struct cursor *cursor, int terminated);
bool data_read_fill(struct text_reader *reader, struct cursor *cursor, int has_size);
bool data_read_alignment(struct text_reader *reader, struct cursor *cursor, int is_exponent);
bool data_read_common(struct text_reader *reader, struct cursor *cursor, int unused);
void data_append(struct data_area *data, const void *bytes, uint32_t size);
void data_patch(struct data_area *data, uint32_t place, uint32_t size, uint64_t value);

/* functions.c */
void reader_add_labels(struct text_reader *reader);
void reader_find_functions(struct text_reader *reader);

/* distances.c, on a program that is linked. */
void distances_check(struct text_reader *reader);

/* link.c: resolves names, and makes the program's labels, functions and segments. */
void reader_link(struct text_reader *reader);
