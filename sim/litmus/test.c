#include "sim/litmus/test.h"

#include "sim/litmus/memory/bytes.h"
#include "sim/run/observers/locations.h"
#include "traces/user_source.h"

#include <inttypes.h>

void litmus_test_set_target(struct litmus_test *test, const struct target *target)
{
    test->target = target;
    test->system = memory_system_of(target);
    test->holds_stores = test->system->generation == GENERATION_GFX125X;
    test->cus_per_workgroup = test->system->cus_per_wgp;
}

struct litmus_test *litmus_test_new(const char *path, GBytes *text, const struct target *target)
{
    struct litmus_test *test = g_new0(struct litmus_test, 1);
    test->path = arena_string(&test->arena, path, strlen(path));
    litmus_test_set_target(test, target);
    test->text = text ? g_bytes_ref(text) : NULL;
    test->observables = g_array_new(FALSE, FALSE, sizeof(struct observable));
    return test;
}

void litmus_test_free(struct litmus_test *test)
{
    if (!test)
        return;
    for (unsigned i = 0; i < test->thread_count && !test->launch; i++) {
        program_free(test->threads[i].program);
        g_array_unref(test->threads[i].registers);
        g_array_unref(test->threads[i].aliases);
        g_clear_pointer(&test->threads[i].marks, g_array_unref);
    }
    litmus_test_free(test->source);
    g_clear_pointer(&test->source_text, g_bytes_unref);
    g_array_unref(test->observables);
    g_bytes_unref(test->text);
    arena_clear(&test->arena);
    g_free(test);
}

uint32_t litmus_mates(const struct litmus_test *test, unsigned thread)
{
    uint32_t mates = 0;
    for (unsigned t = 0; t < test->thread_count && !test->threads[thread].is_host; t++)
        mates |=
            (uint32_t)(!test->threads[t].is_host && test->threads[t].engine == test->threads[thread].engine)
            << t;
    return mates;
}

uint32_t litmus_peers(const struct litmus_test *test, unsigned thread)
{
    uint32_t peers = 0;
    FOR_EACH_BIT(t, litmus_mates(test, thread))
        peers |= (uint32_t)(test->threads[t].workgroup == test->threads[thread].workgroup) << t;
    return peers;
}

const struct region *litmus_buffer(const struct launch *launch, unsigned argument)
{
    const struct argument *given = argument < launch->argument_count ? &launch->arguments[argument] : NULL;
    if (given && given->kind == ARGUMENT_BUFFER)
        return memory_of_argument(launch->memory, argument);
    uint64_t address;
    if (!given || !given->bytes || g_bytes_get_size(given->bytes) != sizeof address)
        return NULL;
    memcpy(&address, g_bytes_get_data(given->bytes, NULL), sizeof address);
    return memory_holding(launch->memory, address);
}

int litmus_location_named(const struct litmus_test *test, struct span name)
{
    for (unsigned i = 0; i < test->location_count; i++)
        if (span_equal(name, location_variable(&test->locations[i])))
            return (int)i;
    return -1;
}

int litmus_location_at(const struct litmus_test *test, bool in_lds, uint64_t address)
{
    for (unsigned i = 0; i < test->location_count; i++)
        if (test->locations[i].in_lds == in_lds && test->locations[i].address == address)
            return (int)i;
    return -1;
}

bool litmus_filter(const struct litmus_test *test, uint64_t *state)
{
    if (!test->filter)
        return true;
    bool passes = proposition_holds(test->filter, state);
    for (unsigned i = 0; i < test->observables->len; i++)
        state[i] = litmus_observable(test, i)->is_shown ? state[i] : 0;
    return passes;
}

bool litmus_is_sought(const struct litmus_test *test, const uint64_t *state)
{
    return proposition_holds(test->condition, state) != (test->quantifier == QUANTIFIER_FORALL);
}

void litmus_write_value(const struct litmus_test *test, uint64_t value, bool is_wide, bool is_unsigned,
                        GString *out)
{
    /* Nearly every value is one digit, and a log has many. */
    if (value < 10) {
        g_string_append_c(out, '0' + value);
        return;
    }
    int location = test->launch ? -1 : litmus_location_at(test, false, value);
    if (location >= 0)
        g_string_append(out, test->locations[location].name);
    else if (is_unsigned)
        g_string_append_printf(out, "%" PRIu64, value);
    else
        g_string_append_printf(out, "%" PRId64,
                               value <= UINT32_MAX && !is_wide ? (int32_t)value : (int64_t)value);
}

void litmus_write_observable(const struct litmus_test *test, unsigned index, GString *out)
{
    const struct observable *observable = litmus_observable(test, index);
    bool is_bracketed =
        observable->thread == NO_THREAD && !test->locations[observable->location].array_length;
    if (observable->thread != NO_THREAD)
        g_string_append_c(g_string_append(out, digits_of(observable->thread).text), ':');
    g_string_append(g_string_append(out, is_bracketed ? "[" : ""), observable->name);
    g_string_append(out, is_bracketed ? "]" : "");
}

char *litmus_describe_place(const struct litmus_test *test, uint32_t statement, uint64_t place)
{
    const struct launch *launch = &test->launch->launch;
    return location_describe(launch->program, statement, launch->memory, place_space(place),
                             place_address(place));
}

void litmus_write_place(const struct litmus_test *test, unsigned thread, const struct statement *statement,
                        GString *out)
{
    const struct program *program = test->threads[thread].program;
    if (statement->line)
        g_string_append_printf(out, "line %u", program_source_line(program, statement->line).number);
    else
        g_string_append_printf(
            out, "+0x%x",
            statement->address -
                program->statements[program_function_at(program, statement - program->statements)->first]
                    .address);
}

void litmus_write_source_line(const struct litmus_test *test, uint32_t statement, const char *before,
                              GString *out)
{
    struct origin origin =
        test->launch ? user_origin(test->launch->launch.program, statement) : (struct origin){0};
    if (origin.line && !origin.is_macro) {
        g_autofree char *file = g_path_get_basename(origin.file);
        g_autofree char *printable = text_printable(span_of(file));
        g_string_append_printf(out, "%s%s:%u%s", before, printable, origin.line,
                               clause_hides_line(test->launch->launch.program, statement) ? " or later" : "");
    }
}

const struct source_language *litmus_language(const struct litmus_test *test, uint32_t statement)
{
    const struct launch *launch = test->launch ? &test->launch->launch : NULL;
    return launch ? language_of(launch->program, launch->kernel, statement) : NULL;
}
