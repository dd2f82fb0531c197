/* Chooses the size and shape of the workgroup, and how closely to look. */
#include "sim/check/order/workgroup/workgroup.h"

#include "isa/allocation.h"
#include "sim/check/order/barrier_operations.h"
#include "sim/check/order/workgroup/walk.h"
#include "sim/check/paths/values.h"

enum { FEWEST_WAVES_GUESSED = 4 };

/* In computed statements. A thorough walk is for small kernels: elsewhere the search for a path does as well.
 */
enum {
    ROUGH_EXTRA_WORK = 600000,
    BASE_WORK = 200000,
    WORK_PER_STATEMENT = 20,
    THOROUGH_WORK = 100000,
    THOROUGH_AFTER_WORK = 1500
};

/* Unless the metadata says otherwise, a workgroup is one row of the largest size that it allows. */
static struct walk_options declared_workgroup(struct inspection *inspection)
{
    /* A function does not know its work-items, so two waves stand for all. */
    unsigned most = inspection->function->is_kernel ? values_launch_state(inspection)->workgroup_size
                                                    : 64U << inspection->rules.wave64;
    struct walk_options options = {most, {most}};
    if (!inspection->function->descriptor.field[DESCRIPTOR_WORKITEM_ID])
        return options;
    const struct kernel_metadata *metadata = inspection_metadata(inspection, false);
    const uint32_t *sizes = metadata ? metadata->required_workgroup_size : NULL;
    if (sizes && sizes[0] && sizes[1] && sizes[2] && (uint64_t)sizes[0] * sizes[1] <= most / sizes[2])
        options = (struct walk_options){sizes[0] * sizes[1] * sizes[2], {sizes[0], sizes[1], sizes[2]}};
    return options;
}

static unsigned count_races(GHashTable *faults)
{
    unsigned count = 0;
    GHashTableIter iterator;
    void *fault;
    for (g_hash_table_iter_init(&iterator, faults); g_hash_table_iter_next(&iterator, &fault, NULL);) {
        enum fault_kind kind = ((const struct order_fault *)fault)->kind;
        count += kind == FAULT_NO_BARRIER || kind == FAULT_RACE;
    }
    return count;
}

/* The largest size is also the default, and so says nothing. A kernel was not written for a size at which its
 * waves share bytes with no barrier between, if at half that size they do not, and all its code still runs.
 */
static unsigned intended_size(const struct slice *slice, struct walk_options options)
{
    unsigned best = options.work_items, fewest_races = UINT_MAX, performed = 0;
    options.finds_races = true;
    for (; fewest_races &&
           options.work_items >= FEWEST_WAVES_GUESSED * (32U << slice->inspection->rules.wave64);
         options.shape[0] = options.work_items /= 2) {
        struct walk_result result = walk_workgroup(slice, &options);
        g_autoptr(GHashTable) faults = result.faults;
        if (!faults)
            continue;
        if (result.performed < performed)
            break;
        performed = result.performed;
        if (count_races(faults) < fewest_races) {
            fewest_races = count_races(faults);
            best = options.work_items;
        }
    }
    return best;
}

/* Keeps the result that it has if the walk does not come to an end. */
static void walk_again(const struct slice *slice, const struct walk_options *options,
                       struct walk_result *result)
{
    struct walk_result next = walk_workgroup(slice, options);
    if (next.faults && result->faults)
        g_hash_table_unref(result->faults);
    if (next.faults)
        *result = next;
}

/* A kernel that uses its rows has more than one, so it is not known which wave has which work-items. */
static struct walk_result walk_finding_shape(const struct slice *slice, struct walk_options *options)
{
    struct walk_result result = walk_workgroup(slice, options);
    if (!result.missed_shape)
        return result;
    options->shape[0] = 0;
    g_clear_pointer(&result.faults, g_hash_table_unref);
    return walk_workgroup(slice, options);
}

/* An empty set, or NULL. */
static GHashTable *no_faults_roughly(const struct slice *slice, struct walk_options options)
{
    options.detail = WALK_ROUGH;
    options.most_work += ROUGH_EXTRA_WORK;
    return walk_finding_shape(slice, &options).faults;
}

GHashTable *find_workgroup_faults(const struct slice *slice, struct workgroup_question question,
                                  bool *is_complete)
{
    struct walk_options options = declared_workgroup(slice->inspection);
    options.finds_missing_barriers = question.meets_at_barriers && question.has_copies;
    options.has_split_barrier = question.has_split_barrier;
    options.most_work = BASE_WORK + WORK_PER_STATEMENT * (int64_t)slice->inspection->report->instructions;
    /* The warnings about global memory rest on a guess at intent already, and add none at the waves' roles.
     */
    options.keeps_together = !(slice->tracked & LDS_OPERATIONS) && !question.has_split_barrier;
    /* Few kernels get those warnings, and a rough walk shows that several times as fast. */
    bool starts_rough = options.keeps_together && !slice->inspection->options->takes_long_way;
    GHashTable *none = starts_rough ? no_faults_roughly(slice, options) : NULL;
    *is_complete = none;
    if (none)
        return none;
    struct walk_result result = walk_finding_shape(slice, &options);
    if ((!result.faults || g_hash_table_size(result.faults)) && question.meets_at_barriers &&
        options.shape[0] == MAX_WORKGROUP_SIZE && !options.shape[1]) {
        options.shape[0] = options.work_items = intended_size(slice, options);
        if (options.work_items < MAX_WORKGROUP_SIZE)
            walk_again(slice, &options, &result);
    }
    if (!result.faults && !starts_rough)
        result.faults = no_faults_roughly(slice, options);
    *is_complete = result.faults;
    if (!result.faults && result.parted && !options.keeps_together) {
        options.keeps_together = true;
        walk_again(slice, &options, &result);
    }
    options.detail = WALK_THOROUGH;
    options.most_work = THOROUGH_WORK;
    if (result.faults && g_hash_table_size(result.faults) && result.work <= THOROUGH_AFTER_WORK)
        walk_again(slice, &options, &result);
    return result.faults;
}
