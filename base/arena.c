#include "base/arena.h"

#include "base/large_pages.h"

#include <glib.h>
#include <string.h>

enum { FIRST_CHUNK_SIZE = 1 << 10, LARGEST_CHUNK_SIZE = 16 << 20, SLICE_SIZE = 8 << 10 };

struct arena_chunk {
    struct arena_chunk *previous;
    size_t size;
    char bytes[];
};

static void add_chunk(struct arena *arena, size_t needed)
{
    size_t usual = arena->chunks ? MIN(arena->chunks->size * 2, LARGEST_CHUNK_SIZE) : FIRST_CHUNK_SIZE;
    size_t size = MAX(usual, needed);
    struct arena_chunk *chunk = g_malloc(sizeof *chunk + size);
    large_pages_prefer(chunk, size);
    *chunk = (struct arena_chunk){arena->chunks, size};
    *arena = (struct arena){chunk, chunk->bytes, chunk->bytes};
}

static size_t room_after(const struct arena *arena, const char *place)
{
    return arena->chunks ? arena->chunks->bytes + arena->chunks->size - place : 0;
}

/* A chunk is zeroed a slice at a time, so that its unused end is never touched and the rest is in the cache.
 */
void arena_grow(struct arena *arena, size_t needed)
{
    if (!arena->chunks || room_after(arena, arena->next) < needed)
        add_chunk(arena, needed);
    size_t slice = MIN(MAX(needed, SLICE_SIZE), room_after(arena, arena->end));
    memset(arena->end, 0, slice);
    arena->end += slice;
}

void *arena_copy(struct arena *arena, const void *data, size_t size)
{
    return size ? memcpy(arena_alloc(arena, size), data, size) : NULL;
}

char *arena_string(struct arena *arena, const char *text, size_t length)
{
    return memcpy(arena_alloc(arena, length + 1), text, length);
}

char *arena_strdup(struct arena *arena, const char *string)
{
    return arena_string(arena, string, strlen(string));
}

void arena_clear(struct arena *arena)
{
    while (arena->chunks) {
        struct arena_chunk *previous = arena->chunks->previous;
        g_free(arena->chunks);
        arena->chunks = previous;
    }
    *arena = (struct arena){0};
}
