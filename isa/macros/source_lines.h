/* The lines of an assembly file and of those it includes, sorted by what they mean for the assembler. */
#pragma once

#include "isa/parser/parser.h"
#include "isa/reading.h"

enum line_kind {
    LINE_SILENT, /* Assembles to no code. */
    LINE_RAW,    /* Not assembly, such as metadata. */
    LINE_LABEL,
    LINE_DIRECTIVE, /* One that may lay down bytes. */
    LINE_CODE,      /* An instruction, or a macro's name. */
    LINE_FENCE,
};

/* A line with a label, an instruction and a fence in its comment gives three of these. */
struct macro_line {
    enum line_kind kind;
    bool in_macro, in_bss;
    uint32_t number; /* As the program numbers lines. */
    struct span text;
    const struct instruction *fence;
};

/* What the source makes of a name anywhere, conditions aside. */
enum name_kind { NAME_UNKNOWN, NAME_DEFINED, NAME_DECLARED, NAME_MACRO };

struct source_lines {
    GArray *lines;      /* struct macro_line, with included files in place. */
    GHashTable *names;  /* To their enum name_kind. */
    GPtrArray *targets; /* The text of each .amdgcn_target. */
    bool asks_wave32, asks_wave64;
    bool has_altmacro;
};

/* Adds the files and their allowances to the program. False after adding a problem; clear it either way. */
bool source_lines_read(struct source_lines *source, const struct reading *reading,
                       const struct assembly *assembly, struct program *program, struct parser *parser);
void source_lines_clear(struct source_lines *source);

/* The lines of a text that is only to be looked at, as far as they can be read. */
struct source_survey {
    struct source_lines source;
    struct program *program; /* Holds the files. */
};

struct source_survey source_survey_take(const struct input_options *options, const struct assembly *assembly);
void source_survey_clear(struct source_survey *survey);

enum name_kind source_lines_name(const struct source_lines *source, struct span name);
