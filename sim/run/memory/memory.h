/* Global memory as the device sees it at GL2: what is mapped, and the bytes that have been touched. */
#pragma once

#include "base/bytes.h"
#include "sim/memory_system.h"
#include "sim/run/memory/caches/cache.h"
#include "sim/run/memory/pages.h"
#include "sim/run/memory/unknown_words.h"

#include <stdbool.h>
#include <stdio.h>

/* Regions are at least twice this far apart, so that a stray access is still told from the right one. */
#define REGION_REACH (UINT64_C(1) << 35)

/* Arguments and the runtime's areas lie from REGION_REACH up to this, where no process has memory. */
#define LAUNCH_AREAS_END (8 * REGION_REACH)

static inline bool address_is_in_launch_areas(uint64_t address)
{
    return address >= REGION_REACH && address < LAUNCH_AREAS_END;
}

enum { PAGE_BYTES = 4096, NO_ARGUMENT = -1 };
enum { MEMORY_VIEWS = 128 };

struct region {
    uint64_t address, size;
    GBytes *initial; /* May be NULL or short; the rest is zero. */
    char *name;      /* "argument 1 (y)" */
    int argument;    /* Its index, or NO_ARGUMENT. */
    bool is_constant;
    bool is_inherited; /* By a fork, whose `first_contents` has its bytes. */
    bool is_freed;     /* It has no size, and is kept to explain a later access. */
    /* A bit for each byte that holds a value, lowest first, or NULL if all do. It is borrowed,
     * and kernels set the bits of what they write. */
    uint8_t *written;
};

struct memory {
    GArray *regions;   /* struct region, by address */
    bool is_boundless; /* Addresses outside every region are zeroed memory, not faults. */
    /* Addresses are this process's own, as a HIP program's are, but for those of `launch/`'s areas. */
    bool is_in_process;
    bool has_unwritten;    /* Some region has had `written`. */
    bool consults_written; /* Those are another memory's, and stay as they are. */
    enum memory_kind kind;
    struct pages pages;
    /* Pages that were lately read. One that has not been written is read where its first contents lie. */
    struct page_view {
        uint64_t number;
        const uint8_t *bytes;
        bool is_lasting;
    } views[MEMORY_VIEWS];
    struct unknown_words unknown;
    uint32_t clobbered_by; /* An instruction that may have written anywhere, or NO_STATEMENT. */
    unsigned places_given; /* To the arguments of launches, whose buffers stay there. */
    struct cache *in_mall; /* The lines that launches have left there, or NULL. A fork borrows them. */
    bool is_fork;
    uint64_t heap_used; /* By the device's malloc. */
    /* If it is set, this gives a page its bytes, unless a region that is not inherited does. */
    const uint8_t *(*first_contents)(void *context, uint64_t page);
    void *context;
};

struct memory *memory_new(bool is_boundless);
void memory_free(struct memory *memory);

/* Takes over `initial` and `name`. A region that starts on a page may replace another that starts there. */
void memory_map(struct memory *memory, struct region region);
void memory_unmap(struct memory *memory, uint64_t address);
/* NULL if no region holds the address. */
const struct region *memory_holding(const struct memory *memory, uint64_t address);
/* The region that holds the address or is nearest to it; NULL if there are none. */
const struct region *memory_nearest(const struct memory *memory, uint64_t address);
/* The buffer of the latest launch that gave one as this argument. */
const struct region *memory_of_argument(const struct memory *memory, unsigned argument);
/* "byte 16 of argument 1 (y)", "LDS offset 16", or failing those the address. The caller frees it. */
char *space_describe(const struct memory *memory, enum space space, uint64_t address);

static inline bool region_is_near(const struct region *region, uint64_t address)
{
    return region && address - region->address + REGION_REACH < 2 * REGION_REACH;
}

static inline bool region_holds(const struct region *region, uint64_t address, uint64_t size)
{
    return region && range_fits(address - region->address, size, region->size);
}

uint8_t *memory_add_page(struct memory *memory, uint64_t number);

/* The bytes from `address` to the end of its page. */
static inline uint8_t *memory_at(struct memory *memory, uint64_t address)
{
    if (memory->is_in_process && !address_is_in_launch_areas(address))
        return GSIZE_TO_POINTER(address);
    uint8_t *page = pages_find(&memory->pages, address / PAGE_BYTES);
    return (page ? page : memory_add_page(memory, address / PAGE_BYTES)) + address % PAGE_BYTES;
}

const uint8_t *memory_view_page(struct memory *memory, uint64_t number);

/* The same for reading only, until the next write. */
static inline const uint8_t *memory_to_read(struct memory *memory, uint64_t address)
{
    if (memory->is_in_process && !address_is_in_launch_areas(address))
        return GSIZE_TO_POINTER(address);
    uint64_t number = address / PAGE_BYTES;
    const struct page_view *view = &memory->views[number_hash(number) % MEMORY_VIEWS];
    return (view->number == number && view->bytes ? view->bytes : memory_view_page(memory, number)) +
           address % PAGE_BYTES;
}

/* Whether what memory_to_read has just given is a first content, and so stays as it is whatever is written.
 */
static inline bool memory_has_lasting_view(const struct memory *memory, uint64_t address)
{
    const struct page_view *view = &memory->views[number_hash(address / PAGE_BYTES) % MEMORY_VIEWS];
    return view->number == address / PAGE_BYTES && view->is_lasting;
}

/* Only to prefetch. It is NULL unless the page was lately read. */
static inline const uint8_t *memory_if_at_hand(const struct memory *memory, uint64_t address)
{
    if (memory->is_in_process && !address_is_in_launch_areas(address))
        return GSIZE_TO_POINTER(address);
    const struct page_view *view = &memory->views[number_hash(address / PAGE_BYTES) % MEMORY_VIEWS];
    return view->number == address / PAGE_BYTES && view->bytes ? view->bytes + address % PAGE_BYTES : NULL;
}

/* It has its first contents again. */
void memory_forget_page(struct memory *memory, uint64_t number);
/* Moves a page that has been written to a memory that has not written its own. False if that is not so. */
bool memory_pass_page(struct memory *to, struct memory *from, uint64_t number);

/* Sets the bits of a region's `written`, if it has any. */
void memory_mark_written(const struct memory *memory, uint64_t start, uint64_t end);

/* The statement to blame if the range may hold a value that is not known, or NO_STATEMENT. */
uint32_t memory_unknown_in(const struct memory *memory, uint64_t address, uint64_t size);
/* Whether none of it does. */
static inline bool memory_is_all_known(const struct memory *memory)
{
    return !memory->unknown.origins && memory->clobbered_by == NO_STATEMENT;
}
void memory_read(struct memory *memory, uint64_t address, void *bytes, size_t size);
void memory_write(struct memory *memory, uint64_t address, const void *bytes, size_t size);
/* Write errors are left in the stream. */
void memory_save(struct memory *memory, uint64_t address, uint64_t size, FILE *stream);
