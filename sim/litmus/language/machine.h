/* An operational form of the C11 and OpenCL memory models, after the "views" of Kang et al., "A promising
 * semantics for relaxed-memory concurrency", with no promises. Each location keeps all its writes, and a load
 * may read any that its thread has not seen replaced. Every execution that it has is one that the language
 * allows. */
#pragma once

#include "sim/litmus/language/views.h"
#include "sim/litmus/model/model.h"

enum race_verdict { RACE_NONE, RACE_FOUND, RACE_UNDECIDED };

struct language_race {
    enum race_verdict verdict;
    unsigned location;
    struct {
        unsigned thread;
        uint32_t offset; /* Of its statement, in the source. */
        bool writes, is_atomic;
    } accesses[2];
};

/* How far a scope reaches. */
enum { LEVEL_WORKGROUP, LEVEL_CLUSTER, LEVEL_DEVICE, LEVEL_SYSTEM, LEVEL_COUNT };

/* All but `node` are views. */
struct language_thread {
    uint32_t node, current;
    /* For an atomic in that space and of that scope: what earlier fences release, and later ones acquire. */
    uint32_t released[VIEW_SPACES][LEVEL_COUNT], acquirable[VIEW_SPACES][LEVEL_COUNT];
};

struct language_cell {
    uint32_t latest;   /* Its last write, plus one. */
    uint32_t accesses; /* The list of those that a later one may race with, plus one. */
};

struct language_state {
    uint32_t sequential; /* The view of seq_cst operations. */
    struct language_thread threads[LITMUS_MAX_THREADS];
    struct language_cell cells[MAX_CELLS];
};

struct language_machine {
    struct model *model;                                  /* Of the test's `source`, for its automata. */
    const struct source_mark **marks[LITMUS_MAX_THREADS]; /* By statement. */
    unsigned first_cell[LITMUS_MAX_LOCATIONS], cell_count;
    struct views views;
    struct intern_table writes, access_lists;
    struct language_state state; /* The current one. */
    struct language_race race;   /* Once it has a verdict, the state means nothing. */
};

/* Also takes the threads to their first choices. */
void language_start(struct language_machine *machine, const struct litmus_test *source,
                    const struct litmus_options *options);
void language_clear(struct language_machine *machine);

/* How many ways the thread's next step can go. */
unsigned language_choices(struct language_machine *machine, unsigned thread);
/* Takes it, and every step after it that has no alternative. False if it would change nothing of use. */
bool language_step(struct language_machine *machine, unsigned thread, unsigned choice);
