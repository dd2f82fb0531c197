/* Joins an engine's findings to the moments at which they were met. */
#include "traces/timeline/recorder.h"
#include "traces/timeline/recorder_private.h"

/* A second recording holds the aligned block of waves around each end of a violation, from this long before.
 */
enum { REFOCUS_WAVES = TRACE_DEFAULT_WAVES / 2, REFOCUS_LEAD = 10000 };

/* Its statements are still those of the waves' programs. */
struct violation {
    uint32_t statement; /* Where it is reported. */
    struct trace_point use, cause;
};

static const struct trace_point NO_POINT = {TRACE_NONE, TRACE_NONE, TRACE_FOREVER};

void recorder_violation(struct recorder *recorder, struct trace_point use, struct trace_point cause)
{
    recorder_violation_at(recorder, use.statement, use, cause);
}

void recorder_violation_at(struct recorder *recorder, uint32_t statement, struct trace_point use,
                           struct trace_point cause)
{
    if (!recorder)
        return;
    if (!recorder->violations) {
        recorder->violations = g_array_new(FALSE, FALSE, sizeof(struct violation));
        recorder->pairs_seen = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    }
    /* Where waves have programs of their own, equal indices are different statements. */
    uint64_t pair = (uint64_t)statement << 32 | cause.statement;
    if (recorder->codes->len == 1 && g_hash_table_contains(recorder->pairs_seen, &pair))
        return;
    g_hash_table_add(recorder->pairs_seen, g_memdup2(&pair, sizeof pair));
    g_array_append_val(recorder->violations, ((struct violation){statement, use, cause}));
}

struct placer {
    struct recorder *recorder;
    GHashTable *tracks;     /* By wave number. */
    GHashTable *violations; /* By their statement: a GPtrArray of them. */
    GArray *first_issues;   /* struct trace_point, by the trace's statement. */
};

static void index_tracks(struct placer *placer)
{
    const struct recorder *recorder = placer->recorder;
    for (unsigned i = 0; i < recorder->trace->statements->len; i++)
        g_array_append_val(placer->first_issues, NO_POINT);
    for (unsigned i = 0; i < recorder->tracks->len; i++) {
        struct track *track = recorder->tracks->pdata[i];
        g_hash_table_insert(placer->tracks, GUINT_TO_POINTER(track->placement.number), track);
        for (unsigned j = 0; track->wave && j < track->wave->slices->len; j++) {
            const struct trace_slice *slice = TRACE_AT(track->wave->slices, slice, j);
            struct trace_point *first = TRACE_AT(placer->first_issues, point, slice->statement);
            if (first->wave == TRACE_NONE)
                *first = (struct trace_point){track->placement.number, slice->statement, slice->start};
        }
    }
}

static void index_violations(struct placer *placer)
{
    const GArray *violations = placer->recorder->violations;
    for (unsigned i = 0; violations && i < violations->len; i++) {
        struct violation *violation = &g_array_index(violations, struct violation, i);
        void *key = GUINT_TO_POINTER(violation->statement);
        if (!g_hash_table_contains(placer->violations, key))
            g_hash_table_insert(placer->violations, key, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(placer->violations, key), violation);
    }
}

static struct track *track_of(const struct placer *placer, uint32_t wave)
{
    return g_hash_table_lookup(placer->tracks, GUINT_TO_POINTER(wave));
}

/* A place does not say which program it is in, but programs that share a file have different lines. */
static bool holds_place(const struct traced_code *code, const struct place *place)
{
    if (place->statement >= code->program->statement_count)
        return false;
    uint32_t line = code->program->statements[place->statement].line;
    return place->line == (line ? program_source_line(code->program, line).number : 0);
}

static struct traced_code *code_of_place(const struct placer *placer, const struct place *place)
{
    const GPtrArray *codes = placer->recorder->codes;
    for (unsigned i = 0; i < codes->len; i++)
        if (holds_place(codes->pdata[i], place))
            return codes->pdata[i];
    return NULL;
}

static bool mentions(const struct finding *finding, uint32_t statement)
{
    for (unsigned i = 0; i < finding->notes->len; i++)
        if (g_array_index(finding->notes, struct note, i).place.statement == statement)
            return true;
    return false;
}

/* The first at the finding's statement, unless a later one has a cause that the finding speaks of. */
static const struct violation *violation_of(const struct placer *placer, const struct finding *finding)
{
    const GPtrArray *candidates =
        g_hash_table_lookup(placer->violations, GUINT_TO_POINTER(finding->place.statement));
    const struct violation *first = NULL;
    for (unsigned i = 0; candidates && i < candidates->len; i++) {
        const struct violation *violation = candidates->pdata[i];
        const struct track *track = track_of(placer, violation->use.wave);
        if (track && !holds_place(track->code, &finding->place))
            continue;
        if (mentions(finding, violation->cause.statement))
            return violation;
        first = first ? first : violation;
    }
    return first;
}

/* Turns the statement into the trace's. `code` serves for a wave that was not recorded. */
static struct trace_point translate(const struct placer *placer, struct trace_point point,
                                    struct traced_code *code)
{
    const struct track *track = track_of(placer, point.wave);
    code = track ? track->code : code;
    if (point.statement >= code->program->statement_count)
        return NO_POINT;
    point.statement = traced_code_statement(code, point.statement);
    point.time = MIN(point.time, TRACE_FOREVER);
    return point;
}

/* The time of the latest issue of the point's statement before `time`. */
static uint64_t latest_issue(const struct placer *placer, struct trace_point point, uint64_t time)
{
    const struct track *track = track_of(placer, point.wave);
    if (!track || !track->wave || time == 0 || time > placer->recorder->selection.end)
        return TRACE_FOREVER;
    for (unsigned i = TRACE_COUNT_UNTIL(track->wave->slices, slice, start, time - 1); i-- > 0;) {
        const struct trace_slice *slice = TRACE_AT(track->wave->slices, slice, i);
        if (slice->statement == point.statement && slice->activity == ACTIVITY_ISSUE)
            return slice->start;
    }
    return TRACE_FOREVER;
}

/* The first issue of `statement` by the cause's wave after the cause; failing that, the last one by the use's
 * wave before the use. */
static struct trace_point find_site(const struct placer *placer, const struct trace_finding *placed,
                                    uint32_t statement)
{
    const struct track *track = track_of(placer, placed->cause.wave);
    const GArray *slices = track && track->wave ? track->wave->slices : NULL;
    for (unsigned i = slices ? TRACE_COUNT_UNTIL(slices, slice, start, placed->cause.time) : 0;
         slices && i < slices->len; i++) {
        const struct trace_slice *slice = TRACE_AT(slices, slice, i);
        if (slice->statement == statement && slice->activity == ACTIVITY_ISSUE &&
            slice->start <= placed->use.time)
            return (struct trace_point){placed->cause.wave, statement, slice->start};
    }
    struct trace_point site = {placed->use.wave, statement};
    site.time = latest_issue(placer, site, placed->use.time);
    return site;
}

static void place_finding(const struct placer *placer, const struct finding *finding,
                          struct trace_finding *placed)
{
    struct traced_code *code = code_of_place(placer, &finding->place);
    if (!code)
        return;
    const struct violation *violation = violation_of(placer, finding);
    if (violation) {
        placed->use = translate(placer, violation->use, code);
        placed->cause = translate(placer, violation->cause, code);
    } else {
        placed->use.statement = traced_code_statement(code, finding->place.statement);
        if (placed->use.statement < placer->first_issues->len &&
            TRACE_AT(placer->first_issues, point, placed->use.statement)->wave != TRACE_NONE)
            placed->use = *TRACE_AT(placer->first_issues, point, placed->use.statement);
    }
    if (placed->cause.statement != TRACE_NONE && placed->cause.time == TRACE_FOREVER)
        placed->cause.time =
            latest_issue(placer, placed->cause, placed->use.time + (placed->cause.wave != placed->use.wave));
    uint32_t statement = traced_code_statement(code, finding->place.statement);
    if (statement != placed->use.statement && statement != placed->cause.statement)
        placed->site = find_site(placer, placed, statement);
}

static struct trace_finding copy_words(struct trace *trace, const struct finding *finding)
{
    struct trace_finding copy = {
        .rule = trace_keep(trace, span_of(finding->rule->name)),
        .message = trace_keep(trace, span_of(finding->message)),
        .severity = finding->severity,
        .notes = g_ptr_array_new(),
        .use = NO_POINT,
        .cause = NO_POINT,
        .site = NO_POINT,
    };
    for (unsigned i = 0; i < finding->notes->len; i++) {
        const struct note *note = &g_array_index(finding->notes, struct note, i);
        g_autofree char *text = note->place.line
                                    ? g_strdup_printf("line %u: %s", note->place.line, note->message)
                                    : g_strdup_printf("+0x%x: %s", note->place.offset, note->message);
        g_ptr_array_add(copy.notes, (char *)trace_keep(trace, span_of(text)));
    }
    return copy;
}

void recorder_place_findings(struct recorder *recorder, const GPtrArray *findings)
{
    g_autoptr(GHashTable) tracks = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) violations =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GArray) first_issues = g_array_new(FALSE, FALSE, sizeof(struct trace_point));
    struct placer placer = {recorder, tracks, violations, first_issues};
    index_tracks(&placer);
    index_violations(&placer);
    for (unsigned i = 0; findings && i < findings->len; i++) {
        struct trace_finding placed = copy_words(recorder->trace, findings->pdata[i]);
        place_finding(&placer, findings->pdata[i], &placed);
        g_array_append_val(recorder->trace->findings, placed);
    }
    g_clear_pointer(&recorder->violations, g_array_unref);
    g_clear_pointer(&recorder->pairs_seen, g_hash_table_unref);
}

static void select_waves_around(struct trace_selection *selection, uint32_t wave)
{
    uint32_t first = wave - wave % REFOCUS_WAVES;
    selection->waves[selection->range_count].first = first;
    selection->waves[selection->range_count++].last = first + REFOCUS_WAVES - 1;
}

bool trace_selection_refocus(struct trace_selection *selection, const struct trace *trace)
{
    if (selection->range_count || selection->start || selection->end || trace->findings->len == 0)
        return false;
    const struct trace_finding *first = TRACE_AT(trace->findings, finding, 0);
    if (first->severity < SEVERITY_WARNING || first->use.wave == TRACE_NONE)
        return false;
    bool has_cause = first->cause.wave != TRACE_NONE;
    if (trace_has_point(trace, first->use) &&
        (!has_cause || trace_find_wave(trace, first->cause.wave) != TRACE_NONE))
        return false;
    select_waves_around(selection, first->use.wave);
    if (has_cause)
        select_waves_around(selection, first->cause.wave);
    if ((trace->is_cut_short || trace_has_summaries(trace)) && first->use.time < TRACE_FOREVER)
        *(trace->is_cut_short ? &selection->start : &selection->detail_start) =
            first->use.time - MIN(first->use.time, REFOCUS_LEAD);
    return true;
}
