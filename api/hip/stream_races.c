#include "api/hip/stream_races.h"

#include "sim/findings/rules.h"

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
    const char *title = record->kernel ? record->kernel->function->title : record->name;
    const char *returned = g_str_has_prefix(title, "void ") ? title + strlen("void ") : title;
    return g_strdup_printf("%.*s on %s", (int)MAX(strcspn(returned, "<("), 1), returned, record->stream);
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

static void report(const struct stream_conflict *conflict)
{
    /* A race is met again at every access that follows. */
    static uint32_t last[2] = {UINT32_MAX};
    if (last[0] == conflict->earlier.task && last[1] == conflict->later.task)
        return;
    last[0] = conflict->earlier.task;
    last[1] = conflict->later.task;
    const struct task_record *earlier = record_of(&conflict->earlier), *later = record_of(&conflict->later);
    if (!is_news("race %p %p", (const void *)MIN(earlier->site, later->site),
                 (const void *)MAX(earlier->site, later->site)))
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
    finding_add_note_in_source(finding, later->site->place,
                               "record an event on %s after the first, and have %s wait for it before this",
                               earlier->stream, later->stream);
    if (conflict->may_be_ordered) {
        finding->severity = SEVERITY_WARNING;
        finding_add_note_in_source(finding, later->site->place,
                                   "the two also meet at an atomic, which may be what orders them");
    }
    tell_host_finding(finding);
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
    timeline_access(run->timeline, start, end, access, report);
}
