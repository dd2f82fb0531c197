#include "base/suggest.h"
#include "cli/cli.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <unistd.h>

static const struct command {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"check", command_check, "Find missing waits on every path of a kernel"},
    {"fix", command_fix, "Insert the waits that a kernel lacks"},
    {"run", command_run, "Execute a kernel on a timed machine, and report ordering violations"},
    {"exec", command_exec, "Run a HIP program on the simulated GPU, and judge its launches"},
    {"litmus", command_litmus, "List every outcome of a small concurrent program"},
    {"view", command_view, "Show the timeline of a trace, kernel or litmus test"},
    {"lower", command_lower, "Print the code sequence for an access or fence"},
    {"explain", command_explain, "Describe a rule, with a wrong and a right example"},
};

static void print_usage(FILE *stream)
{
    fputs("wavesim finds memory-ordering bugs in AMD GPU code, with no GPU.\n\n"
          "Usage: wavesim COMMAND [OPTION...] [ARGUMENT...]\n\n",
          stream);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(stream, "  %-9s %s\n", commands[i].name, commands[i].summary);
    fputs("\n'wavesim COMMAND --help' lists a command's options, with examples.\n"
          "Exit status: 0 clean, 1 errors found, 2 bad usage or input, 3 undecided.\n",
          stream);
}

static int dispatch(int argc, char **argv)
{
    if (argc == 0) {
        print_usage(stderr);
        return STATUS_BAD_INPUT;
    }
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, argv[0])) {
        print_usage(stdout);
        return STATUS_CLEAN;
    }
    if (g_str_equal(argv[0], "--version")) {
        puts("wavesim " WAVESIM_VERSION);
        return STATUS_CLEAN;
    }
    struct suggestion suggestion = suggestion_for(span_of(argv[0]));
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (g_str_equal(argv[0], commands[i].name))
            return commands[i].run(argc, argv);
        suggestion_consider(&suggestion, span_of(commands[i].name));
    }
    g_autofree char *hint = suggestion_phrase(&suggestion);
    return cli_fail("unknown command '%s'%s\nSee 'wavesim --help'.", argv[0], hint);
}

/* At exit, since GLib leaves by itself after --help. */
static void check_output(void)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        _exit(cli_fail("cannot write the output: %s", g_strerror(errno)));
}

int main(int argc, char **argv)
{
    /* GLib prints its help in the locale's character set. Numbers stay in the C locale. */
    setlocale(LC_CTYPE, "");
    atexit(check_output);
    return dispatch(argc - 1, argv + 1);
}
