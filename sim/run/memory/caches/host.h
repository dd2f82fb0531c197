/* The CPU's side of the words that GL2 does not keep coherent with it.  GL2
 * writes a dirty word back, or refetches a clean one, at random moments. */
#pragma once

#include "sim/run/memory/footprint.h"
#include "sim/run/memory/memory.h"

struct host_word {
    uint64_t address;
    enum memory_kind kind;
    uint32_t value; /* In memory. The device's is in `struct memory`. */
    bool is_dirty;
};

struct host {
    const struct memory_system *system;
    struct memory *device;
    GRand *random;
    GArray *words; /* struct host_word; none of them coherent */
};

/* The word that an access starts at, or NULL if that is coherent or there is no host. */
struct host_word *host_word_at(const struct host *host, const struct access_footprint *footprint);

/* Call these around an access to the word. A CPU thread has no `form`: it performs on `struct memory` too, as
 * these exchange the two values for it. */
void host_before_access(struct host *host, struct host_word *word, const struct access_form *form);
void host_after_access(struct host *host, struct host_word *word, const struct access_form *form);

void host_invalidate(struct host *host, enum scope scope);
void host_write_back(struct host *host, enum scope scope);
/* Leaves every word's final value in the device's memory. */
void host_settle(struct host *host);
