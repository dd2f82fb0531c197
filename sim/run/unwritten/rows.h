/* Which bits hold nothing, in a word for each lane: a register, or a word of scratch memory. */
#pragma once

#include "sim/exec/operation.h"

enum { NO_SPACE = SPACE_COUNT };

/* Where a value that nothing had written was first read. */
struct unwritten_origin {
    uint32_t statement; /* NO_STATEMENT while it has not been. */
    uint32_t space;     /* enum space, or NO_SPACE for a register. */
    uint64_t address;   /* Or the register's number. */
};

/* A zeroed one is all written. A scalar register has lane 0 only. */
struct unwritten_row {
    uint64_t lanes; /* Those with any such bits. */
    uint32_t *each; /* By lane, or NULL if they all have the `common` ones. */
    uint32_t common;
    struct unwritten_origin origin;
};

static inline struct unwritten_row row_never_written(uint64_t lanes)
{
    return (struct unwritten_row){lanes, NULL, UINT32_MAX, {NO_STATEMENT}};
}

static inline uint32_t row_bits(const struct unwritten_row *row, unsigned lane)
{
    return !(row->lanes >> lane & 1) ? 0 : row->each ? row->each[lane] : row->common;
}

/* Whether any of these bits holds nothing in any of these lanes. */
static inline bool row_lacks(const struct unwritten_row *row, uint64_t lanes, uint32_t bits)
{
    if (!row->each)
        return (row->lanes & lanes) && (row->common & bits);
    FOR_EACH_LANE(lane, row->lanes & lanes)
        if (row->each[lane] & bits)
            return true;
    return false;
}

/* Where the row of a register that the statement reads was first read. */
static inline struct unwritten_origin row_origin(const struct unwritten_row *row, unsigned reg,
                                                 uint32_t statement)
{
    return row->origin.statement != NO_STATEMENT ? row->origin
                                                 : (struct unwritten_origin){statement, NO_SPACE, reg};
}

/* Gives one lane other unwritten bits. */
void row_put(struct unwritten_row *row, unsigned lane, uint32_t bits);
/* Records that these bits have been written in these lanes. */
void row_define(struct unwritten_row *row, uint64_t lanes, uint32_t bits);
/* Gives these lanes the other row's bits, but not its origin. */
void row_copy(struct unwritten_row *row, const struct unwritten_row *from, uint64_t lanes);
void row_clear(struct unwritten_row *row);

/* The bits that hold nothing in an access's data. */
struct unwritten_data {
    struct access_data bits;
    struct unwritten_origin origin;
};
