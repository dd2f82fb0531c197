/* A program: the code of one assembly file or code object, as every engine sees it. Immutable once read, but
 * for origins that are read on demand. */
#pragma once

#include "base/arena.h"
#include "isa/descriptor.h"
#include "isa/instruction.h"
#include "isa/target.h"

#include <pthread.h>

#define NO_STATEMENT UINT32_MAX

/* An instruction at a place. Statements are in address order, and named by their index. */
struct statement {
    const struct instruction *instruction;
    uint32_t address; /* Real in a code object. In text it is made up, but PC-relative arithmetic works. */
    /* Where a branch, jump or direct call goes. `statement_count` for a label after the last statement, and
     * NO_STATEMENT for a place that is not in the program. */
    uint32_t target;
    uint32_t line;   /* Numbered on through all of `sources`, from 1; 0 where there is no text. */
    uint32_t origin; /* See program_origin_of. */
};

/* Functions cover the statements in order, though control may pass from one into another. */
struct function {
    const char *name;  /* The symbol; "" for a bare snippet. */
    const char *title; /* The name to show: demangled where a reader can do that. */
    const char
        *demangled; /* What `title` would be in a code object. Text has it only on demand; else NULL. */
    uint32_t first, end;
    /* Where a launch starts: `first`, or 256 bytes on if the kernel preloads arguments, which
     * may be past `end`. Older firmware still starts at `first`. NO_STATEMENT if no instruction is there. */
    uint32_t entry;
    bool is_kernel;      /* Launched, as opposed to called. */
    bool is_declared;    /* By a function symbol or a descriptor, as opposed to a mere label. */
    bool is_global;      /* Other files may call it. */
    bool has_descriptor; /* Otherwise `descriptor` holds the defaults. */
    bool wave64;
    struct descriptor descriptor;
};

struct label {
    const char *name;
    uint32_t statement; /* May be one past the last. */
};

/* In bytes: line starts and made-up addresses are 32 bits wide. */
#define SOURCE_SIZE_LIMIT INT32_MAX

/* An assembly file that statements come from. */
struct source {
    const char *path;
    GBytes *text;
    uint32_t lines_before; /* The program's line N is this file's line N - lines_before. */
    GArray *line_starts;   /* uint32_t offsets into `text`. */
};

/* A place in the high-level source, from .loc or DWARF; or the line of a macro's body. */
struct origin {
    const char *file;
    uint32_t line, column;
    bool is_macro;
    uint32_t inlined_at; /* The call that it was inlined by, numbered as program_add_origin does. */
};

/* Initialised data that the code can reach: constant tables, global variables, the offset table. */
struct segment {
    uint32_t address, size;
    GBytes *bytes; /* May be shorter than `size`; the rest is zero. */
};

struct variable {
    const char *name;
    uint32_t address, size; /* In text, it reaches to the next. */
};

/* A comment of the form `; wavesim: allow RULE reason`. */
struct allowance {
    uint32_t line; /* Of the statement that it applies to, numbered as statements are. */
    const char *rule, *reason;
};

enum metadata_format { METADATA_NONE, METADATA_YAML, METADATA_MSGPACK };

/* Calls to symbols that the program does not define go to addresses from here on. */
#define EXTERNAL_ADDRESS UINT32_C(0xf0000000)

/* The setting of VGPR banks that a statement's operands were resolved for. */
struct bank_setting {
    uint8_t msbs;
    uint8_t needed; /* The bits of it that matter before the next setting or jump. */
};

/* Reading DWARF takes as long as a check, and only a finding needs it. */
struct deferred_origins {
    struct program *owner; /* An engine may work on a shallow copy. */
    struct span code_object;
    void (*read)(struct program *program, struct span code_object); /* NULL once it has been called. */
    pthread_mutex_t lock;
};

struct program {
    const char *path;   /* The file as the user named it. */
    const char *member; /* Which of a container's code objects this is; NULL outside a container. */
    const struct target *target;
    enum xnack xnack;
    bool target_assumed;     /* Neither the file nor the user named it. */
    bool has_older_spelling; /* A wait or an access is spelt as before gfx12, or by an alias. */
    bool is_editable;        /* Its first source is assembly, as opposed to a listing. */
    bool expanded;           /* It came through LLVM's assembler, so one line may hold many statements. */

    struct statement *statements;
    uint32_t statement_count, statement_capacity;
    uint32_t instruction_count; /* Every instruction's `id` is below this. */

    GArray *functions;                /* struct function */
    GArray *labels;                   /* struct label, by statement */
    GArray *sources;                  /* struct source */
    GArray *origins;                  /* struct origin */
    GArray *segments;                 /* struct segment */
    GArray *variables;                /* struct variable */
    GArray *pointers;                 /* uint32_t: where the segments hold 64-bit addresses. */
    GArray *allowances;               /* struct allowance, by line */
    const bool *tolerated;            /* By statement, or NULL: as if a comment there allowed every rule. */
    const struct bank_setting *banks; /* By statement, or NULL: see program_resolve_banks. */

    uint64_t load_address; /* What those addresses count from. All others count from 0. */
    bool is_fixed;         /* An instruction holds an absolute address, so it only works where it is. */

    enum metadata_format metadata_format;
    struct span metadata; /* For isa/metadata.h. */

    struct deferred_origins *deferred_origins; /* Or NULL. */
    struct arena arena;                        /* Holds the instructions and every string above. */
};

void program_free(struct program *program);

static inline const struct function *program_function(const struct program *program, unsigned index)
{
    return &g_array_index(program->functions, struct function, index);
}

static inline const char *program_mnemonic(const struct program *program, uint32_t statement)
{
    return program->statements[statement].instruction->opcode->name;
}

const struct function *program_function_at(const struct program *program, uint32_t statement);

/* In bytes from the start of its function, which is how a place in a code object is named. */
static inline uint32_t program_offset_of(const struct program *program, uint32_t statement)
{
    return program->statements[statement].address -
           program->statements[program_function_at(program, statement)->first].address;
}

/* NO_STATEMENT if no instruction starts there. */
uint32_t program_statement_at(const struct program *program, uint64_t address);
/* The same, but quicker if the address is close to that of the statement `near`. */
uint32_t program_statement_near(const struct program *program, uint32_t near, uint64_t address);
/* A label that stands directly before the statement, or NULL. */
const char *program_label_at(const struct program *program, uint32_t statement);
/* Whether a computed jump that comes to the statement's address would come there on the GPU too. Plain text
 * has made-up addresses, so there only instructions of plain size may lie between it and a label, or a
 * reading of the PC. */
bool program_address_is_sure(const struct program *program, uint32_t statement);

/* NULL if there is none of that name. */
const struct variable *program_variable(const struct program *program, const char *name);
/* Sets `load_address`, and moves the addresses in the segments to match. */
void program_relocate(struct program *program, uint64_t load_address);

struct source_line {
    const struct source *source;
    uint32_t number; /* Within that file. */
    struct span text;
};

/* `line` is a statement's, and not 0. */
struct source_line program_source_line(const struct program *program, uint32_t line);

/* The innermost place that the statement comes from, and the call that a place was inlined by; or NULL. */
const struct origin *program_origin_of(const struct program *program, uint32_t statement);
const struct origin *program_caller_of(const struct program *program, const struct origin *origin);

/* Whether a comment on the statement's line allows the rule of this name. */
bool program_allows(const struct program *program, uint32_t statement, const char *rule);

/* For readers. */

struct program *program_new(const char *path, const struct target *target);
/* Indexes the file's lines and keeps a reference to `text`. Returns the source's `lines_before`. */
uint32_t program_add_source(struct program *program, const char *path, GBytes *text);
/* A copy of a source file's path, from `folder` if it is relative and that is not NULL. */
const char *program_keep_path(struct program *program, const char *folder, const char *path);
/* Returns what a statement's `origin` should be, which is never 0. */
uint32_t program_add_origin(struct program *program, struct origin origin);
void program_add_variable(struct program *program, struct span name, uint32_t address, uint32_t size);
/* A copy of one half of an instruction, with an `id` of its own. `text` must live as long as the program. */
struct instruction *program_keep_instruction(struct program *program, const struct instruction *model,
                                             struct span text);
/* A hint. Room that is not used costs no memory. */
void program_expect_statements(struct program *program, uint32_t most);
/* Room for `count` more statements, which the reader fills in. Earlier pointers to statements go stale. */
struct statement *program_add_statements(struct program *program, uint32_t count);
/* Starts a function, which the reader may go on to describe. Call in order of `first`. */
struct function *program_add_function(struct program *program, struct span name, uint32_t first);
/* Last step: gives each function its end, and for those with no descriptor, its kind and wave size. */
void program_finish(struct program *program);

/* Where a search back from a statement stops: less than `reach` away, and not before `first`. */
static inline uint32_t look_back_to(uint32_t statement, uint32_t reach, uint32_t first)
{
    return MAX(first, statement - MIN(statement, reach - 1));
}
