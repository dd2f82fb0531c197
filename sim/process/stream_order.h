/* Happens-before between the streams of a HIP program, and the accesses that nothing orders.
 *
 * Work is performed in the order of the calls that ask for it. What could have gone another way is told from
 * vector clocks, which count epochs: tasks of one timeline that nothing can come between. */
#pragma once

#include "sim/process/access_history.h"

struct stream_conflict {
    struct stream_access earlier, later;
    uint64_t address;
    bool may_be_ordered; /* The two timelines have met at an atomic, which a hand-off may have used. */
};

struct stream_order;
struct stream_timeline;
/* A point in the order. A GArray, which the functions that return one leave to the caller. */
typedef GArray moment;

/* Returns whether to go on as if the later timeline had waited for the earlier one, which hides what that one
 * wait would mend. */
typedef bool (*conflict_reporter)(const struct stream_conflict *conflict);

struct stream_order *stream_order_new(void);
void stream_order_free(struct stream_order *order);

/* A timeline that starts at `start`, which may be NULL, and after all that the host has waited for. */
struct stream_timeline *timeline_new(struct stream_order *order, const moment *start);
/* Its accesses can still race. */
void timeline_retire(struct stream_timeline *timeline);

/* Call it before each task's accesses. */
void timeline_begin_task(struct stream_timeline *timeline);
void timeline_access(struct stream_timeline *timeline, uint64_t start, uint64_t end,
                     struct stream_access access, conflict_reporter report);
uint64_t timeline_nanoseconds(const struct stream_timeline *timeline);
void timeline_spend(struct stream_timeline *timeline, uint64_t nanoseconds);

/* The point after all its tasks so far. */
moment *timeline_now(struct stream_timeline *timeline);
void timeline_wait(struct stream_timeline *timeline, const moment *point);
void timeline_follow(struct stream_timeline *timeline, struct stream_timeline *earlier);

/* The end of a timeline's latest task. Unlike a moment, it costs nothing to take. */
struct timeline_point timeline_point_of(const struct stream_timeline *timeline);
bool host_has_waited(const struct stream_order *order, struct timeline_point point);

void host_wait(struct stream_order *order, const moment *point);
void host_follow(struct stream_timeline *timeline);
void host_follow_all(struct stream_order *order);

uint64_t moment_nanoseconds(const moment *point);
