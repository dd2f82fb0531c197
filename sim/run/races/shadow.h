/* What the detector keeps for each line of one memory: the accesses that a later one may conflict with, and
 * what a read of each byte acquires. */
#pragma once

#include "sim/run/memory/flat_store.h"
#include "sim/run/memory/pages.h"
#include "sim/run/races/order/knowledge.h"
#include "sim/run/races/pieces.h"

enum site_flag {
    SITE_ATOMIC = 1 << 0,        /* The instruction says that it is, at its scope. */
    SITE_UNIFORM = 1 << 1,       /* All its lanes had one address, of 8 bytes at most. */
    SITE_IN_WINDOW = 1 << 2,     /* Its wave was between a barrier's signal and wait. */
    SITE_AFTER_BARRIER = 1 << 3, /* Its wave had signalled a barrier, */
    SITE_AFTER_ACQUIRE = 1 << 4, /* or had read a flag or a lock. */
    SITE_STORES_ZERO = 1 << 5,   /* In its first lane. */
};

/* What many executions of a memory instruction have in common. */
struct record_site {
    uint32_t statement;
    uint8_t kind : 2;      /* enum access_kind */
    uint8_t scope : 2;     /* enum scope */
    uint8_t milestone : 4; /* The enum milestone that says when it is complete. */
    uint8_t flags;         /* enum site_flag */
    struct lane_spacing spacing;
};

/* One execution's piece of a line. */
struct access_record {
    line_mask bytes;
    uint32_t tick;
    uint32_t wave : 24;
    int32_t lane : 8; /* As in struct line_piece. */
};

/* A site's records in one line, oldest first. A later access mostly needs to look no further than the site. A
 * wave's record stands for its earlier ones there: whatever conflicts with those conflicts with it too. */
struct record_list {
    struct record_list *next;
    struct record_site site;
    uint32_t count, capacity;
    line_mask bytes;  /* At least those of its records. */
    line_mask shared; /* At most those that have records of two workgroups. */
    struct access_record records[];
};

struct shadow_line {
    struct record_list *reads, *writes; /* The latest to grow is first. */
    /* Records that a plain store has followed. Only what is not ordered after that store can conflict with
     * them. */
    struct record_list *covered;
    struct line_releases *releases;
    uint32_t pruned_at; /* In LDS: the phase at which settled records were last taken out. */
    bool is_contended;  /* A read and a write have conflicted here. */
};

/* Where the lists of a launch's shadows come from. Zero it to start, and release `arena` after the shadows.
 */
struct record_pool {
    struct arena arena;
    struct record_list *spare[32]; /* By the logarithm of their capacity. */
};

/* What lets records be left out or merged, if it is only to be found out whether there is any conflict. */
struct record_summary {
    unsigned waves_per_workgroup; /* If not 0: no workgroup follows another, so two that have accessed a byte
                                     stand for all. */
    uint32_t merges_after; /* The wave's records of later ticks may take this one's. UINT32_MAX for none. */
};

/* A zeroed one is empty. */
struct shadow {
    struct flat_store lds; /* Its lines in a row, if it is of LDS. */
    struct pages pages;
    bool has_releases;
};

enum { SHADOW_PAGE_LINES = 32 };

/* Only the lists of LDS go back to the pool, as global memory lasts as long as that. */
void shadow_clear(struct shadow *shadow, struct record_pool *pool);

/* Good until the next call. */
static inline struct shadow_line *shadow_line(struct shadow *shadow, enum space space, uint64_t number)
{
    if (space == SPACE_LDS) {
        flat_store_reach(&shadow->lds, (number + 1) * sizeof(struct shadow_line));
        return (struct shadow_line *)shadow->lds.bytes + number;
    }
    struct shadow_line *page =
        pages_get(&shadow->pages, number / SHADOW_PAGE_LINES, SHADOW_PAGE_LINES * sizeof *page);
    return page + number % SHADOW_PAGE_LINES;
}

/* Adds the record to its site's list, which comes first afterwards. `summary` may be NULL. */
void shadow_add(struct record_pool *pool, struct record_list **lists, const struct record_site *site,
                const struct access_record *record, const struct record_summary *summary);
/* The same for every line of an extent, with no summary and no lanes. */
void shadow_add_extent(struct shadow *shadow, struct record_pool *pool, enum space space,
                       const struct record_site *site, struct extent extent, uint32_t wave, uint32_t tick);

/* Takes out the records from `first` on that have no bytes left. Returns false if that freed the list. */
bool shadow_tidy(struct record_pool *pool, struct record_list **link, uint32_t first);
/* Takes out the records of LDS that are complete as of a barrier's phase that every wave has passed. */
void shadow_prune(struct record_pool *pool, struct shadow_line *line, const struct knowledge *settled);
