#include "cli/litmus/options.h"

#include "base/input_bytes.h"
#include "cli/cli.h"
#include "isa/parser/mnemonic_cache.h"
#include "sim/lower/replacements.h"

/* In the order of the bits of enum reduction. */
static const char *const reduction_names[] = {"order",    "stale",     "registers", "memory", "polls",
                                              "symmetry", "placement", "data",      "all",    NULL};

static const char summary[] =
    "Lists every final state that a litmus test can reach on GFX12, in herd's log format.\n"
    "A test is a GFX12, C or OPENCL file; a folder stands for the .litmus files in it.\n"
    "Given a kernel and its launch, it finds whether any execution traps, hangs, races or reads stale data.";

static const char examples[] = "  wavesim litmus examples/litmus/shapes\n"
                               "  wavesim litmus --witness --trace witness.json test.litmus\n"
                               "  wavesim litmus --model ack-at-l0,early-l0 test.litmus\n"
                               "  wavesim litmus --repair test.litmus -o repaired.litmus\n"
                               "  wavesim litmus --runs 10000 test.litmus\n"
                               "  wavesim litmus --emit c11-test.litmus\n"
                               "  wavesim litmus lock.s --grid 4 --arg buffer:64 --show 0\n"
                               "  wavesim litmus --shapes --sequences mine.txt\n";

/* As they were typed. */
struct typed_options {
    char **switches, **unreduced, **shown;
    gint64 jobs, runs, seed, max_states, max_memory, max_trips;
    gboolean witness, no_witness, repair, minimize, emit, strict, stats;
};

#define NOT_GIVEN G_MININT64

/* Each of `lists` holds names, joined by commas. */
static bool parse_names(const char *option, char **lists, const char *const *names, unsigned *bits)
{
    for (; lists && *lists; lists++) {
        g_auto(GStrv) words = g_strsplit(*lists, ",", 0);
        for (char **word = words; *word; word++) {
            int choice = cli_choice(option, g_strstrip(*word), names);
            if (choice < 0)
                return false;
            *bits |= 1u << choice;
        }
    }
    return true;
}

static bool take_number(const char *option, gint64 typed, uint32_t least, uint32_t *number)
{
    enum { MOST = 1000000000 };
    if (typed == NOT_GIVEN)
        return true;
    *number = typed;
    return (typed >= least && typed <= MOST) ||
           !cli_fail("%s takes a number from %u to %d", option, least, MOST);
}

static bool parse_shown(char **texts, GArray *shown)
{
    for (; texts && *texts; texts++) {
        uint64_t index;
        if (!span_number(span_of(*texts), UINT16_MAX, &index) || shown->len == LITMUS_MAX_OBSERVED)
            return !cli_fail("--show takes the index of an argument, from 0, not '%s'", *texts);
        g_array_append_val(shown, (unsigned){index});
    }
    return true;
}

static const char *conflict_in(const struct litmus_command *command, const struct typed_options *typed)
{
    const struct litmus_request *request = &command->request;
    bool explains = typed->witness || request->traces;
    if (request->sampling.runs && (explains || request->repairs || request->minimizes || request->emits))
        return "--runs samples executions, and cannot explain, repair, minimize or emit them";
    if (request->sampling.runs &&
        (request->options.switches & ~(SWITCH_GL1_BUFFER | SWITCH_ORDERED_CACHE_OPS)))
        return "--model changes the abstract machine, and --runs uses the timed one; see --machine";
    if (!request->sampling.runs && (command->machine_name || typed->seed != NOT_GIVEN))
        return "--machine and --seed go with --runs";
    if (command->sequences_path && (request->sampling.runs || request->repairs || request->minimizes))
        return "--sequences compares final states, and cannot sample, repair or minimize";
    if (request->emits && (explains || (request->repairs && request->minimizes)))
        return "--emit and -o give one test's text: as it is, after --repair, or after --minimize";
    return NULL;
}

static bool interpret(struct litmus_command *command, const struct typed_options *typed)
{
    struct litmus_request *request = &command->request;
    *request = (struct litmus_request){
        .sampling = {command->machine_name ? &command->machine : NULL},
        .witness = typed->no_witness ? WITNESS_NEVER
                   : typed->witness  ? WITNESS_ALWAYS
                                     : WITNESS_ON_FAILURE,
        .repairs = typed->repair,
        .minimizes = typed->minimize,
        .emits = typed->emit || command->output_path,
        .traces = command->trace_path != NULL,
        .counts_states = typed->stats,
    };
    request->colour = cli_wants_colour(request->emits ? stderr : stdout);
    command->is_strict = typed->strict;
    if (!parse_names("--model", typed->switches, model_switch_names, &request->options.switches) ||
        !parse_names("--no-reduce", typed->unreduced, reduction_names, &request->options.unreduced) ||
        !take_number("--jobs", typed->jobs, 0, &command->jobs) ||
        !take_number("--runs", typed->runs, 1, &request->sampling.runs) ||
        !take_number("--seed", typed->seed, 0, &request->sampling.first_seed) ||
        !take_number("--max-states", typed->max_states, 1, &request->options.max_states) ||
        !take_number("--max-trips", typed->max_trips, 1, &request->options.max_trips) ||
        !parse_shown(typed->shown, command->shown) ||
        !take_number("--max-memory", typed->max_memory, 1, &request->options.max_mebibytes))
        return false;
    if (request->options.unreduced > REDUCTIONS_ALL)
        request->options.unreduced = REDUCTIONS_ALL;
    if (command->jobs == 0)
        command->jobs = g_get_num_processors();
    const char *conflict = conflict_in(command, typed);
    return !conflict || !cli_fail("%s", conflict);
}

bool litmus_command_prepare_tests(struct litmus_command *command)
{
    struct litmus_options *options = &command->request.options;
    if (!input_flags_finish(&command->launch.input))
        return false;
    const struct target *given = command->launch.input.options.target;
    const struct target *target = options->target = given ? given : target_default();
    g_autofree char *objection = litmus_target_objection(target);
    if (objection)
        return !cli_fail("%s", objection);
    struct problems problems = {0};
    options->mnemonics = mnemonic_cache_new();
    command->machine = machine_for_target(target);
    if (command->machine_name)
        machine_load(command->machine_name, &command->machine, &problems);
    g_autoptr(GBytes) sequences =
        command->sequences_path ? file_read_or_complain(command->sequences_path, &problems) : NULL;
    if (sequences)
        options->replacements = command->replacements =
            replacements_read(command->sequences_path, sequences, target, &problems);
    return !cli_report_problems(&problems);
}

static bool parse_with(struct litmus_command *command, struct typed_options *typed,
                       const GOptionEntry *common, int *argc, char ***argv)
{
    const GOptionEntry for_kernels[] = {
        {"show", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &typed->shown,
         "List what a kernel can leave in this argument's buffer", "INDEX"},
        {"max-trips", 0, 0, G_OPTION_ARG_INT64, &typed->max_trips,
         "Explore a loop that counts its trips this far (default: while that is quick)", "N"},
        {0},
    };
    const GOptionEntry for_compilers[] = {
        {"shapes", 0, 0, G_OPTION_ARG_NONE, &command->has_shapes,
         "Also take the standard shapes, over scopes, address spaces and modes"},
        {"save-shapes", 0, 0, G_OPTION_ARG_FILENAME, &command->shapes_path, "Write those tests into a folder",
         "DIR"},
        {"sequences", 0, 0, G_OPTION_ARG_FILENAME, &command->sequences_path,
         "Name the tests that break with these code sequences in place of LLVM's", "FILE"},
        {0},
    };
    struct launch_options *launch = &command->launch;
    launch_options_init(launch);
    command->shown = g_array_new(FALSE, FALSE, sizeof(unsigned));
    struct usage usage = {"FILE|DIR...", summary, examples,
                          (const GOptionEntry *[]){common, for_compilers, launch->entries, for_kernels,
                                                   launch->policy.entries, launch->input.entries, NULL}};
    return cli_parse(&usage, argc, argv);
}

bool litmus_command_parse(struct litmus_command *command, int *argc, char ***argv)
{
    struct typed_options typed = {.jobs = NOT_GIVEN, NOT_GIVEN, NOT_GIVEN, NOT_GIVEN, NOT_GIVEN, NOT_GIVEN};
    const GOptionEntry entries[] = {
        {"model", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &typed.switches,
         "Another reading of the documents: ack-at-l0, early-l0, wb-early, lds-early, sys-overtake, "
         "gl1-buffer, ordered-cache-ops",
         "SWITCH"},
        {"witness", 'w', 0, G_OPTION_ARG_NONE, &typed.witness,
         "Show how the outcome arises, for an 'exists' too"},
        {"no-witness", 0, 0, G_OPTION_ARG_NONE, &typed.no_witness, "Show none, even if an expectation fails"},
        {"trace", 0, 0, G_OPTION_ARG_FILENAME, &command->trace_path, "Write the witness as a timeline",
         "OUT.json"},
        {"repair", 0, 0, G_OPTION_ARG_NONE, &typed.repair, "Find the fewest changes that forbid the outcome"},
        {"minimize", 0, 0, G_OPTION_ARG_NONE, &typed.minimize,
         "Say which waits, cache operations and scopes are needed"},
        {"emit", 0, 0, G_OPTION_ARG_NONE, &typed.emit,
         "Print the GFX12 test: lowered, repaired or minimized"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &command->output_path, "As --emit, into a file", "OUT"},
        {"runs", 0, 0, G_OPTION_ARG_INT64, &typed.runs, "Print a histogram of N runs on the timed machine",
         "N"},
        {"seed", 0, 0, G_OPTION_ARG_INT64, &typed.seed, "The seed of the first run (default: 0)", "N"},
        {"machine", 0, 0, G_OPTION_ARG_FILENAME, &command->machine_name, "The timed machine",
         "NAME|FILE.json"},
        {"jobs", 'j', 0, G_OPTION_ARG_INT64, &typed.jobs, "Threads to use (default: one for each core)", "N"},
        {"strict", 0, 0, G_OPTION_ARG_NONE, &typed.strict,
         "Fail on a warning too, such as a possible hang or a data race"},
        {"max-states", 0, 0, G_OPTION_ARG_INT64, &typed.max_states, "Stop a search here (default: 5000000)",
         "N"},
        {"max-memory", 0, 0, G_OPTION_ARG_INT64, &typed.max_memory, "Or here (default: 1024)", "MIB"},
        {"no-reduce", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &typed.unreduced,
         "Search without a reduction: order, stale, registers, memory, polls, symmetry, placement, data or "
         "all",
         "NAME"},
        {"stats", 0, 0, G_OPTION_ARG_NONE, &typed.stats, "Say how many states were searched"},
        {0},
    };
    bool is_good = parse_with(command, &typed, entries, argc, argv) && interpret(command, &typed);
    g_strfreev(typed.shown);
    g_strfreev(typed.switches);
    g_strfreev(typed.unreduced);
    return is_good;
}

void litmus_command_clear(struct litmus_command *command)
{
    g_clear_pointer(&command->request.options.mnemonics, mnemonic_cache_free);
    g_free(command->machine_name);
    g_free(command->trace_path);
    g_free(command->output_path);
    g_free(command->sequences_path);
    g_free(command->shapes_path);
    g_clear_pointer(&command->replacements, g_array_unref);
    g_array_unref(command->shown);
    launch_options_clear(&command->launch);
}
