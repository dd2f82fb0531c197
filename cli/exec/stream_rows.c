#include "cli/exec/stream_rows.h"

#include "base/input_bytes.h"
#include "traces/kernel_names.h"
#include "traces/timeline/chrome.h"

/* A name that comes after so many others shares a row with the rest. */
enum { MOST_NAMES = 24, MOST_ROWS_A_NAME = 8 };

/* Work that overlaps, as a graph's branches do, takes further rows. */
static GArray *free_row(GPtrArray *rows, uint64_t start)
{
    for (unsigned i = 0; i < rows->len; i++) {
        GArray *bars = rows->pdata[i];
        if (i + 1 == MOST_ROWS_A_NAME || TRACE_AT(bars, bar, bars->len - 1)->end <= start)
            return bars;
    }
    return NULL;
}

static void add_group(struct trace *trace, const GArray *tasks, uint64_t process, bool by_stream)
{
    g_autoptr(GHashTable) by_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (unsigned i = 0; i < tasks->len; i++) {
        const struct timed_task *task = &g_array_index(tasks, struct timed_task, i);
        if (task->process != process || !(by_stream || task->is_launch))
            continue;
        g_autofree char *title = kernel_name_shortened(task->name);
        struct trace_bar bar = {task->start, task->end, trace_keep(trace, span_of(title)),
                                .is_recorded = task->is_traced};
        const char *name = by_stream ? task->stream : bar.name;
        if (g_hash_table_size(by_name) >= MOST_NAMES && !g_hash_table_contains(by_name, name))
            name = "others";
        if (!g_hash_table_contains(by_name, name))
            g_hash_table_insert(by_name, (char *)name, g_ptr_array_new());
        GPtrArray *rows = g_hash_table_lookup(by_name, name);
        GArray *bars = free_row(rows, bar.start);
        if (!bars)
            g_ptr_array_add(rows,
                            bars = trace_add_row(trace, by_stream ? "Streams" : "Launches", name, "", 0));
        g_array_append_val(bars, bar);
    }
}

static const struct timed_task *traced_task(const GArray *tasks)
{
    for (unsigned i = 0; i < tasks->len; i++) {
        const struct timed_task *task = &g_array_index(tasks, struct timed_task, i);
        if (task->is_traced)
            return task;
    }
    return NULL;
}

void stream_rows_add(const char *launch_path, const GArray *tasks, const char *path,
                     struct problems *problems)
{
    const struct timed_task *traced = traced_task(tasks);
    g_autoptr(GBytes) stored = traced ? file_read_or_complain(launch_path, problems) : NULL;
    if (!stored)
        return;
    struct trace *rows = trace_new();
    add_group(rows, tasks, traced->process, true);
    add_group(rows, tasks, traced->process, false);
    g_autoptr(GError) error = NULL;
    if (!trace_save_with_rows(text_of(stored), traced->trace_rows, rows, path, &error))
        problems_add(problems, path, "%s", error->message);
    trace_free(rows);
}
