#include "tests/support/unit.h"

#include "isa/text/reader.h"

#include <stdlib.h>

static TCase *all_tests;

void unit_register(const TTest *test, int iterations)
{
    if (!all_tests)
        all_tests = tcase_create("all");
    tcase_add_loop_test(all_tests, test, 0, iterations);
}

struct program *unit_program(const char *target, const char *text)
{
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
    struct assembly assembly = {
        .path = "test.s", .text = bytes, .target = target ? target_find(span_of(target)) : NULL};
    struct problems problems = {0};
    struct program *program = assembly_read(&assembly, NULL, &problems);
    ck_assert_msg(program, "line %u of\n%s\n%s", problems.kept[0].line, text, problems.kept[0].message);
    return program;
}

int main(int argc, char **argv)
{
    (void)argc;
    Suite *suite = suite_create(argv[0]);
    tcase_set_timeout(all_tests, 120);
    suite_add_tcase(suite, all_tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
