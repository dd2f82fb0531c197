#include "tests/check/rule_cases.h"

#include "sim/check/check.h"

static void append_expected(GString *expected, char **lines)
{
    for (unsigned i = 0; lines[i]; i++) {
        const char *comment = strrchr(lines[i], ';');
        if (comment && !strstr(comment, "wavesim"))
            g_string_append_printf(expected, "%u:%s\n", i + 1, comment + 1);
    }
}

static void append_found(GString *found, const struct finding *finding, const char *line)
{
    g_string_append_printf(found, "%u: %s %s", finding->place.line, finding->rule->name,
                           severity_name(finding->severity));
    const char *severity = strstr(line, severity_name(finding->severity));
    if (finding->mend && severity && strchr(severity, ' ')) {
        g_auto(GStrv) mend = g_strsplit(finding->mend, "\n", -1);
        g_autofree char *joined = g_strjoinv(" / ", mend);
        g_string_append_printf(found, " %s", joined);
    }
    g_string_append_c(found, '\n');
}

void expect_findings(const struct rule_case *rule_case)
{
    g_auto(GStrv) lines = g_strsplit(rule_case->text, "|", -1);
    g_autofree char *text = g_strjoinv("\n", lines);
    struct program *program = unit_program(rule_case->target, text);
    g_autoptr(GArray) reports =
        check_program(program, &(struct check_options){.slack = strstr(text, "; slack")});
    g_autoptr(GString) expected = g_string_new(NULL);
    g_autoptr(GString) found = g_string_new(NULL);
    append_expected(expected, lines);
    for (unsigned i = 0; i < reports->len; i++) {
        const GPtrArray *findings = g_array_index(reports, struct function_report, i).findings;
        for (unsigned k = 0; k < findings->len; k++) {
            const struct finding *finding = findings->pdata[k];
            append_found(found, finding, lines[finding->place.line - 1]);
        }
    }
    ck_assert_msg(g_string_equal(expected, found), "in\n%s\nexpected\n%sbut found\n%s", text, expected->str,
                  found->str);
    program_free(program);
}
