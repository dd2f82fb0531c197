#include "sim/findings/rules/litmus.h"

#define POLLING_TEST(scope)                                    \
    "GFX12 poll\n"                                             \
    "{ f=0; *:s[0:1]=f; 0:v1=1; }\n"                           \
    "P0 { global_store_b32 v0, v1, s[0:1] scope:SCOPE_DEV }\n" \
    "P1 {\n"                                                   \
    "again:\n"                                                 \
    "  global_load_b32 v2, v0, s[0:1]" scope "\n"              \
    "  s_wait_loadcnt 0\n"                                     \
    "  v_cmp_eq_u32 vcc_lo, 0, v2\n"                           \
    "  s_cbranch_vccnz again\n"                                \
    "}\n"

const struct rule rule_possible_hang = {
    "possible-hang",
    SEVERITY_WARNING,
    "a litmus test has an execution that never ends",
    "Every memory operation completes in the end, but no cache has to give up a stale line, and GL2\n"
    "does not have to write a dirty one back. So a loop that polls with too narrow a scope may never\n"
    "see its flag, though it gives no wrong final state. A barrier that some wave never signals hangs\n"
    "too. The finding is an error in a kernel, and in a test of which no execution ends at all.\n",
    POLLING_TEST(""),
    POLLING_TEST(" scope:SCOPE_DEV"),
};

const struct rule rule_stray_access = {
    "stray-access",
    SEVERITY_ERROR,
    "a thread of a litmus test accesses an address that is no location's",
    "A litmus test has no memory but its locations. Usually the initial state forgot to give a\n"
    "register a location's address. It may also be that a pointer which the thread loaded was stale.\n",
    "GFX12 stray\n"
    "{ x=0; }\n"
    "P0 { global_load_b32 v1, v0, s[0:1] }\n",
    "GFX12 stray\n"
    "{ x=0; 0:s[0:1]=x; }\n"
    "P0 { global_load_b32 v1, v0, s[0:1] }\n",
};

#define PASSING_TEST(order)                                        \
    "C pass\n"                                                     \
    "{}\n"                                                         \
    "P0 (int* x, atomic_int* f) { *x = 1; atomic_store(f, 1); }\n" \
    "P1 (int* x, atomic_int* f) { if (atomic_load_explicit(f, memory_order_" order ")) *x = 2; }\n"

const struct rule rule_data_race = {
    "data-race",
    SEVERITY_WARNING,
    "a C or OpenCL litmus test has a data race by the rules of its language",
    "Two threads access a location, one of them writing, and neither access happens before the other.\n"
    "They are not both atomic, or a scope leaves out the other thread. The language then promises\n"
    "nothing, so another compiler may give states that are not listed.\n",
    PASSING_TEST("relaxed"),
    PASSING_TEST("acquire"),
};

const struct rule *const litmus_rules[] = {&rule_data_race, &rule_possible_hang, &rule_stray_access, NULL};
