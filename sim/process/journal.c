#include "sim/process/journal.h"

#include "base/input_bytes.h"
#include "base/json.h"
#include "sim/findings/rules.h"
#include "traces/finding_pack.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

/* One write, so that the lines of two processes never mix. */
static bool append(int descriptor, cJSON *entry)
{
    char *text = cJSON_PrintUnformatted(entry);
    size_t length = strlen(text);
    text[length++] = '\n';
    errno = ENOSPC;
    bool is_whole = write(descriptor, text, length) == (ssize_t)length;
    cJSON_free(text);
    cJSON_Delete(entry);
    return is_whole;
}

static cJSON *entry_for(const char *key)
{
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "key", key);
    return entry;
}

bool journal_add_process(int descriptor)
{
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddNumberToObject(entry, "started", getpid());
    return append(descriptor, entry);
}

bool journal_add_kernel(int descriptor, const char *key, const struct verdict *verdict)
{
    cJSON *entry = entry_for(key);
    cJSON_AddStringToObject(entry, "kernel", verdict->kernel);
    cJSON_AddStringToObject(entry, "file", verdict->file);
    cJSON_AddStringToObject(entry, "target", verdict->target->name);
    cJSON_AddNumberToObject(entry, "length", verdict->instructions);
    return append(descriptor, entry);
}

bool journal_add_launch(int descriptor, const char *key, uint64_t cycles, uint64_t instructions)
{
    cJSON *entry = entry_for(key);
    cJSON_AddNumberToObject(entry, "cycles", cycles);
    cJSON_AddNumberToObject(entry, "instructions", instructions);
    return append(descriptor, entry);
}

bool journal_add_profile(int descriptor, const char *key, const char *text, cJSON *json)
{
    cJSON *entry = entry_for(key);
    cJSON_AddStringToObject(entry, "text", text);
    cJSON_AddItemToObject(entry, "profile", json);
    return append(descriptor, entry);
}

bool journal_add_finding(int descriptor, const char *key, const struct finding *finding)
{
    cJSON *entry = entry_for(key);
    cJSON_AddItemToObject(entry, "finding", finding_pack(finding));
    return append(descriptor, entry);
}

bool journal_add_task(int descriptor, const struct timed_task *task)
{
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "task", task->name);
    cJSON_AddStringToObject(entry, "stream", task->stream);
    cJSON_AddNumberToObject(entry, "process", task->process);
    cJSON_AddNumberToObject(entry, "start", task->start);
    cJSON_AddNumberToObject(entry, "end", task->end);
    cJSON_AddNumberToObject(entry, "launch", task->is_launch);
    cJSON_AddNumberToObject(entry, "traced", task->is_traced);
    cJSON_AddNumberToObject(entry, "rows", task->trace_rows);
    return append(descriptor, entry);
}

bool journal_add_problem(int descriptor, const struct problem *problem)
{
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "problem", problem->message);
    cJSON_AddStringToObject(entry, "file", problem->file);
    return append(descriptor, entry);
}

struct journal_reader {
    struct journal read;
    GHashTable *by_key;
    GHashTable *seen; /* What tells each problem and finding from the others. */
    struct problems *problems;
};

static uint64_t number_in(const cJSON *entry, const char *name)
{
    const cJSON *number = json_member(entry, name);
    return cJSON_IsNumber(number) ? (uint64_t)number->valuedouble : 0;
}

static void record_free(void *element)
{
    struct kernel_record *record = element;
    verdict_clear(&record->verdict);
    g_free(record->profile_text);
    cJSON_Delete(record->profile);
    g_free(record);
}

static bool read_kernel(struct journal_reader *reader, const cJSON *entry, const char *key)
{
    const char *target = json_text(entry, "target"), *file = json_text(entry, "file");
    if (!target || !file || !target_find(span_of(target)))
        return false;
    struct kernel_record *record = g_new0(struct kernel_record, 1);
    record->verdict = (struct verdict){
        g_strdup(file), g_strdup(json_text(entry, "kernel")), .target = target_find(span_of(target)),
        .instructions = number_in(entry, "length"), .findings = findings_new()};
    g_ptr_array_add(reader->read.records, record);
    return g_hash_table_insert(reader->by_key, g_strdup(key), record);
}

static bool read_finding(struct journal_reader *reader, const cJSON *packed, struct kernel_record *record)
{
    struct finding *finding = finding_unpack(packed, rule_find);
    if (!finding)
        return false;
    /* One about a kernel's code is told by its place alone, since its message names what a launch met. */
    char *identity =
        g_strdup_printf("%p %s %u %u %s", (void *)record, finding->rule->name, finding->place.statement,
                        finding->place.line, record->verdict.instructions ? "" : finding->message);
    if (g_hash_table_add(reader->seen, identity))
        g_ptr_array_add(record->verdict.findings, finding);
    else
        finding_free(finding);
    return true;
}

static bool read_profile(const cJSON *profile, const char *text, struct kernel_record *record)
{
    if (text && number_in(profile, "cycles") > number_in(record->profile, "cycles")) {
        g_free(record->profile_text);
        cJSON_Delete(record->profile);
        record->profile_text = g_strdup(text);
        record->profile = cJSON_Duplicate(profile, true);
    }
    return text != NULL;
}

static bool read_task(struct journal_reader *reader, const cJSON *entry)
{
    struct timed_task task = {number_in(entry, "process"),
                              g_intern_string(json_text(entry, "stream")),
                              g_intern_string(json_text(entry, "task")),
                              number_in(entry, "start"),
                              number_in(entry, "end"),
                              number_in(entry, "launch"),
                              number_in(entry, "traced"),
                              number_in(entry, "rows")};
    if (task.stream)
        g_array_append_val(reader->read.tasks, task);
    return task.stream != NULL;
}

static bool read_entry(struct journal_reader *reader, const cJSON *entry)
{
    if (number_in(entry, "started"))
        return ++reader->read.processes;
    if (json_text(entry, "task"))
        return read_task(reader, entry);
    const char *key = json_text(entry, "key"), *problem = json_text(entry, "problem"),
               *file = json_text(entry, "file");
    if (problem && file && g_hash_table_add(reader->seen, g_strconcat(file, problem, NULL)))
        problems_add(reader->problems, file, "%s", problem);
    if (!key)
        return problem;
    struct kernel_record *record = g_hash_table_lookup(reader->by_key, key);
    if (json_text(entry, "kernel"))
        return record || read_kernel(reader, entry, key);
    const cJSON *finding = json_member(entry, "finding");
    if (!record || finding)
        return record && read_finding(reader, finding, record);
    const cJSON *profile = json_member(entry, "profile");
    if (profile)
        return read_profile(profile, json_text(entry, "text"), record);
    record->totals.launches++;
    record->totals.cycles += number_in(entry, "cycles");
    record->totals.instructions += number_in(entry, "instructions");
    return true;
}

struct journal journal_read(const char *path, struct problems *problems)
{
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct journal_reader reader = {
        {g_ptr_array_new_with_free_func(record_free), g_array_new(FALSE, FALSE, sizeof(struct timed_task))},
        by_key,
        seen,
        problems};
    g_autoptr(GBytes) bytes = file_read_or_complain(path, problems);
    bool is_whole = true;
    for (struct span rest = bytes ? text_of(bytes) : span_of(""), line; span_next_line(&rest, &line);) {
        cJSON *entry = cJSON_ParseWithLength(line.start, line.length);
        is_whole &= read_entry(&reader, entry);
        cJSON_Delete(entry);
    }
    if (!is_whole)
        problems_add(problems, path, "some of the program's findings were lost: their record is damaged");
    return reader.read;
}

void journal_clear(struct journal *journal)
{
    g_ptr_array_unref(journal->records);
    g_array_unref(journal->tasks);
}
