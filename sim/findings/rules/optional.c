#include "sim/findings/rules/optional.h"

const struct rule rule_precise_memory = {
    "precise-memory",
    SEVERITY_ERROR,
    "with --precise-memory, an access is not waited for at once",
    "A memory fault is reported at the right instruction only if each access is followed directly\n"
    "by a wait for 0 on its counters, as with LLVM's +precise-memory.\n",
    "; wavesim check --precise-memory\n"
    "global_store_b32 v0, v1, s[0:1]\n",
    "; wavesim check --precise-memory\n"
    "global_store_b32 v0, v1, s[0:1]\n"
    "s_wait_storecnt 0\n",
};

const struct rule rule_slack = {
    "slack",
    SEVERITY_NOTE,
    "with --slack, a wait is stronger than any register or rule needs",
    "Each wait is judged with all the others left as they are, so loosen one at a time. A wait that\n"
    "stands between accesses which may synchronise is marked: it may be there for memory order that\n"
    "no rule knows of. `wavesim run` says how many cycles each wait cost.\n",
    "; wavesim check --slack\n"
    "global_load_b32 v2, v0, s[0:1]\n"
    "global_load_b32 v3, v0, s[2:3]\n"
    "s_wait_loadcnt 0\n"
    "v_add_f32 v4, v2, v2\n",
    "; wavesim check --slack\n"
    "global_load_b32 v2, v0, s[0:1]\n"
    "global_load_b32 v3, v0, s[2:3]\n"
    "s_wait_loadcnt 1\n"
    "v_add_f32 v4, v2, v2\n",
};

const struct rule *const optional_rules[] = {&rule_precise_memory, &rule_slack, NULL};
