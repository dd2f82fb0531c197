#include "sim/run/profile/json.h"

#include "base/json.h"
#include "sim/run/profile/bound.h"
#include "sim/run/profile/words.h"
#include "traces/user_source.h"

#include <math.h>

enum { MOST_INSTRUCTIONS = 1000 };

static void add_fraction(cJSON *object, const char *key, double value)
{
    cJSON_AddNumberToObject(object, key, round(value * 1e4) / 1e4);
}

static cJSON *add_statement(cJSON *object, const struct program *program, uint32_t statement)
{
    g_autofree char *text = statement_text(program, statement);
    cJSON_AddNumberToObject(object, "line", statement_line(program, statement));
    if (!statement_line(program, statement))
        cJSON_AddNumberToObject(object, "offset", program_offset_of(program, statement));
    cJSON_AddStringToObject(object, "instruction", text);
    struct origin origin = user_origin(program, statement);
    if (origin.line) {
        g_autofree char *name = source_name(program, origin.file);
        cJSON_AddStringToObject(object, "source_file", name);
        cJSON_AddNumberToObject(object, "source_line", origin.line);
    }
    return object;
}

static void add_bound(const struct profile *profile, cJSON *object)
{
    struct bound bound = bound_of(profile);
    cJSON_AddStringToObject(object, "by", bound.by);
    if (bound.cause)
        cJSON_AddStringToObject(object, "cause", bound.cause);
    cJSON_AddStringToObject(object, "text", bound.text);
    if (bound.statement != NO_STATEMENT)
        add_statement(object, profile->program, bound.statement);
    g_free(bound.text);
}

static void add_occupancy(const struct profile *profile, cJSON *object)
{
    const struct launch_occupancy *occupancy = &profile->occupancy;
    add_fraction(object, "average", profile_waves_per_simd(profile));
    add_fraction(object, "most", occupancy->most);
    cJSON_AddNumberToObject(object, "slots", profile->machine.waves_per_simd);
    cJSON_AddStringToObject(object, "limit", occupancy_limit_key(occupancy->limit));
    if (occupancy->used) {
        cJSON_AddNumberToObject(object, "used", occupancy->used);
        cJSON_AddNumberToObject(object, "enough", occupancy->enough);
    }
}

static void add_resources(const struct profile *profile, cJSON *units, cJSON *traffic)
{
    for (enum resource resource = RESOURCE_DISPATCHER; resource < RESOURCE_COUNT; resource++) {
        bool is_level = resource_carries_bytes(resource);
        cJSON *object = cJSON_AddObjectToObject(is_level ? traffic : units, resource_name(resource));
        add_fraction(object, "busy", profile_busy(profile, resource));
        cJSON_AddNumberToObject(object, is_level ? "bytes" : "cycles", profile->demand[resource]);
        if (is_level)
            add_fraction(object, "peak_bytes_per_cycle", resource_peak(&profile->machine, resource));
        cJSON_AddNumberToObject(object, "queue_cycles", profile->queued[resource]);
    }
}

static void add_waits(const struct profile *profile, cJSON *list)
{
    for (unsigned i = 0; i < profile->waits->len; i++) {
        const struct wait_cost *cost = &g_array_index(profile->waits, struct wait_cost, i);
        cJSON *wait = add_statement(json_add_row(list), profile->program, cost->statement);
        cJSON_AddNumberToObject(wait, "cycles", cost->cycles);
        cJSON_AddNumberToObject(wait, "executions", cost->executions);
        cJSON_AddStringToObject(wait, "reason", stall_name(profile->program, cost->reason));
        /* Each look for whoever filled a queue goes through the whole program. */
        enum resource queue = RESOURCE_NONE;
        uint32_t held_by = i < MOST_INSTRUCTIONS ? profile_blame(profile, cost, &queue) : cost->held_by;
        if (held_by != NO_STATEMENT)
            add_statement(cJSON_AddObjectToObject(wait, "held_by"), profile->program, held_by);
        if (queue)
            cJSON_AddStringToObject(wait, "queue", resource_name(queue));
    }
}

static void add_caches(const struct profile *profile, cJSON *caches)
{
    for (unsigned level = TRACE_SCALAR_CACHE; level <= TRACE_MALL; level++) {
        const struct cache_use *use = &profile->caches[level];
        cJSON *cache = cJSON_AddObjectToObject(caches, trace_level_names[level]);
        cJSON_AddNumberToObject(cache, "hits", use->hits);
        cJSON_AddNumberToObject(cache, "misses", use->misses);
        if (use->hits + use->misses > 0)
            cJSON_AddNumberToObject(cache, "hit_rate", (double)use->hits / (use->hits + use->misses));
    }
}

static void add_instructions(const struct profile *profile, unsigned most, cJSON *list)
{
    for (unsigned i = 0; i < MIN(profile->instructions->len, most); i++) {
        const struct instruction_cost *cost =
            &g_array_index(profile->instructions, struct instruction_cost, i);
        cJSON *row = add_statement(json_add_row(list), profile->program, cost->statement);
        cJSON_AddNumberToObject(row, "cycles", round(cost->cycles));
        cJSON_AddNumberToObject(row, "executions", cost->executions);
    }
}

static void add_source_lines(const struct profile *profile, cJSON *list)
{
    g_autoptr(GArray) lines = profile_by_source(profile);
    for (unsigned i = 0; i < lines->len; i++) {
        const struct source_cost *cost = &g_array_index(lines, struct source_cost, i);
        g_autofree char *name = source_name(profile->program, cost->file);
        cJSON *row = json_add_row(list);
        cJSON_AddStringToObject(row, "file", name);
        cJSON_AddNumberToObject(row, "line", cost->line);
        cJSON_AddNumberToObject(row, "cycles", round(cost->cycles));
        cJSON_AddNumberToObject(row, "instructions", cost->instructions);
    }
}

static void add_wastes(const struct profile *profile, unsigned most, cJSON *list)
{
    for (unsigned i = 0; i < MIN(profile->wastes->len, most); i++) {
        const struct waste *waste = &g_array_index(profile->wastes, struct waste, i);
        cJSON *row = add_statement(json_add_row(list), profile->program, waste->statement);
        cJSON_AddStringToObject(row, "kind", waste_key(waste->kind));
        cJSON_AddNumberToObject(row, "cycles", round(waste->cycles));
        if (waste->kind != WASTE_SCRATCH) {
            add_fraction(row, "taken", waste->taken);
            add_fraction(row, "needed", waste->needed);
        }
    }
}

static void add_slack(const struct profile *profile, cJSON *list)
{
    for (unsigned i = 0; i < profile->slack->len; i++) {
        const struct slack_wait *wait = &g_array_index(profile->slack, struct slack_wait, i);
        cJSON *row = add_statement(json_add_row(list), profile->program, wait->statement);
        cJSON_AddStringToObject(row, "enough", wait->enough);
        if (wait->is_measured) {
            cJSON_AddNumberToObject(row, "cycles_saved", (double)wait->saved);
            cJSON_AddBoolToObject(row, "goes_wrong", wait->breaks);
        }
    }
}

void profile_add_json(const struct profile *profile, bool all, cJSON *root)
{
    if (profile->cycles > 0) {
        add_bound(profile, cJSON_AddObjectToObject(root, "bound"));
        add_occupancy(profile, cJSON_AddObjectToObject(root, "occupancy"));
        cJSON *units = cJSON_AddObjectToObject(root, "units");
        add_resources(profile, units, cJSON_AddObjectToObject(root, "traffic"));
    }
    cJSON *stalls = cJSON_AddObjectToObject(root, "stalls");
    for (unsigned reason = 0; reason < ACTIVITY_ISSUE; reason++)
        if (stall_name(profile->program, reason))
            cJSON_AddNumberToObject(stalls, stall_name(profile->program, reason), profile->stalls[reason]);
    add_waits(profile, cJSON_AddArrayToObject(root, "waits"));
    add_caches(profile, cJSON_AddObjectToObject(root, "caches"));
    cJSON *lds = cJSON_AddObjectToObject(root, "lds");
    cJSON_AddNumberToObject(lds, "accesses", profile->lds_accesses);
    cJSON_AddNumberToObject(lds, "conflict_cycles", profile->lds_conflict_cycles);
    cJSON_AddNumberToObject(root, "wave_cycles", profile->wave_cycles);
    add_instructions(profile, all ? UINT_MAX : MOST_INSTRUCTIONS, cJSON_AddArrayToObject(root, "costs"));
    add_source_lines(profile, cJSON_AddArrayToObject(root, "source_lines"));
    add_wastes(profile, all ? UINT_MAX : MOST_INSTRUCTIONS, cJSON_AddArrayToObject(root, "avoidable"));
    if (profile->slack)
        add_slack(profile, cJSON_AddArrayToObject(root, "slack"));
}
