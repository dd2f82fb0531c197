#include "sim/findings/advice.h"

void finding_set_mend(struct finding *finding, const struct program *program, uint32_t statement,
                      bool follows, const char *code)
{
    g_free(finding->mend);
    finding->mend = g_strdup(code);
    finding->mend_site = (struct mend_site){program->statements[statement].line, follows};
}

char *quote_instructions(char **lines)
{
    unsigned alike = 0;
    while (lines[alike] && g_str_equal(lines[alike], lines[0]))
        alike++;
    if (alike > 1 && !lines[alike])
        return g_strdup_printf("`%s` %u times", lines[0], alike);
    g_autofree char *joined = g_strjoinv("` and `", lines);
    return g_strdup_printf("`%s`", joined);
}

void finding_suggest(struct finding *finding, const struct program *program, uint32_t statement,
                     const char *where, const char *code)
{
    g_auto(GStrv) lines = g_strsplit(code, "\n", -1);
    g_autofree char *quoted = quote_instructions(lines);
    finding_add_note(finding, program, statement, "insert %s %s this %s", quoted, where,
                     program->statements[statement].line ? "line" : "instruction");
    finding_set_mend(finding, program, statement, g_str_equal(where, "after"), code);
}

void finding_suggest_wait(struct finding *finding, const struct program *program, uint32_t statement,
                          const struct wait *wait)
{
    g_autofree char *code = wait_code(program->target, wait);
    finding_suggest(finding, program, statement, "before", code);
    finding->mend_site.is_wait = true;
    finding->mend_site.wait = *wait;
}
