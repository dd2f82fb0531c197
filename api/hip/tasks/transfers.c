#include "api/hip/tasks/transfers.h"

#include "api/hip/allocations.h"
#include "api/hip/reports.h"
#include "api/hip/tasks/host_guard.h"
#include "api/hip/tasks/stream_races.h"
#include "sim/findings/rules.h"

/* Guesses, which only hipEventElapsedTime shows. */
enum { TRANSFER_NANOSECONDS = 5000, BUS_BYTES_PER_NANOSECOND = 25 };

static size_t span_of_box(struct box_place place, struct box_shape extent)
{
    size_t rows, slices, span;
    bool overflows = __builtin_mul_overflow(extent.height - 1, place.row_pitch, &rows) ||
                     __builtin_mul_overflow(extent.depth - 1, place.slice_pitch, &slices) ||
                     __builtin_add_overflow(rows, slices, &span) ||
                     __builtin_add_overflow(span, extent.width, &span);
    return overflows ? SIZE_MAX : span;
}

static void report_misuse(const struct allocation *allocation, const uint8_t *start, size_t size)
{
    const struct call_site *site = call_site_at(runtime.caller);
    if (!is_news("misuse %p", (const void *)site))
        return;
    if (!allocation) {
        tell_host_finding(
            finding_new_in_source(&rule_out_of_bounds, device_target(), "", site->place,
                                  "%s takes %zu bytes from %p, and the process does not have them",
                                  runtime.call_name, size, (const void *)start));
        return;
    }
    struct finding *finding =
        allocation->freed_at
            ? finding_new_in_source(&rule_use_after_free, device_target(), "", site->place,
                                    "%s uses memory that has been freed", runtime.call_name)
            : finding_new_in_source(&rule_out_of_bounds, device_target(), "", site->place,
                                    "%s takes %zu bytes from byte %td of memory that has %zu",
                                    runtime.call_name, size, start - allocation->start, allocation->size);
    if (allocation->freed_at)
        finding_add_note_in_source(finding, allocation->freed_at->place, "it was freed here");
    if (allocation->kind != ALLOCATION_MODULE)
        finding_add_note_in_source(finding, allocation->made_at->place, "it was allocated here");
    tell_host_finding(finding);
}

enum hip_error box_check(struct box_place place, struct box_shape extent)
{
    if (!place.start)
        return fail(HIP_INVALID_VALUE);
    if (extent.height > 1 && extent.width > place.row_pitch)
        return fail(HIP_INVALID_PITCH);
    const struct allocation *allocation = allocation_near(place.start);
    size_t size = span_of_box(place, extent);
    /* Beyond what it has registered, the program's memory goes on. */
    allocation = allocation && allocation->kind == ALLOCATION_REGISTERED ? NULL : allocation;
    if (allocation ? !allocation->freed_at && allocation_has_room(allocation, place.start, size)
                   : process_has_memory(place.start, size))
        return HIP_SUCCESS;
    report_misuse(allocation, place.start, size);
    return fail(HIP_INVALID_VALUE);
}

static void fill(uint8_t *row, size_t width, uint32_t pattern, size_t pattern_size)
{
    if (pattern_size == 1) {
        memset(row, (int)pattern, width);
        return;
    }
    memcpy(row, &pattern, pattern_size);
    for (size_t done = pattern_size; done < width; done *= 2)
        memcpy(row + done, row, MIN(done, width - done));
}

static void warn_of_unwritten(const struct hip_task *task, const struct allocation *source)
{
    if (!is_news("unwritten %p", (const void *)task->site))
        return;
    struct finding *finding = finding_new_in_source(
        &rule_unwritten_copy, device_target(), "", task->site->place,
        "%s brings the host %zu bytes of which nothing has written any", task->name, task->extent.width);
    finding_add_note_in_source(finding, source->made_at->place, "they were allocated here");
    tell_host_finding(finding);
}

static void note_access(const struct task_run *run, uint32_t number, const uint8_t *start, size_t size,
                        enum stream_access_kind kind)
{
    task_access(run, (uintptr_t)start, (uintptr_t)start + size,
                (struct stream_access){kind, number, NO_STATEMENT});
}

static enum hip_error perform_free(const struct task_run *run)
{
    if (box_check(run->task->to, (struct box_shape){1, 1, 1}))
        return last_error;
    struct allocation *allocation = allocation_holding(run->task->to.start);
    note_access(run, task_number(run), allocation->start, allocation->size, STREAM_WRITE);
    allocation_free(allocation);
    return HIP_SUCCESS;
}

enum hip_error transfer_perform(const struct task_run *run)
{
    const struct hip_task *task = run->task;
    if (task->kind == TASK_FREE)
        return perform_free(run);
    /* A graph's memory may have been freed since its tasks were made. */
    bool copies = task->kind == TASK_COPY;
    if (box_check(task->to, task->extent) || (copies && box_check(task->from, task->extent)))
        return last_error;
    struct allocation *target = allocation_holding(task->to.start);
    const struct allocation *source = copies ? allocation_holding(task->from.start) : NULL;
    size_t width = task->extent.width, rows = task->extent.height * task->extent.depth;
    if (rows == 1 && !allocation_is_on_device(target) &&
        allocation_is_unwritten(source, task->from.start, width))
        warn_of_unwritten(task, source);

    uint32_t number = task_number(run);
    for (size_t row = 0; row < rows; row++) {
        size_t y = row % task->extent.height, z = row / task->extent.height;
        uint8_t *to = task->to.start + y * task->to.row_pitch + z * task->to.slice_pitch;
        const uint8_t *from =
            copies ? task->from.start + y * task->from.row_pitch + z * task->from.slice_pitch : NULL;
        if (source)
            note_access(run, number, from, width, STREAM_READ);
        if (target)
            note_access(run, number, to, width, STREAM_WRITE);
        host_guard_note((struct extent){(uintptr_t)from, (uintptr_t)from + (copies ? width : 0)}, false);
        host_guard_note((struct extent){(uintptr_t)to, (uintptr_t)to + width}, true);
        allocation_copy_written(target, to, source, from, width);
        if (copies)
            memmove(to, from, width);
        else
            fill(to, width, task->pattern, task->pattern_size);
    }
    bool stays = allocation_is_on_device(target) && (!copies || allocation_is_on_device(source));
    timeline_spend(run->timeline,
                   TRANSFER_NANOSECONDS + rows * width /
                                              (stays ? device_machine()->memory_gigabytes_per_second
                                                     : BUS_BYTES_PER_NANOSECOND));
    return HIP_SUCCESS;
}
