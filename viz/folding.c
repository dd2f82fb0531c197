#include "viz/folding.h"

#define STARTS_WITH_ANY(line, ...) span_starts_with_any(line, (const char *const[]){__VA_ARGS__, NULL})

static bool is_label(struct span line)
{
    size_t length = 0;
    while (length < line.length && !g_ascii_isspace(line.start[length]))
        length++;
    return length > 0 && line.start[length - 1] == ':';
}

bool folding_hides(struct folding *folding, struct span line, bool has_statement)
{
    line = span_trim(line);
    if (has_statement || STARTS_WITH_ANY(line, ".text", ".end_amdgpu_metadata"))
        folding->is_in_data = false;
    else if (STARTS_WITH_ANY(line, ".section", ".rodata", ".data", ".bss", ".amdgpu_metadata"))
        folding->is_in_data = !g_strstr_len(line.start, (gssize)line.length, ".text");

    bool is_remark = line.length == 0 || STARTS_WITH_ANY(line, ";", "//");
    bool is_directive =
        STARTS_WITH_ANY(line, ".") && (!is_label(line) || STARTS_WITH_ANY(line, ".Ltmp", ".Lfunc"));
    folding->is_after_fold =
        !has_statement && (folding->is_in_data || is_directive || (is_remark && folding->is_after_fold));
    return folding->is_after_fold;
}
