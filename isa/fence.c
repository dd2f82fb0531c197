#include "isa/fence.h"

static const char *const orderings[] = {"not_atomic", "unordered", "monotonic", NULL,
                                        "acquire",    "release",   "acq_rel",   "seq_cst"};
static const char *const sync_scopes[] = {"none",  "singlethread", "wavefront", "workgroup",
                                          "agent", "system",       "cluster"};

/* The names of several spaces come first, so that printing prefers them. */
static const struct {
    const char *name;
    unsigned spaces;
} space_names[] = {
    {"none", 0},
    {"flat", ADDRESS_SPACES_FLAT},
    {"atomic", ADDRESS_SPACES_ATOMIC},
    {"all", ADDRESS_SPACES_ATOMIC | ADDRESS_SPACE_OTHER},
    {"global", ADDRESS_SPACE_GLOBAL},
    {"lds", ADDRESS_SPACE_LDS},
    {"scratch", ADDRESS_SPACE_SCRATCH},
    {"gds", ADDRESS_SPACE_GDS},
    {"other", ADDRESS_SPACE_OTHER},
};

static struct span without_dot(struct span word)
{
    return span_starts_with(word, ".") ? span_between(word.start + 1, span_end(word)) : word;
}

/* -1 unless the word is a number below `limit`. */
static int small_number(struct span word, unsigned limit)
{
    uint64_t number;
    return span_number(word, limit - 1, &number) ? (int)number : -1;
}

static int index_among(struct span word, const char *const *names, unsigned count)
{
    int number = small_number(word, count);
    for (int i = 0; i < (int)count; i++)
        if (names[i] && (i == number || span_is(without_dot(word), names[i])))
            return i;
    return -1;
}

int ordering_parse(struct span word)
{
    return index_among(word, orderings, G_N_ELEMENTS(orderings));
}

int sync_scope_parse(struct span word)
{
    return index_among(word, sync_scopes, G_N_ELEMENTS(sync_scopes));
}

int address_spaces_parse(struct span words)
{
    int spaces = small_number(words, ADDRESS_SPACE_OTHER * 2);
    if (spaces >= 0)
        return spaces;
    spaces = 0;
    do {
        words = without_dot(words);
        const char *dot = memchr(words.start, '.', words.length);
        struct span word = span_between(words.start, dot ? dot : span_end(words));
        size_t i = 0;
        while (i < G_N_ELEMENTS(space_names) && !span_is(word, space_names[i].name))
            i++;
        if (i == G_N_ELEMENTS(space_names))
            return -1;
        spaces |= (int)space_names[i].spaces;
        words = span_between(span_end(word), span_end(words));
    } while (words.length);
    return spaces;
}

const char *ordering_name(enum ordering ordering)
{
    return orderings[ordering];
}

const char *sync_scope_name(enum sync_scope scope)
{
    return sync_scopes[scope];
}

struct fence fence_of(const struct instruction *instruction)
{
    const struct operand *operands = instruction->operands;
    return (struct fence){operands[0].integer, operands[1].integer, operands[2].integer};
}

void fence_format(struct fence fence, GString *out)
{
    g_string_append_printf(out, ".%s, .%s, ", ordering_name(fence.ordering), sync_scope_name(fence.scope));
    for (size_t i = 0; i < G_N_ELEMENTS(space_names); i++) {
        unsigned named = space_names[i].spaces;
        if (named == fence.spaces || (__builtin_popcount(named) == 1 && (named & fence.spaces)))
            g_string_append_printf(out, ".%s", space_names[i].name);
        if (named == fence.spaces)
            return;
    }
}
