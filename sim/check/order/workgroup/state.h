/* Where the waves of a workgroup may be at one moment, and what they have in flight. */
#pragma once

#include "sim/check/order/workgroup/byte_reach.h"
#include "sim/check/order/workgroup/frames.h"
#include "sim/check/order/workgroup/slice.h"
#include "sim/check/paths/milestones.h"

/* A set of barriers has a bit for the workgroup's, one for each named barrier, and one for the cluster's. */
enum {
    WORKGROUP_BARRIER = 1 << 0,
    NAMED_BARRIERS = 0xffff << 1,
    CLUSTER_BARRIER = 1 << 17,
};

enum access_trait {
    ACCESS_IS_FLAT = 1 << 0, /* So it may be to other memory than its kind says. */
    ACCESS_IS_FLAG = 1 << 1, /* See TAG_FLAG. */
    ACCESS_IS_CACHED = 1 << 2,
    ACCESS_ARRIVES = 1 << 3, /* A copy that tells a barrier in LDS when it is complete. */
};

/* It has no padding before `waves`, so that part is compared as bytes. */
struct tracked_access {
    struct byte_reach bytes;
    uint32_t statement;
    /* Of an access that is exposed to other waves: the signal at which it was in flight, or NO_STATEMENT if
     * it is no barrier apart from them; the barriers that they have yet to pass; and those past which a later
     * signal speaks for it. */
    uint32_t signal, ahead_of, ends_at;
    uint8_t kind;    /* enum operation_kind, and never a flat one. */
    uint8_t stream;  /* enum stream */
    uint16_t traits; /* enum access_trait */

    uint32_t waves;
    uint16_t age; /* Younger operations in its stream. */
    struct milestones milestones;
};

/* Makes a list of struct tracked_access, which is in order of statement, cover one more. Returns whether it
 * changed. */
bool accesses_cover(GArray *accesses, const struct tracked_access *access);

/* Whether one statement has so many in the list that searching them would take all the time. */
bool accesses_are_crowded(const GArray *accesses);

/* Removes each `access` that meets the condition, which may also change it. */
#define DROP_ACCESSES(accesses, condition)                                                          \
    do {                                                                                            \
        unsigned kept = 0;                                                                          \
        for (unsigned index = 0; index < (accesses)->len; index++) {                                \
            struct tracked_access *access = &g_array_index(accesses, struct tracked_access, index); \
            if (!(condition) && kept++ != index)                                                    \
                g_array_index(accesses, struct tracked_access, kept - 1) = *access;                 \
        }                                                                                           \
        (accesses)->len = kept;                                                                     \
    } while (0)

/* Each is a set of barriers. */
struct barrier_progress {
    uint32_t signalled; /* By these waves, and not waited for since. */
    uint32_t due;       /* Others have done their part since these last waited. */
    uint32_t offered;   /* Named barriers that these have signalled since then, whether joined or not. */
    uint32_t joined;
    uint32_t unsure;  /* Code that is not followed may have signalled or joined them. */
    uint32_t awaited; /* The waves are held until one of these completes. */
};

enum { MAX_FACTS = 12, MAX_OWED_TESTS = 4 };

/* Waves that are at one statement. A wave is in several groups if it is not known which way it went. */
struct wave_group {
    const struct call_frame *frame;
    uint32_t node, statement, waves;
    struct barrier_progress barriers;
    uint32_t last_signal;
    uint64_t
        went_back; /* A bit for each loop, some shared, that it has gone round since the last widening. */
    /* Shared tests that chose another group's next barrier, and that this one has yet to make: before the
     * next barrier if it has its own copy of the code, or the one after if it is a step behind. A merge might
     * forget how they came out. The latest is first, and NULL ends the list. */
    const struct value *owed[MAX_OWED_TESTS];
    uint8_t barriers_since_owed;

    const struct live_registers *live;
    const struct value **values; /* Of those. */
    unsigned fact_count;
    const struct value *facts[MAX_FACTS]; /* The latest tests that are known to hold. */

    GArray *in_flight; /* struct tracked_access: its own. */
    GArray *exposed;   /* struct tracked_access: what its accesses must not meet in other waves. */
};

struct workgroup_state {
    GPtrArray *groups;
    uint32_t ended; /* Waves that may have left all the groups. */
    uint32_t phase; /* Tells the time between two barriers from any other. */
    uint32_t site;  /* Of the leaves that stand for what differed between a loop's trips, if any. */
    const struct value *trips; /* The leaf that its counters were last put in terms of, or NULL. */
};

struct wave_group *wave_group_new(uint32_t waves);
struct wave_group *wave_group_copy(const struct wave_group *group);
void wave_group_free(void *pointer);
void wave_group_narrow(struct wave_group *group, uint32_t waves);
void wave_group_owe(struct wave_group *group, const struct value *test);
/* Of a test that it has made; or with NULL, of all. */
void wave_group_discharge(struct wave_group *group, const struct value *test);
/* By where they are, and then by their barriers. */
int wave_groups_compare(const struct wave_group *a, const struct wave_group *b);

struct workgroup_state *workgroup_state_new(void);
struct workgroup_state *workgroup_state_copy(const struct workgroup_state *state);
void workgroup_state_free(void *state);
void workgroup_state_sort(struct workgroup_state *state);
/* For sorted states, as a GCompareDataFunc: 0 if the same waves are at the same places. */
int workgroup_states_compare(const void *a, const void *b, void *unused);

static inline struct wave_group *state_group(const struct workgroup_state *state, unsigned index)
{
    return state->groups->pdata[index];
}
