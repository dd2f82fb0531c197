#include "traces/timeline/coarse.h"

enum { MOST_STRETCHES = 384, FIRST_LENGTH = 64 };

struct activity_total {
    uint64_t time;
    uint32_t statement;
};

struct coarse_stretch {
    uint64_t start, end;
    struct activity_total totals[ACTIVITY_COUNT];
};

/* Each statement is kept with a chance in proportion to its time, so that totals by line stay nearly right.
 */
static void add_total(struct coarse_track *track, struct activity_total *total, struct activity_total more)
{
    track->random = track->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    total->time += more.time;
    if (more.time > 0 && (track->random >> 16) % total->time < more.time)
        total->statement = more.statement;
}

static void join_neighbours(struct coarse_track *track)
{
    struct coarse_stretch *stretches = (struct coarse_stretch *)track->stretches->data, *last = stretches;
    track->length *= 2;
    for (const struct coarse_stretch *next = stretches + 1; next < stretches + track->stretches->len;
         next++) {
        if (next->start != last->end || last->end - last->start >= track->length) {
            *++last = *next;
            continue;
        }
        last->end = next->end;
        for (unsigned activity = 0; activity < ACTIVITY_COUNT; activity++)
            add_total(track, &last->totals[activity], next->totals[activity]);
    }
    g_array_set_size(track->stretches, last + 1 - stretches);
}

void coarse_add(struct coarse_track *track, struct trace_slice slice)
{
    if (slice.end <= slice.start)
        return;
    if (!track->stretches)
        *track = (struct coarse_track){g_array_new(FALSE, FALSE, sizeof(struct coarse_stretch)), FIRST_LENGTH,
                                       slice.start};
    GArray *stretches = track->stretches;
    struct coarse_stretch *last =
        stretches->len ? &g_array_index(stretches, struct coarse_stretch, stretches->len - 1) : NULL;
    if (!last || slice.start != last->end || last->end - last->start >= track->length) {
        if (stretches->len >= MOST_STRETCHES)
            join_neighbours(track);
        g_array_append_val(stretches, ((struct coarse_stretch){slice.start, slice.start}));
        last = &g_array_index(stretches, struct coarse_stretch, stretches->len - 1);
    }
    add_total(track, &last->totals[slice.activity],
              (struct activity_total){slice.end - slice.start, slice.statement});
    last->end = slice.end;
}

void coarse_finish(struct coarse_track *track, struct traced_code *code, GArray *slices)
{
    for (unsigned i = 0; i < track->stretches->len; i++) {
        const struct coarse_stretch *stretch = &g_array_index(track->stretches, struct coarse_stretch, i);
        uint64_t start = stretch->start;
        for (unsigned activity = ACTIVITY_COUNT; activity-- > 0; start += stretch->totals[activity].time) {
            struct activity_total total = stretch->totals[activity];
            if (total.time > 0)
                g_array_append_val(slices, ((struct trace_slice){start, start + total.time,
                                                                 traced_code_statement(code, total.statement),
                                                                 activity, true}));
        }
    }
    g_array_sort(slices, trace_compare_times);
    g_clear_pointer(&track->stretches, g_array_unref);
}
