#include "cli/cli.h"
#include "cli/view/subject.h"
#include "cli/view/viewer.h"
#include "viz/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

enum { DEFAULT_COLUMNS = 100, MOST_COLUMNS = 2000, LONGEST_SIDE = 16384, MOST_PIXELS = 1 << 27 };
static const double LEAST_SCALE = 0.5, GREATEST_SCALE = 4;

struct view_request {
    char *png, *size_text, *range;
    gboolean text, linear, expand;
    int columns;
    struct picture_size size;
    struct view_settings settings;
    struct trace_options trace;
    struct launch_options launch;
};

static bool parse_size(const char *text, struct picture_size *size)
{
    g_auto(GStrv) sides = g_strsplit_set(text, "xX,", 2);
    uint64_t width, height = 0;
    if (!sides[0] || !span_number(span_of(sides[0]), LONGEST_SIDE, &width) || width < VIEW_MIN_WIDTH ||
        (sides[1] && (!span_number(span_of(sides[1]), LONGEST_SIDE, &height) || height < VIEW_MIN_HEIGHT))) {
        cli_fail("--size takes WIDTH or WIDTHxHEIGHT, from %dx%d to %d a side, not '%s'", VIEW_MIN_WIDTH,
                 VIEW_MIN_HEIGHT, LONGEST_SIDE, text);
        return false;
    }
    size->width = (int)width;
    size->height = (int)height;
    return true;
}

static bool resolve(struct view_request *request, int file_count)
{
    struct picture_size *size = &request->size;
    request->settings = (struct view_settings){.is_linear = request->linear, .expand_all = request->expand};
    if ((request->size_text && !parse_size(request->size_text, size)) ||
        !cli_may_write("--png", request->png) || !trace_options_resolve(&request->trace) ||
        (request->range &&
         !parse_time_range("--range", request->range, &request->settings.start, &request->settings.end)))
        return false;
    if (file_count < 1 || file_count > MAX_PANES)
        cli_fail("view takes one file, or two to compare\nSee 'wavesim view --help'.");
    else if (request->png && g_str_has_suffix(request->png, ".json"))
        cli_fail("--png takes the name of the picture to write, and %s is that of a trace", request->png);
    else if (size->scale != 0 && !(size->scale >= LEAST_SCALE && size->scale <= GREATEST_SCALE))
        cli_fail("--scale takes a number from %g to %g", LEAST_SCALE, GREATEST_SCALE);
    else if ((double)size->width * (size->height ? size->height : TALLEST_EXPANDED_PNG) *
                 MAX(size->scale * size->scale, 1) >
             MOST_PIXELS)
        cli_fail("--size and --scale come to more than %d million pixels", MOST_PIXELS / 1000000);
    else if (request->columns != 0 &&
             (request->columns < TERMINAL_MIN_COLUMNS || request->columns > MOST_COLUMNS))
        cli_fail("--columns takes a number from %d to %d", TERMINAL_MIN_COLUMNS, MOST_COLUMNS);
    else
        return true;
    return false;
}

static unsigned terminal_columns(void)
{
    struct winsize size;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : DEFAULT_COLUMNS;
}

static void print_timeline(struct view *view, unsigned columns)
{
    g_autoptr(GString) text = g_string_new(NULL);
    view_freeze(view);
    terminal_write(view, columns ? columns : terminal_columns(), cli_wants_colour(stdout), text);
    fwrite(text->str, 1, text->len, stdout);
}

/* With no drawer, as text. */
static int show(const struct view_request *request, struct trace *const *traces, unsigned count,
                view_drawer draw)
{
    struct view view;
    view_init(&view, traces, count, &request->settings);
    g_autoptr(GError) error = NULL;
    bool is_in_range = view_check_range(&view, &request->settings, &error);
    if (is_in_range && draw)
        draw(&view, &request->settings, request->size, request->png, &error);
    else if (is_in_range)
        print_timeline(&view, request->columns);
    view_clear(&view);
    return error ? cli_fail("%s", error->message) : STATUS_CLEAN;
}

static int show_files(struct view_request *request, char **paths, unsigned count, char *const *arguments)
{
    bool draws = request->png || !request->text;
    if (draws && !request->png && !g_getenv("DISPLAY") && !g_getenv("WAYLAND_DISPLAY") &&
        !g_getenv("SDL_VIDEODRIVER"))
        return cli_fail("there is no display for a window; --png and --text need none");
    view_drawer draw = draws ? viewer_enter(arguments) : NULL;
    int status = draws && !draw ? STATUS_BAD_INPUT : STATUS_CLEAN;
    struct trace *traces[MAX_PANES] = {0};
    for (unsigned i = 0; i < count && status == STATUS_CLEAN; i++) {
        traces[i] = subject_trace(paths[i], &request->launch, &request->trace.selection);
        status = traces[i] ? STATUS_CLEAN : STATUS_BAD_INPUT;
    }
    if (status == STATUS_CLEAN && request->text)
        status = show(request, traces, count, NULL);
    if (status == STATUS_CLEAN && draw)
        status = show(request, traces, count, draw);
    for (unsigned i = 0; i < count; i++)
        trace_free(traces[i]);
    return status;
}

int command_view(int argc, char **argv)
{
    struct view_request request = {0};
    trace_options_init(&request.trace);
    launch_options_init(&request.launch);
    const GOptionEntry entries[] = {
        {"png", 0, 0, G_OPTION_ARG_FILENAME, &request.png,
         "Draw to a file instead of a window; needs no display", "OUT.png"},
        {"text", 0, 0, G_OPTION_ARG_NONE, &request.text, "Print the timeline instead; needs no SDL", NULL},
        {"range", 0, 0, G_OPTION_ARG_FILENAME, &request.range, "Show these cycles; 0- is all of them",
         "FROM-TO"},
        {"expand", 0, 0, G_OPTION_ARG_NONE, &request.expand, "Show the operations and counters of every wave",
         NULL},
        {"linear", 0, 0, G_OPTION_ARG_NONE, &request.linear, "Do not compress idle stretches", NULL},
        {"size", 0, 0, G_OPTION_ARG_FILENAME, &request.size_text,
         "Of the picture or window (default: 1600 wide)", "WIDTH[xHEIGHT]"},
        {"scale", 0, 0, G_OPTION_ARG_DOUBLE, &request.size.scale,
         "Pixels to each unit of --size; 2 suits a HiDPI screen", "FACTOR"},
        {"columns", 0, 0, G_OPTION_ARG_INT, &request.columns, "Of the text (default: the terminal's, or 100)",
         "N"},
        {0},
    };
    const struct usage usage = {
        .arguments = "FILE [SECOND-FILE]",
        .summary = "Shows why each wave waited, and what went wrong. FILE is a trace, or a kernel or litmus "
                   "test to\n"
                   "run first. A second file is shown below the first. In the window, ? lists the keys.",
        .examples = "  wavesim view kernel.s\n"
                    "  wavesim view kernel.s --grid 8 --png timeline.png\n"
                    "  wavesim view trace.json --text --range 2000-3000\n"
                    "  wavesim view before.json after.json\n",
        .options =
            (const GOptionEntry *const[]){entries, request.launch.entries, request.launch.schedule.entries,
                                          request.trace.selection_entries, request.launch.policy.entries,
                                          request.launch.input.entries, NULL},
    };
    g_auto(GStrv) arguments = g_strdupv(argv);
    int status = STATUS_BAD_INPUT;
    if (cli_parse(&usage, &argc, &argv) && resolve(&request, argc - 1))
        status = show_files(&request, argv + 1, argc - 1, arguments);
    g_free(request.png);
    g_free(request.size_text);
    g_free(request.range);
    trace_options_clear(&request.trace);
    launch_options_clear(&request.launch);
    return status;
}
