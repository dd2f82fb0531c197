#include "sim/check/order/workgroup/frames.h"

enum { RANK_BITS = 21, RANKED_DEPTHS = 3 };

/* The graph's own order is a reverse postorder, so an edge that does not lead on in it closes a loop. Counts
 * for each node the loops that it is in. */
static void count_loops(struct inspection *inspection, const struct routine *routine, GSList **predecessors,
                        uint32_t *depths)
{
    uint32_t count = routine->nodes->len;
    g_autofree uint32_t *in_loop_of = g_new0(uint32_t, count), *stack = g_new(uint32_t, count);
    for (uint32_t head = 0; head < count; head++) {
        uint32_t size = 0, members = 0;
        in_loop_of[head] = head + 1;
        for (stack[size++] = head; size; members++) {
            uint32_t node = stack[--size];
            for (const GSList *link = predecessors[node]; link; link = link->next) {
                uint32_t from = GPOINTER_TO_UINT(link->data);
                if (from < head || in_loop_of[from] == head + 1)
                    continue;
                in_loop_of[from] = head + 1;
                depths[stack[size++] = from]++;
            }
        }
        depths[head] += members > 1 || g_slist_find(predecessors[head], GUINT_TO_POINTER(head));
        if (!inspection_spend(inspection, members))
            return;
    }
}

static uint32_t *loop_depths(struct inspection *inspection, const struct routine *routine)
{
    uint32_t count = routine->nodes->len, *depths = g_new0(uint32_t, count);
    g_autofree GSList **predecessors = g_new0(GSList *, count);
    for (uint32_t i = 0; i < count; i++)
        for (unsigned k = 0; k < routine_node(routine, i)->successor_count; k++) {
            GSList **list = &predecessors[routine_successor(routine, routine_node(routine, i), k)];
            *list = g_slist_prepend(*list, GUINT_TO_POINTER(i));
        }
    count_loops(inspection, routine, predecessors, depths);
    for (uint32_t i = 0; i < count; i++)
        g_slist_free(predecessors[i]);
    return depths;
}

/* What is searched first comes last, so the search takes the ways out of a loop first. */
static void place_nodes(struct inspection *inspection, const struct routine *routine, uint32_t *places)
{
    uint32_t count = routine->nodes->len, size = 0, left = count;
    g_autofree uint32_t *depths = loop_depths(inspection, routine), *stack = g_new(uint32_t, count);
    g_autofree bool *is_met = g_new0(bool, count);
    for (uint32_t root = 0; root < count; root++) {
        if (!is_met[root])
            is_met[stack[size++] = root] = true;
        while (size) {
            const struct node *node = routine_node(routine, stack[size - 1]);
            uint32_t best = NO_BLOCK;
            for (unsigned i = 0; i < node->successor_count; i++) {
                uint32_t next = routine_successor(routine, node, i);
                best = !is_met[next] && (best == NO_BLOCK || depths[next] < depths[best]) ? next : best;
            }
            if (best == NO_BLOCK)
                places[stack[--size]] = --left;
            else
                is_met[stack[size++] = best] = true;
        }
    }
}

static guint hash_frame(const void *pointer)
{
    const struct call_frame *frame = pointer;
    return (frame->call * 31 + frame->routine->entry) * 31 + (frame->caller ? frame->caller->id : 0);
}

static gboolean equal_frames(const void *left, const void *right)
{
    const struct call_frame *a = left, *b = right;
    return a->caller == b->caller && a->call == b->call && a->routine == b->routine;
}

const struct call_frame *call_frame_for(struct call_frames *frames, const struct call_frame *caller,
                                        uint32_t call, const struct routine *routine)
{
    if (!frames->frames) {
        frames->frames = g_hash_table_new(hash_frame, equal_frames);
        frames->places = g_hash_table_new(NULL, NULL);
    }
    struct call_frame frame = {caller,
                               routine,
                               call,
                               g_hash_table_size(frames->frames),
                               caller ? caller->depth + 1 : 0,
                               caller ? frame_rank(caller, call) : 0};
    struct call_frame *known = g_hash_table_lookup(frames->frames, &frame);
    if (known)
        return known;
    frame.places = g_hash_table_lookup(frames->places, routine);
    if (!frame.places) {
        uint32_t *places = ARENA_NEW(&frames->arena, uint32_t, routine->nodes->len);
        place_nodes(frames->inspection, routine, places);
        g_hash_table_insert(frames->places, (void *)routine, places);
        frame.places = places;
    }
    g_hash_table_add(frames->frames, known = arena_copy(&frames->arena, &frame, sizeof frame));
    return known;
}

void call_frames_clear(struct call_frames *frames)
{
    g_clear_pointer(&frames->frames, g_hash_table_unref);
    g_clear_pointer(&frames->places, g_hash_table_unref);
    arena_clear(&frames->arena);
}

uint64_t frame_rank(const struct call_frame *frame, uint32_t node)
{
    if (frame->depth >= RANKED_DEPTHS)
        return frame->rank;
    return frame->rank +
           ((uint64_t)(frame->places[node] + 1) << RANK_BITS * (RANKED_DEPTHS - 1 - frame->depth));
}
