/* What an engine has to tell the user. A finding owns its text, so it outlives the program. */
#pragma once

#include "isa/program.h"
#include "isa/waits.h"

/* An undecided finding marks work that could not be judged. It is shown as a note, and gives exit status 3.
 */
enum severity { SEVERITY_NOTE, SEVERITY_UNDECIDED, SEVERITY_WARNING, SEVERITY_ERROR };

struct rule {
    const char *name;
    enum severity severity; /* A single finding may be milder. */
    const char *summary;    /* One line. */
    /* For `wavesim explain`: wrapped paragraphs, and two snippets of which only the first has the finding. */
    const char *explanation, *wrong, *right;
};

/* The bits of a place's `kind` that only tell one plain arithmetic instruction from another. */
#define PLACE_KIND_ARITHMETIC UINT32_C(0xff000000)

struct place {
    char *file;
    uint32_t line, column;     /* From 1; 0 in a code object. The column is the instruction's. */
    char *text;                /* The line as written; in a code object, the instruction. */
    uint32_t mark, mark_width; /* The bytes of `text` to underline, from 0; no width means none. */
    char *instruction;         /* Alone. */
    bool is_expansion;         /* A macro on the line produced it. */
    char *function;            /* In a code object: the function, the offset in it, and the code around. */
    uint32_t offset, address;
    char *window;
    char *origin_file; /* The user's own high-level source, or NULL. */
    uint32_t origin_line, origin_column;
    bool origin_is_macro; /* It is the line of a macro's body instead. */
    uint32_t statement;   /* NO_STATEMENT for a line of source that has no instruction. */
    uint32_t kind;        /* The same for instructions that differ only in type, size or generation. */
};

struct note {
    struct place place;
    char *message;
};

/* Where a mend goes in assembly text. */
struct mend_site {
    uint32_t line; /* As statements number it; 0 if it is not known. */
    bool follows;  /* The line, as opposed to coming before it. */
    bool is_wait;  /* The mend is just `wait`. */
    struct wait wait;
};

struct finding {
    const struct rule *rule;
    enum severity severity;
    bool is_mild; /* The engine made it milder than its rule, whatever the user's policy has made of it. */
    const struct target *target;
    char *kernel;
    char *message;
    struct place place;
    char *mend; /* The instructions to insert, one a line; NULL if no insertion mends it. */
    struct mend_site mend_site;
    GArray *notes;     /* struct note. The first is at the cause, if the finding has one. */
    uint32_t distance; /* Instructions from the cause to the place, the place included; 0 if not known. */
    uint32_t repeats;  /* Further places that it stands for, as a rule that speaks once a kernel has. */
    /* What is wrong here, as words that no rewording changes, such as "LOADcnt:v2 DScnt:v5". A baseline
     * accepts each word apart. It may be NULL. */
    char *subjects;
    bool has_seed;    /* It is from one of several runs, */
    uint64_t seed;    /* and this seed shows it. */
    bool is_unproven; /* A limit kept the checker from telling whether its path can be taken. */
};

/* The operand, which may be NULL, is the one to underline. */
G_GNUC_PRINTF(5, 6)
struct finding *finding_new(const struct rule *rule, const struct program *program, uint32_t statement,
                            const struct operand *operand, const char *format, ...);
G_GNUC_PRINTF(4, 5)
void finding_add_note(struct finding *finding, const struct program *program, uint32_t statement,
                      const char *format, ...);

/* The finding's own is number 0, and its notes' follow. */
static inline struct place *finding_place_at(struct finding *finding, unsigned number)
{
    return number ? &g_array_index(finding->notes, struct note, number - 1).place : &finding->place;
}

/* Gives the place the source line of this statement, if that has one. */
void place_set_origin(struct place *place, const struct program *program, uint32_t statement);

/* A line of host source. With no line, `file` is the executable. */
struct source_place {
    const char *file;
    uint32_t line, column;
};

/* As above, where there is no instruction. Notes of either kind may be added to findings of either kind. */
G_GNUC_PRINTF(5, 6)
struct finding *finding_new_in_source(const struct rule *rule, const struct target *target,
                                      const char *kernel, struct source_place source, const char *format,
                                      ...);
G_GNUC_PRINTF(3, 4)
void finding_add_note_in_source(struct finding *finding, struct source_place source, const char *format, ...);

/* For the caller to fill in. A place's `file` and `function` are GRefStrings. */
struct finding *finding_new_empty(const struct rule *rule, const struct target *target);
/* A finding is freed with its last reference. */
struct finding *finding_ref(struct finding *finding);
void finding_free(struct finding *finding);
/* The place of its first note, if that is another; else NULL. */
const struct place *finding_cause(const struct finding *finding);

static inline bool place_is_in_function_of(const struct place *place, const struct place *other)
{
    return g_strcmp0(place->function, other->function) == 0 && g_str_equal(place->file, other->file);
}

static inline bool place_has_source(const struct place *place)
{
    return place->origin_file && !place->origin_is_macro;
}

/* An empty list that owns its findings. */
GPtrArray *findings_new(void);
/* By statement; findings at one statement keep their order. */
void findings_sort(GPtrArray *findings);
/* Frees those for which `drops`, which may change a finding, is true. Returns how many. */
unsigned findings_drop_if(GPtrArray *findings, bool (*drops)(struct finding *finding, void *context),
                          void *context);
unsigned findings_count(const GPtrArray *findings, enum severity severity);

/* "error", "warning" or "note". */
const char *severity_name(enum severity severity);
