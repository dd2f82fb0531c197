/* A program's basic blocks, and the code addresses that it computes. Shared by all threads once built. */
#pragma once

#include "isa/program.h"

#define NO_BLOCK UINT32_MAX

struct block {
    uint32_t first, end; /* Statements. */
    uint32_t function;
    /* Where the last statement jumps or calls, if the block itself shows that. */
    uint32_t target;
    bool leaves_program; /* The target is known, and is not in the program. */
    bool falls_through;  /* Also after a call. */
};

/* After `statement`, the register pair holds an address in the code. */
struct code_pointer {
    uint32_t statement, reg;
    uint32_t target; /* A statement; NO_STATEMENT for a symbol of another file. */
};

struct blocks {
    const struct program *program;
    struct block *all;
    uint32_t count;
    GArray *pointers;    /* struct code_pointer, by statement */
    bool *is_subroutine; /* By function: it does not keep to the calling convention, so calls are followed
                            into it. */
    bool holds_to_convention; /* No declared function is taken for a subroutine. */
    /* There is no subroutine, and no code address is made but that of a function. So a call through the
     * usual link keeps to the convention wherever it goes, and need not be followed. */
    bool is_conventional;
    uint64_t *actions;        /* By function: a bit for each enum action that it has. */
    uint32_t *units;          /* By function: a bit for each enum unit that it has. */
    uint64_t *leaders;        /* A bit for each statement that starts a block. */
    uint32_t *leaders_before; /* For each word of `leaders`. */
};

struct blocks *blocks_new(const struct program *program);
/* Replaces `blocks` by ones that also start at each uint32_t statement of `leaders`, which computed jumps go
 * to. */
struct blocks *blocks_cut_again(struct blocks *blocks, const GArray *leaders);
void blocks_free(struct blocks *blocks);

unsigned blocks_subroutine_count(const struct blocks *blocks);

static inline uint32_t block_of(const struct blocks *blocks, uint32_t statement)
{
    uint64_t up_to = blocks->leaders[statement / 64] << (63 - statement % 64);
    return blocks->leaders_before[statement / 64] + __builtin_popcountll(up_to) - 1;
}

static inline const struct instruction *block_exit(const struct blocks *blocks, uint32_t block)
{
    return blocks->program->statements[blocks->all[block].end - 1].instruction;
}

/* How many of `pointers` are made before the statement. */
uint32_t pointers_before(const struct blocks *blocks, uint32_t statement);

/* Whether the block is the entry of a function that keeps to LLVM's calling convention. */
bool block_starts_convention(const struct blocks *blocks, uint32_t block);

/* Whether it starts a function that, once it is known to be called, is a subroutine, and is not one yet. */
bool block_would_be_subroutine(const struct blocks *blocks, uint32_t block);

/* Stops taking any declared function for a subroutine. Returns whether there was one. */
bool blocks_hold_declared_to_convention(struct blocks *blocks);
