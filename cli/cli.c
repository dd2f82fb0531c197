#include "cli/cli.h"

#include "base/suggest.h"
#include "traces/finding_text.h"

#include <unistd.h>

int cli_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fflush(stdout);
    fprintf(stderr, "wavesim: error: %s\n", message);
    return STATUS_BAD_INPUT;
}

/* GLib ends its complaint with the option as it was typed. */
static char *suggest_option(const struct usage *usage, const char *complaint)
{
    const char *typed = strstr(complaint, " -");
    if (!typed)
        return g_strdup("");
    typed += strspn(typed, " -");
    struct suggestion suggestion = suggestion_for((struct span){typed, strcspn(typed, "=")});
    for (const GOptionEntry *const *list = usage->options; *list; list++)
        for (const GOptionEntry *entry = *list; entry->long_name; entry++)
            suggestion_consider(&suggestion, span_of(entry->long_name));
    return suggestion.best.length ? g_strdup_printf("; did you mean '--%s'?", suggestion.best.start)
                                  : g_strdup("");
}

/* GLib reads "-j4" as the options j and 4, so spell it "--jobs=4". */
static void respell_joined_options(const struct usage *usage, int argc, char **argv)
{
    for (int i = 1; i < argc && !g_str_equal(argv[i], "--"); i++) {
        if (argv[i][0] != '-' || strlen(argv[i]) < 3)
            continue;
        for (const GOptionEntry *const *list = usage->options; *list; list++)
            for (const GOptionEntry *entry = *list; entry->long_name; entry++)
                if (entry->short_name == argv[i][1] && entry->arg != G_OPTION_ARG_NONE) {
                    g_autofree char *spelt = g_strdup_printf("--%s=%s", entry->long_name, argv[i] + 2);
                    argv[i] = (char *)g_intern_string(spelt);
                }
    }
}

/* GLib leaves "--" in place when a name that starts with a dash follows it. */
static void drop_separator(int *argc, char **argv)
{
    for (int i = 1; i < *argc; i++)
        if (g_str_equal(argv[i], "--")) {
            memmove(&argv[i], &argv[i + 1], (size_t)((*argc)-- - i) * sizeof *argv);
            return;
        }
}

bool cli_parse(const struct usage *usage, int *argc, char ***argv)
{
    g_autofree char *command = g_strconcat("wavesim ", (*argv)[0], NULL);
    g_autofree char *examples = g_strconcat("Examples:\n", usage->examples, NULL);
    g_set_prgname(command);
    g_autoptr(GOptionContext) context = g_option_context_new(usage->arguments);
    g_option_context_set_summary(context, usage->summary);
    g_option_context_set_description(context, examples);
    for (const GOptionEntry *const *list = usage->options; *list; list++)
        g_option_context_add_main_entries(context, *list, NULL);

    respell_joined_options(usage, *argc, *argv);
    g_autoptr(GError) error = NULL;
    if (g_option_context_parse(context, argc, argv, &error)) {
        drop_separator(argc, *argv);
        return true;
    }
    g_autofree char *hint =
        error->code == G_OPTION_ERROR_UNKNOWN_OPTION ? suggest_option(usage, error->message) : g_strdup("");
    cli_fail("%s%s\nSee '%s --help'.", error->message, hint, command);
    return false;
}

int cli_choice(const char *option, const char *value, const char *const *choices)
{
    for (int i = 0; choices[i]; i++)
        if (span_is(span_of(value), choices[i]))
            return i;
    g_autofree char *listed = g_strjoinv(", ", (char **)choices);
    cli_fail("%s takes one of %s, not '%s'", option, listed, value);
    return -1;
}

bool cli_number(const char *option, const char *text, uint64_t least, uint64_t most, uint64_t *number)
{
    if (!text || (span_number(span_of(text), most, number) && *number >= least))
        return true;
    if (most == UINT64_MAX)
        return !cli_fail("%s takes a whole number%s, not '%s'", option, least ? " above 0" : "", text);
    return !cli_fail("%s takes a number from %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT ", not '%s'",
                     option, least, most, text);
}

bool cli_may_write(const char *option, const char *path)
{
    bool is_input = path && HAS_SUFFIX(path, ".s", ".asm", ".litmus", ".o", ".co", ".hsaco", ".so", ".a") &&
                    g_file_test(path, G_FILE_TEST_IS_REGULAR);
    return !is_input || !cli_fail("%s takes the name of a file to write, and would destroy %s", option, path);
}

char *cli_path_beside(const char *relative)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self ? self : "/");
    return g_canonicalize_filename(relative, folder);
}

bool cli_wants_colour(FILE *stream)
{
    const char *no_colour = g_getenv("NO_COLOR");
    return isatty(fileno(stream)) && !(no_colour && *no_colour) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

bool cli_report_problems(struct problems *problems)
{
    if (problems->count == 0)
        return false;
    g_autoptr(GString) text = g_string_new(NULL);
    problems_write_text(problems, cli_wants_colour(stderr), text);
    fflush(stdout);
    fputs(text->str, stderr);
    problems_clear(problems);
    return true;
}
