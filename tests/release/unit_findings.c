#include "sim/findings/rules.h"
#include "tests/support/unit.h"
#include "traces/finding_pack.h"
#include "traces/finding_text.h"
#include "traces/kernel_names.h"

static struct finding *mixed_finding(void)
{
    struct program *program =
        unit_program(NULL, ".file 1 \"k.cl\"\n.loc 1 7 3\ns_load_b32 s4, s[0:1], 0\nv_mov_b32 v0, s4\n");
    struct finding *finding =
        finding_new_in_source(&rule_missing_wait, program->target, "k", (struct source_place){__FILE__, 1, 2},
                              "a copy of %d bytes", 4);
    finding_add_note(finding, program, 1, "on the GPU");
    finding_add_note_in_source(finding, (struct source_place){"a.out"}, "on the host");
    finding->mend = g_strdup("s_nop 0");
    finding->severity = SEVERITY_WARNING;
    finding->repeats = 3;
    program_free(program);
    return finding;
}

static char *text_of_finding(const struct finding *finding)
{
    GString *text = g_string_new(NULL);
    finding_write_text(finding, false, text);
    return g_string_free(text, FALSE);
}

TEST(a_finding_in_source_takes_notes_of_both_kinds)
{
    struct finding *finding = mixed_finding();
    g_autofree char *text = text_of_finding(finding);
    ck_assert(g_str_has_prefix(text, __FILE__ ":1:2: warning: a copy of 4 bytes [missing-wait]\n"));
    ck_assert(g_str_has_suffix(text, ":4:1: note: on the GPU\na.out: note: on the host\n"));
    finding_free(finding);
}

TEST(a_finding_is_the_same_after_packing)
{
    struct finding *finding = mixed_finding();
    cJSON *packed = finding_pack(finding);
    struct finding *copy = finding_unpack(packed, rule_find);
    cJSON *again = finding_pack(copy);
    g_autofree char *before = text_of_finding(finding), *after = text_of_finding(copy);
    ck_assert(cJSON_Compare(packed, again, true));
    ck_assert_str_eq(before, after);
    ck_assert_str_eq(copy->mend, "s_nop 0");
    ck_assert_uint_eq(copy->repeats, 3);

    cJSON_DeleteItemFromObject(cJSON_GetObjectItem(packed, "notes")->child, "file");
    ck_assert_ptr_null(finding_unpack(packed, rule_find));
    cJSON_Delete(packed);
    cJSON_Delete(again);
    finding_free(finding);
    finding_free(copy);
}

TEST(a_long_name_loses_its_parameters_first)
{
    g_autofree char *name = kernel_name_shortened("void ns::scale<float, (Mode)2>(float const*, void "
                                                  "(*)(int), unsigned long long, unsigned long long)");
    ck_assert_str_eq(name, "ns::scale<float, (Mode)2>");
}
