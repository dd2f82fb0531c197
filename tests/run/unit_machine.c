#include "sim/run/figures.h"
#include "tests/support/unit.h"

static bool parse(const char *text, struct machine *machine, struct problems *problems)
{
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
    *machine = machine_for_target(target_default());
    return machine_parse("mine.json", bytes, machine, problems);
}

TEST(the_presets_have_64_and_32_cus)
{
    struct machine large = machine_for_target(target_find(span_of("gfx1201")));
    struct machine small = machine_for_target(target_find(span_of("gfx1200")));
    ck_assert_uint_eq(machine_wgps(&large) * machine_cus_per_wgp(&large), 64);
    ck_assert_uint_eq(machine_wgps(&small) * machine_cus_per_wgp(&large), 32);
}

TEST(a_file_changes_only_what_it_names)
{
    struct machine machine;
    struct problems problems = {0};
    ck_assert(parse("\xef\xbb\xbf{\"gl0_latency\": 5,\r\n \"base\": \"RX9060XT\"}", &machine, &problems));
    ck_assert_uint_eq(machine.gl0_latency, 5);
    ck_assert_uint_eq(machine.gl2_bytes, 4 * MIB);
    ck_assert_str_eq(machine.name, "mine.json");
}

TEST(a_printed_machine_reads_back_the_same)
{
    struct machine printed = machine_for_target(target_find(span_of("gfx1200"))), read;
    struct problems problems = {0};
    g_autofree char *text = machine_to_json(&printed);
    ck_assert(parse(text, &read, &problems));
    ck_assert_mem_eq(&printed, &read, sizeof read);
}

static const struct {
    const char *text, *complaint;
} bad_files[] = {
    {"", "not a machine file"},
    {"[]", "one JSON object"},
    {"{\n\"gl0_latency\": }", "not valid JSON"},
    {"{} {}", "not valid JSON"},
    {"{\"version\": 2}", "version 1"},
    {"{\"base\": 3}", "rx9070xt"},
    {"{\"gl0_latncy\": 3}", "did you mean 'gl0_latency'"},
    {"{\"shader_engines\": 0}", "from 1 to 16"},
    {"{\"gl0_latency\": 1.5}", "whole number"},
    {"{\"gl0_latency\": \"70\"}", "whole number"},
    {"{\"gl0_line_bytes\": 96}", "power of two"},
};

LOOP_TEST(a_bad_file_is_refused_with_a_reason, G_N_ELEMENTS(bad_files))
{
    struct machine machine;
    struct problems problems = {0};
    ck_assert(!parse(bad_files[_i].text, &machine, &problems));
    ck_assert_msg(strstr(problems.kept[0].message, bad_files[_i].complaint), "%s", problems.kept[0].message);
    problems_clear(&problems);
}
