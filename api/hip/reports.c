#include "api/hip/reports.h"

#include "sim/findings/rules.h"
#include "sim/process/journal.h"

static GQueue unheeded;

bool is_news(const char *format, ...)
{
    static GHashTable *said;
    said = said ? said : g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    va_list arguments;
    va_start(arguments, format);
    char *words = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_hash_table_add(said, words);
}

void tell_host_finding(struct finding *finding)
{
    const char *file = call_site_at(runtime.caller)->binary;
    g_autoptr(GPtrArray) findings = findings_new();
    g_ptr_array_add(findings, finding);
    policy_apply(&runtime.policy, NULL, findings);
    if (findings->len == 0)
        return;
    struct verdict host = {(char *)file, (char *)"", .target = device_target()};
    require_journal(journal_add_kernel(runtime.journal, file, &host) &&
                    journal_add_finding(runtime.journal, file, finding));
}

enum hip_error lacking(const char *what)
{
    if (is_news("lacking %s %s", runtime.call_name, what ? what : ""))
        tell_host_finding(finding_new_in_source(&rule_undecided, device_target(), "",
                                                call_site_at(runtime.caller)->place,
                                                "wavesim lacks %s%s%s, and returned hipErrorNotSupported",
                                                runtime.call_name, what ? " " : "", what ? what : ""));
    return fail(HIP_NOT_SUPPORTED);
}

static int compare_places(const void *left, const void *right)
{
    const struct place *a = &((const struct finding *)left)->place,
                       *b = &((const struct finding *)right)->place;
    return a->line != b->line || g_strcmp0(a->file, b->file);
}

void tell_unless_heeded(struct finding *finding)
{
    if (g_queue_find_custom(&unheeded, finding, compare_places))
        finding_free(finding);
    else
        g_queue_push_tail(&unheeded, finding);
}

void heed_errors(void)
{
    g_queue_clear_full(&unheeded, (GDestroyNotify)finding_free);
}

__attribute__((destructor)) static void tell_unheeded(void)
{
    if (g_queue_is_empty(&unheeded))
        return;
    HIP_CALL;
    while (!g_queue_is_empty(&unheeded))
        tell_host_finding(g_queue_pop_head(&unheeded));
}
