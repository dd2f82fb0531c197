#include "sim/findings/advice.h"

void finding_suggest(struct finding *finding, const struct program *program, uint32_t statement,
                     const char *where, const char *code)
{
    g_auto(GStrv) lines = g_strsplit(code, "\n", -1);
    g_autofree char *quoted = g_strjoinv("` and `", lines);
    finding_add_note(finding, program, statement, "insert `%s` %s this %s", quoted, where,
                     program->statements[statement].line ? "line" : "instruction");
    finding->mend = g_strdup(code);
}

void finding_suggest_wait(struct finding *finding, const struct program *program, uint32_t statement,
                          const struct wait *wait)
{
    g_autofree char *code = wait_code(program->target, wait);
    finding_suggest(finding, program, statement, "before", code);
}
