/* Chooses the size and shape of the workgroup, and how closely to look. */
#include "sim/check/order/workgroup/workgroup.h"

#include "isa/metadata.h"
#include "sim/check/order/workgroup/walk.h"
#include "sim/check/paths/values.h"

enum { LARGEST_WORKGROUP = 1024, FEWEST_WAVES_GUESSED = 4 };

/* Unless the metadata says otherwise, a workgroup is one row of the largest size that it allows. */
static struct walk_options declared_workgroup(struct inspection *inspection)
{
    /* A function does not know its work-items, so two waves stand for all. */
    unsigned most = inspection->function->is_kernel ? values_launch_state(inspection)->workgroup_size
                                                    : 64U << inspection->rules.wave64;
    struct walk_options options = {most, {most}};
    if (!inspection->function->descriptor.field[DESCRIPTOR_WORKITEM_ID])
        return options;
    struct problems ignored = {0};
    struct kernel_metadata *metadata =
        kernel_metadata_read(inspection->program, inspection->function, &ignored);
    const uint32_t *sizes = metadata ? metadata->required_workgroup_size : NULL;
    if (sizes && sizes[0] && sizes[1] && sizes[2] && (uint64_t)sizes[0] * sizes[1] <= most / sizes[2])
        options = (struct walk_options){sizes[0] * sizes[1] * sizes[2], {sizes[0], sizes[1], sizes[2]}};
    g_clear_pointer(&metadata, kernel_metadata_free);
    problems_clear(&ignored);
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

/* Takes `faults`, and gives them back if the walk does not come to an end. */
static GHashTable *walk_again(const struct slice *slice, const struct walk_options *options,
                              GHashTable *faults)
{
    GHashTable *closer = walk_workgroup(slice, options).faults;
    if (closer && faults)
        g_hash_table_unref(faults);
    return closer ? closer : faults;
}

GHashTable *find_workgroup_faults(const struct slice *slice, bool meets_at_barriers, bool has_copies)
{
    struct walk_options options = declared_workgroup(slice->inspection);
    options.finds_missing_barriers = meets_at_barriers && has_copies;
    struct walk_result result = walk_workgroup(slice, &options);
    GHashTable *faults = result.faults;
    if (result.missed_shape) {
        /* A kernel that uses its rows has more than one, so it is not known which wave has which work-items.
         */
        options.shape[0] = 0;
        g_clear_pointer(&faults, g_hash_table_unref);
        faults = walk_workgroup(slice, &options).faults;
    }
    if ((!faults || g_hash_table_size(faults)) && meets_at_barriers &&
        options.shape[0] == LARGEST_WORKGROUP && !options.shape[1]) {
        options.shape[0] = options.work_items = intended_size(slice, options);
        faults = options.work_items < LARGEST_WORKGROUP ? walk_again(slice, &options, faults) : faults;
    }
    options.is_thorough = true;
    return faults && g_hash_table_size(faults) ? walk_again(slice, &options, faults) : faults;
}
