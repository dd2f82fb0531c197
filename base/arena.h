/* Many small allocations that are freed together. */
#pragma once

#include <stddef.h>

/* A zeroed arena is an empty one. */
struct arena {
    struct arena_chunk *chunks;
    char *next, *end;
};

/* For arena_alloc. */
void arena_grow(struct arena *arena, size_t needed);

/* Zeroed and aligned for any scalar up to 8 bytes. Aborts when memory is exhausted. */
static inline void *arena_alloc(struct arena *arena, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    if (!arena->chunks || (size_t)(arena->end - arena->next) < size)
        arena_grow(arena, size);
    void *memory = arena->next;
    arena->next += size;
    return memory;
}

void *arena_copy(struct arena *arena, const void *data, size_t size);
/* A terminated copy of `length` bytes. */
char *arena_string(struct arena *arena, const char *text, size_t length);
char *arena_strdup(struct arena *arena, const char *string);
void arena_clear(struct arena *arena);

#define ARENA_NEW(arena, type, count) ((type *)arena_alloc((arena), sizeof(type) * (count)))
