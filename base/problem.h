/* Complaints about input that cannot be read. Readers collect them and carry on; front ends print them. */
#pragma once

#include "base/text.h"

#include <stdint.h>

struct problem {
    char *file;
    uint32_t line, column, width; /* From 1; 0 where there is none. Column and width count bytes. */
    char *excerpt;                /* The line itself, or NULL. */
    char *message;
};

enum { PROBLEM_LIMIT = 20 };

/* A zeroed list is an empty one. */
struct problems {
    struct problem kept[PROBLEM_LIMIT];
    unsigned count; /* Those past the limit are dropped, and a reader should stop there. */
};

/* A complaint about a file as a whole. */
G_GNUC_PRINTF(3, 4) void problems_add(struct problems *problems, const char *file, const char *format, ...);

/* A complaint about `culprit`, which lies within `line_text` (or is empty, to point at no column). */
G_GNUC_PRINTF(6, 7)
void problems_add_at(struct problems *problems, const char *file, uint32_t line, struct span line_text,
                     struct span culprit, const char *format, ...);

static inline bool problems_full(const struct problems *problems)
{
    return problems->count == PROBLEM_LIMIT;
}

/* Keeps only the first `count`. */
void problems_truncate(struct problems *problems, unsigned count);
void problems_clear(struct problems *problems);
