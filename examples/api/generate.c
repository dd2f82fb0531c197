/* A kernel generator that checks its own output, and inserts the waits that it is told are missing.
 *
 *     cc generate.c $(pkg-config --cflags --libs wavesim) -o generate
 */
#include <stdio.h>
#include <string.h>
#include <wavesim.h>

static const char *const lines[] = {
    "add:",
    "s_load_b128 s[4:7], s[0:1], 0",
    "v_lshlrev_b32 v0, 2, v0",
    "global_load_b32 v1, v0, s[4:5]",
    "global_load_b32 v2, v0, s[6:7]",
    "v_add_f32 v1, v1, v1",
    "v_add_f32 v1, v1, v2",
    "global_store_b32 v0, v1, s[4:5]",
    "s_endpgm",
};

int main(void)
{
    const struct wavesim_options options = {.target = "gfx1201"};
    char code[4096] = "";
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        /* Try the line. If it needs a wait, write it again after one. */
        size_t length = strlen(code);
        snprintf(code + length, sizeof code - length, "%s\n", lines[i]);
        struct wavesim_result *result = wavesim_check(code, strlen(code), "add.s", &options);
        if (result->finding_count > 0 && result->findings[0].mend)
            snprintf(code + length, sizeof code - length, "%s\n%s\n", result->findings[0].mend, lines[i]);
        wavesim_result_free(result);
    }

    struct wavesim_result *result = wavesim_check(code, strlen(code), "add.s", &options);
    printf("%s%s", code, result->text);
    int status = (int)result->status;
    wavesim_result_free(result);
    return status;
}
