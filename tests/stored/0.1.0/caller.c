/* Sets every option and prints every field of release 0.1.0's interface, whose header lies beside it. */
#include "wavesim.h"

#include <stdio.h>
#include <string.h>

static const char CODE[] = "skipped:\n"
                           "  s_load_b32 s4, s[0:1], 0\n"
                           "  v_mov_b32 v0, s4\n"
                           "  s_endpgm\n"
                           ".type chosen,@function\n"
                           "chosen:\n"
                           "  s_load_b32 s[N], s[0:1], 0\n"
                           "  s_nop 0\n"
                           "    v_mov_b32 v0, s7\n"
                           "  s_endpgm\n";

int main(void)
{
    const struct wavesim_options options = {
        .target = "gfx1100",
        .kernels = (const char *const[]){"cho*", NULL},
        .allowed = (const char *const[]){"precise-memory", NULL},
        .severities = (const char *const[]){"missing-wait=warning", NULL},
        .include_folders = (const char *const[]){".", NULL},
        .symbols = (const struct wavesim_symbol[]){{"N", 7}, {NULL, 0}},
        .llvm = NULL,
        .threads = 2,
        .strict = true,
        .precise_memory = true,
        .slack = true,
        .wave64 = true,
    };
    struct wavesim_result *result = wavesim_check(CODE, strlen(CODE), "stored.s", &options);
    printf("%d %d %d %zu\n", result->status, (int)result->kernel_count, (int)result->instruction_count,
           result->finding_count);
    for (size_t i = 0; i < result->finding_count; i++) {
        const struct wavesim_finding *each = &result->findings[i];
        printf("%s %d %s %s %s:%u:%u+%u `%s` `%s` %d\n", each->rule, each->severity, each->kernel,
               each->target, each->file, each->line, each->column, each->offset, each->instruction,
               each->mend, strstr(result->text, each->message) != NULL);
    }
    wavesim_result_free(result);
    return !*wavesim_version();
}
