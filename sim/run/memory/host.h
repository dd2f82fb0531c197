/* The CPU's side of the words that GL2 does not keep coherent with it. Only litmus programs have one. GL2
 * writes a dirty word back, or refetches a clean one, at random moments. */
#pragma once

#include "sim/run/memory/footprint.h"
#include "sim/run/memory/memory.h"
#include "sim/scopes.h"

struct host_word {
    uint64_t address;
    enum memory_kind kind;
    uint32_t value; /* In memory. The device's is in `struct memory`. */
    bool is_dirty;
};

struct host {
    struct memory *device;
    GRand *random;
    GArray *words; /* struct host_word; none of them coherent */
};

/* The word that an access starts at, or NULL if that is coherent or there is no host. */
struct host_word *host_word_at(const struct host *host, const struct access_footprint *footprint);

/* Call these around a wave's access to the word. */
void host_before_device(struct host *host, struct host_word *word, enum scope scope);
void host_after_device(struct host *host, struct host_word *word, enum scope scope, bool wrote);

/* A CPU thread performs on `struct memory`, between these two, which exchange the two values. */
void host_enter(struct host *host, struct host_word *word);
void host_leave(struct host *host, struct host_word *word);

void host_invalidate(struct host *host, enum scope scope);
void host_write_back(struct host *host, enum scope scope);
/* Leaves every word's final value in the device's memory. */
void host_settle(struct host *host);
