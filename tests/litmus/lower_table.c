/* Prints every cell of sim/lower's table for one target, such as "gfx1201+cumode", so that test_lower.py does
 * not have to start `wavesim lower` thousands of times. */
#include "sim/lower/text.h"

#include <stdio.h>

static void print_code(const struct lowering *lowering, struct sequence sequence, const char *access)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    sequence_lines(lowering, &sequence, access, lines);
    for (unsigned i = 0; i < lines->len; i++)
        puts(lines->pdata[i]);
}

static void print_access(const struct lowering *lowering, struct source_access access, const char *space)
{
    static const char *const kinds[] = {"load", "store", "rmw", "cmpxchg"};
    if (access_objection(lowering, &access))
        return;
    printf("# %s %s %s%s %s%s%s%s %s\n", kinds[access.kind], ordering_name(access.ordering),
           sync_scope_name(access.scope), access.is_one_as ? "-one-as" : "", space,
           access.is_volatile ? " volatile" : "", access.is_nontemporal ? " nontemporal" : "",
           access.discards_result ? " --no-return" : "",
           access.failure_ordering ? ordering_name(access.failure_ordering) : "");
    g_autofree char *example = access_example(lowering, &access);
    print_code(lowering, lower_access(lowering, &access), example);
}

/* The attributes change no atomic access, which is tried with both of them at system scope only. */
static void print_variants(const struct lowering *lowering, struct source_access access, const char *space)
{
    print_access(lowering, access, space);
    if (access.kind >= LOWER_RMW) {
        struct source_access unused = access;
        unused.discards_result = true;
        print_access(lowering, unused, space);
    }
    if (access.kind == LOWER_COMPARE_SWAP && access.scope == SYNC_AGENT) {
        struct source_access failing = access;
        failing.failure_ordering = ORDERING_ACQUIRE;
        print_access(lowering, failing, space);
        failing.failure_ordering = ORDERING_SEQ_CST;
        print_access(lowering, failing, space);
    }
    for (unsigned flags = access.ordering == ORDERING_NOT_ATOMIC ? 1 : 3;
         flags <= 3 && access.scope == SYNC_SYSTEM; flags++) {
        access.is_volatile = flags & 1;
        access.is_nontemporal = flags & 2;
        print_access(lowering, access, space);
    }
}

static void print_cells(const struct lowering *lowering, enum ordering ordering, enum sync_scope scope,
                        bool is_one_as)
{
    static const char *const accessed[] = {"global", "flat", "lds", "scratch"};
    static const char *const fenced[] = {"atomic", "global", "lds"};
    for (enum source_kind kind = LOWER_LOAD; kind <= LOWER_COMPARE_SWAP; kind++)
        for (size_t i = 0; i < G_N_ELEMENTS(accessed); i++)
            print_variants(lowering,
                           (struct source_access){kind, ordering, scope,
                                                  address_spaces_parse(span_of(accessed[i])),
                                                  .is_one_as = is_one_as},
                           accessed[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(fenced) && ordering >= ORDERING_ACQUIRE; i++) {
        printf("# fence %s %s%s %s\n", ordering_name(ordering), sync_scope_name(scope),
               is_one_as ? "-one-as" : "", fenced[i]);
        struct fence fence = {ordering, scope, address_spaces_parse(span_of(fenced[i])), is_one_as};
        print_code(lowering, lower_fence(lowering, fence), NULL);
    }
}

int main(int argc, char **argv)
{
    struct lowering lowering;
    if (argc != 2 || !lowering_named((struct span){argv[1], strcspn(argv[1], "+")}, &lowering))
        return 2;
    if (strchr(argv[1], '+'))
        lowering.spans_cus = !lowering.spans_cus;
    print_cells(&lowering, ORDERING_NOT_ATOMIC, SYNC_SYSTEM, false);
    for (enum ordering ordering = ORDERING_UNORDERED; ordering <= ORDERING_SEQ_CST; ordering++)
        for (enum sync_scope scope = SYNC_SINGLETHREAD; scope <= SYNC_CLUSTER && ordering_name(ordering);
             scope++)
            for (int is_one_as = 0; is_one_as <= (scope >= SYNC_WORKGROUP); is_one_as++)
                print_cells(&lowering, ordering, scope, is_one_as);
    return 0;
}
