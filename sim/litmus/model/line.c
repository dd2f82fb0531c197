#include "sim/litmus/model/line.h"

struct queue_range line_queue(const struct line_state *line, const struct litmus_test *test, unsigned thread)
{
    struct queue_range range = {0};
    unsigned queue = litmus_queue(test, thread);
    while (range.first < line->head.queue_length &&
           litmus_queue(test, line->queue[range.first].thread) < queue)
        range.first++;
    range.end = range.first;
    while (range.end < line->head.queue_length && litmus_queue(test, line->queue[range.end].thread) == queue)
        range.end++;
    return range;
}

void line_insert(struct line_state *line, unsigned position, struct queue_entry entry)
{
    g_assert(position <= line->head.queue_length && line->head.queue_length < MAX_QUEUED);
    memmove(&line->queue[position + 1], &line->queue[position], line->head.queue_length++ - position);
    line->queue[position] = entry;
}

void line_remove(struct line_state *line, unsigned position)
{
    memmove(&line->queue[position], &line->queue[position + 1], --line->head.queue_length - position);
}

void line_overwrite(struct line_state *line, unsigned slot_count, uint64_t value)
{
    /* A stale copy of the same value cannot be told from a fresh one, and a spin lock would pile them up. */
    if (value == line->head.gl2)
        return;
    g_assert(line->head.value_count < MAX_LINE_VALUES);
    line->values[line->head.value_count++] = line->head.gl2;
    line->head.gl2 = value;
    for (unsigned slot = 0; slot < slot_count; slot++)
        line->stale[slot]++;
}

void line_rewrite(struct line_state *line, unsigned slot_count)
{
    bool is_listed = line->head.value_count && line_value(line, 1) == line->head.gl2;
    if (!is_listed)
        line->values[line->head.value_count++] = line->head.gl2;
    for (unsigned slot = 0; slot < slot_count; slot++)
        line->stale[slot] += !is_listed || !line->stale[slot];
}

void line_trim(struct line_state *line, unsigned slot_count)
{
    unsigned needed = 0;
    for (unsigned slot = 0; slot < slot_count; slot++)
        needed = MAX(needed, line->stale[slot]);
    g_assert(needed <= line->head.value_count);
    memmove(line->values, line->values + line->head.value_count - needed, needed * sizeof *line->values);
    line->head.value_count = needed;
    if (!line->head.has_unseen)
        return;
    bool has_unseen = false;
    for (unsigned slot = 0; slot < slot_count; slot++)
        has_unseen |= line->unseen[slot];
    line->head.has_unseen = has_unseen;
}

/* Stored, a line is its head, the used part of `queue`, any `unseen` and, if it has values, those and
 * `stale`. */

uint32_t line_store(const struct line_state *line, unsigned slot_count, struct intern_table *table)
{
    char bytes[sizeof *line];
    char *end = mempcpy(bytes, &line->head, sizeof line->head);
    end = mempcpy(end, line->queue, line->head.queue_length);
    if (line->head.has_unseen)
        end = mempcpy(end, line->unseen, slot_count);
    if (line->head.value_count) {
        end = mempcpy(end, line->values, line->head.value_count * sizeof *line->values);
        end = mempcpy(end, line->stale, slot_count);
    }
    return intern(table, bytes, end - bytes);
}

void line_fetch(struct line_state *line, unsigned slot_count, const struct intern_table *table,
                uint32_t number)
{
    const struct line_head *head = intern_entry(table, number);
    const char *rest = (const char *)(head + 1);
    memcpy(line->queue, rest, head->queue_length);
    rest += head->queue_length;
    if (head->has_unseen) {
        memcpy(line->unseen, rest, slot_count);
        rest += slot_count;
    } else if (line->head.has_unseen) {
        memset(line->unseen, 0, slot_count);
    }
    line->head = *head;
    if (head->value_count) {
        size_t size = head->value_count * sizeof *line->values;
        memcpy(line->values, rest, size);
        memcpy(line->stale, rest + size, slot_count);
    } else {
        memset(line->stale, 0, slot_count);
    }
}
