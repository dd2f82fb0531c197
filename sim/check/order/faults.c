#include "sim/check/order/faults.h"

static guint hash_fault(const void *pointer)
{
    const struct order_fault *fault = pointer;
    return (fault->statement * 8191 + fault->cause) * 31 + fault->kind;
}

static gboolean equal_faults(const void *a, const void *b)
{
    return memcmp(a, b, offsetof(struct order_fault, severity)) == 0;
}

GHashTable *order_faults_new(void)
{
    return g_hash_table_new_full(hash_fault, equal_faults, g_free, NULL);
}

bool order_faults_add(GHashTable *faults, const struct order_fault *fault)
{
    struct order_fault *known = g_hash_table_lookup(faults, fault);
    if (!known)
        return g_hash_table_add(faults, g_memdup2(fault, sizeof *fault));
    unsigned age = known->age;
    struct milestones milestones = milestones_least(known->milestones, fault->milestones);
    if (fault->severity > known->severity ||
        (fault->severity == known->severity && fault->meeting.overlap > known->meeting.overlap))
        *known = *fault;
    known->age = MIN(age, fault->age);
    known->milestones = milestones;
    return known->age < age;
}
