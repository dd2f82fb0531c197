#include "api/hip/tasks/stream_races.h"

#include "api/hip/reports.h"
#include "sim/findings/rules.h"
#include "traces/kernel_names.h"

/* What is kept of a task, for as long as the process lives. */
struct task_record {
    const char *name, *stream;
    const struct call_site *site;
    const struct hip_kernel *kernel; /* NULL unless it is a launch. */
    bool frees;
};

static GArray *records;

uint32_t task_number(const struct task_run *run)
{
    static GHashTable *numbers;
    if (!numbers) {
        numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        records = g_array_new(FALSE, FALSE, sizeof(struct task_record));
    }
    const struct hip_task *task = run->task;
    struct task_record record = {task->name, run->stream, task->site,
                                 task->kind == TASK_LAUNCH ? task->kernel : NULL, task->kind == TASK_FREE};
    g_autofree char *key =
        g_strdup_printf("%p %p %s", (const void *)record.site, (const void *)record.kernel, record.stream);
    void *number;
    if (g_hash_table_lookup_extended(numbers, key, NULL, &number))
        return GPOINTER_TO_UINT(number);
    g_hash_table_insert(numbers, g_steal_pointer(&key), GUINT_TO_POINTER(records->len));
    return g_array_append_val(records, record)->len - 1;
}

static const struct task_record *record_of(const struct stream_access *access)
{
    return &g_array_index(records, struct task_record, access->task);
}

/* The caller frees it. */
static char *title_of(const struct task_record *record)
{
    struct span name =
        record->kernel ? kernel_name_bare(record->kernel->function->title) : span_of(record->name);
    return g_strdup_printf("%.*s on %s", SPAN_ARGS(name), record->stream);
}

static const char *verb_of(const struct stream_access *access)
{
    return record_of(access)->frees ? "frees" : access->kind & STREAM_WRITE ? "writes" : "reads";
}

static void note_kernel_line(struct finding *finding, const struct stream_access *access, const char *title)
{
    const struct hip_kernel *kernel = record_of(access)->kernel;
    if (kernel)
        finding_add_note(finding, kernel->program, access->statement, "%s %s it here", title,
                         verb_of(access));
}

static void report_race(const struct stream_conflict *conflict)
{
    const struct task_record *earlier = record_of(&conflict->earlier), *later = record_of(&conflict->later);
    if (!is_news("race %p %p %d", (const void *)MIN(earlier->site, later->site),
                 (const void *)MAX(earlier->site, later->site), conflict->may_be_ordered))
        return;
    g_autofree char *first = title_of(earlier), *second = title_of(later);
    g_autofree char *place = space_describe(runtime.memory, SPACE_GLOBAL, conflict->address);
    struct finding *finding =
        finding_new_in_source(&rule_stream_race, device_target(), "", later->site->place,
                              "%s %s %s, which %s %s with nothing to order the two", second,
                              verb_of(&conflict->later), place, first, verb_of(&conflict->earlier));
    finding_add_note_in_source(finding, earlier->site->place, "%s was asked for here, earlier", first);
    note_kernel_line(finding, &conflict->earlier, first);
    note_kernel_line(finding, &conflict->later, second);
    if (g_str_equal(earlier->stream, GRAPH_BRANCH) && g_str_equal(later->stream, GRAPH_BRANCH))
        finding_add_note_in_source(finding, later->site->place, "make this node depend on the other");
    else
        finding_add_note_in_source(finding, later->site->place,
                                   "before this, record an event on %s and have %s wait for it",
                                   earlier->stream, later->stream);
    if (conflict->may_be_ordered) {
        finding->severity = SEVERITY_WARNING;
        finding_add_note_in_source(finding, later->site->place,
                                   "the two also meet at an atomic, which may be what orders them");
    }
    tell_host_finding(finding);
}

/* An error stands for every race that its advice would mend. A warning must hide none, and is therefore met
 * again at every access that follows. */
static bool take_conflict(const struct stream_conflict *conflict)
{
    static uint32_t warned[2] = {UINT32_MAX};
    bool is_warning = conflict->may_be_ordered;
    if (is_warning && warned[0] == conflict->earlier.task && warned[1] == conflict->later.task)
        return false;
    warned[0] = is_warning ? conflict->earlier.task : UINT32_MAX;
    warned[1] = conflict->later.task;
    report_race(conflict);
    return !is_warning;
}

void report_host_race(const struct call_site *site, uint64_t address, uint32_t task, bool task_writes)
{
    const struct task_record *record = &g_array_index(records, struct task_record, task);
    if (!is_news("host race %p %p", (const void *)record->site, (const void *)site))
        return;
    g_autofree char *title = title_of(record), *place = space_describe(runtime.memory, SPACE_GLOBAL, address);
    struct finding *finding = finding_new_in_source(
        &rule_stream_race, device_target(), "", site->place, "the host %s %s, which %s may still be %s",
        task_writes ? "uses" : "writes", place, title, task_writes ? "writing" : "reading");
    finding_add_note_in_source(finding, record->site->place, "%s was asked for here", title);
    finding_add_note_in_source(finding, site->place, "wait for %s, or for an event on it, before this",
                               record->stream);
    tell_host_finding(finding);
}

void task_access(const struct task_run *run, uint64_t start, uint64_t end, struct stream_access access)
{
    timeline_access(run->timeline, start, end, access, take_conflict);
}
