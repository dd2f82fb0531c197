#include "traces/report/report.h"

#include "base/sorted.h"

struct held_group {
    struct finding_group group;
    char *key;       /* Or NULL. */
    size_t position; /* In the report's `out`. */
    uint64_t order;
    uint64_t rank; /* How many findings of its rule and severity came before it. */
};

static void held_free(void *element)
{
    struct held_group *held = element;
    group_clear(&held->group);
    g_free(held->key);
    g_free(held);
}

void report_init(struct report *report, const struct report_format *format,
                 void (*write)(struct span text, void *context), void *context)
{
    *report = (struct report){.format = format,
                              .write = write,
                              .context = context,
                              .max_findings = -1,
                              .out = g_string_new(NULL),
                              .tallies = g_array_new(FALSE, FALSE, sizeof(struct rule_tally)),
                              .omissions = omissions_new(),
                              .verdicts = g_string_new(NULL),
                              .problems = g_string_new(NULL),
                              .grouping = grouping_new(FOLD_NOTHING),
                              .held = g_sequence_new(held_free),
                              .by_key = g_hash_table_new(g_str_hash, g_str_equal)};
}

void report_clear(struct report *report)
{
    g_string_free(report->out, TRUE);
    g_array_unref(report->tallies);
    g_array_unref(report->omissions);
    g_string_free(report->verdicts, TRUE);
    g_string_free(report->problems, TRUE);
    grouping_clear(&report->grouping);
    g_sequence_free(report->held);
    g_hash_table_unref(report->by_key);
}

static void begin_once(struct report *report)
{
    if (!report->has_begun && report->format->begin)
        report->format->begin(report);
    report->has_begun = true;
    report->grouping.folding = report->lists_all ? FOLD_NOTHING : report->format->folding;
}

static void write_out(struct report *report)
{
    if (report->out->len)
        report->write((struct span){report->out->str, report->out->len}, report->context);
    g_string_truncate(report->out, 0);
}

void report_write_list(struct report *report, const GString *list)
{
    write_out(report);
    report->write((struct span){list->str, list->len}, report->context);
}

static struct rule_tally *tally_of(struct report *report, const struct finding *finding)
{
    for (unsigned i = 0;; i++) {
        if (i == report->tallies->len)
            g_array_append_vals(report->tallies, &(struct rule_tally){finding->rule, finding->severity}, 1);
        struct rule_tally *tally = &g_array_index(report->tallies, struct rule_tally, i);
        if (tally->rule == finding->rule && tally->severity == finding->severity)
            return tally;
    }
}

static void write_group(struct report *report, const struct finding_group *group)
{
    report->format->group(report, group);
    report->written++;
    report->totals.unlisted -= group->count;
    struct rule_tally *tally = tally_of(report, group->first);
    tally->shown++;
    tally->unlisted -= group->count;
    write_out(report);
}

/* Under a limit the gravest are kept, and of those some of every rule. */
static int compare_worth(const void *left, const void *right, G_GNUC_UNUSED void *context)
{
    const struct held_group *a = left, *b = right;
    int order = COMPARE(b->group.first->severity, a->group.first->severity);
    order = order ? order : COMPARE(a->rank, b->rank);
    return order ? order : COMPARE(a->order, b->order);
}

static int compare_order(const void *left, const void *right, G_GNUC_UNUSED void *context)
{
    return COMPARE(((const struct held_group *)left)->order, ((const struct held_group *)right)->order);
}

static uint64_t most_groups(const struct report *report)
{
    uint64_t own =
        report->lists_all || !report->format->most_groups ? UINT64_MAX : report->format->most_groups;
    return report->max_findings < 0 ? own : MIN(own, (uint64_t)report->max_findings);
}

/* Takes ownership of the key. A group that is given up cannot come back, since its rank only grows. */
static void hold(struct report *report, struct finding *finding, char *key, uint64_t rank)
{
    struct held_group *held = g_new(struct held_group, 1);
    *held = (struct held_group){group_new(&report->grouping, finding), key, report->out->len,
                                report->next_order++, rank};
    g_sequence_insert_sorted(report->held, held, compare_worth, NULL);
    if (key)
        g_hash_table_insert(report->by_key, key, held);
    if ((uint64_t)g_sequence_get_length(report->held) <= most_groups(report))
        return;
    GSequenceIter *least = g_sequence_iter_prev(g_sequence_get_end_iter(report->held));
    held = g_sequence_get(least);
    if (held->key)
        g_hash_table_remove(report->by_key, held->key);
    g_sequence_remove(least);
}

static void add_finding(struct report *report, struct finding *finding)
{
    struct rule_tally *tally = tally_of(report, finding);
    tally->findings++;
    tally->kernels += tally->last_kernel != report->grouping.kernel;
    tally->last_kernel = report->grouping.kernel;
    /* Until it is written. */
    tally->unlisted++;
    report->totals.unlisted++;

    g_autofree char *key = grouping_key(&report->grouping, finding);
    struct held_group *held = key ? g_hash_table_lookup(report->by_key, key) : NULL;
    if (held) {
        group_add(&held->group, &report->grouping, finding);
    } else if (report->grouping.folding != FOLD_NOTHING || most_groups(report) != UINT64_MAX) {
        hold(report, finding, g_steal_pointer(&key), tally->findings);
    } else {
        struct finding_group alone = group_new(&report->grouping, finding);
        write_group(report, &alone);
        group_clear(&alone);
    }
}

void report_add(struct report *report, const struct verdict *verdict)
{
    begin_once(report);
    if (verdict->notes_assumption && report->format->assumed_target)
        report->format->assumed_target(report, verdict);
    grouping_next_kernel(&report->grouping);
    for (unsigned i = 0; i < verdict->findings->len; i++)
        add_finding(report, verdict->findings->pdata[i]);
    if (report->format->verdict)
        report->format->verdict(report, verdict);
    report_totals_add(&report->totals, verdict);
    report->status = status_combine(report->status, status_of_findings(verdict->findings, report->strict));
    if (g_sequence_is_empty(report->held))
        write_out(report);
}

void report_add_problems(struct report *report, const struct problems *problems)
{
    begin_once(report);
    for (unsigned i = 0; i < problems->count && report->format->problem; i++)
        report->format->problem(report, &problems->kept[i]);
    if (problems->count)
        report->status = STATUS_BAD_INPUT;
}

void report_add_omissions(struct report *report, const GArray *omissions)
{
    for (unsigned i = 0; i < omissions->len; i++) {
        struct omission omission = g_array_index(omissions, struct omission, i);
        omissions_add(report->omissions, omission);
        if (omission.kind != OMISSION_UNKNOWN_TARGET)
            continue;
        report->totals.undecided += MAX(omission.kernels, 1);
        report->totals.not_read += MAX(omission.kernels, 1);
        report->status = status_combine(report->status, STATUS_UNDECIDED);
    }
}

/* Each goes where its first finding came, among the text that was held with them. */
static void write_held(struct report *report)
{
    g_autoptr(GString) text = report->out;
    report->out = g_string_new(NULL);
    g_sequence_sort(report->held, compare_order, NULL);
    size_t done = 0;
    for (GSequenceIter *at = g_sequence_get_begin_iter(report->held); !g_sequence_iter_is_end(at);
         at = g_sequence_iter_next(at)) {
        const struct held_group *held = g_sequence_get(at);
        g_string_append_len(report->out, text->str + done, (gssize)(held->position - done));
        done = held->position;
        write_group(report, &held->group);
    }
    g_string_append(report->out, text->str + done);
}

void report_end(struct report *report, const struct report_figures *figures)
{
    begin_once(report);
    write_held(report);
    report->format->end(report, figures);
    write_out(report);
}
