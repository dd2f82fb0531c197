#include "sim/litmus/explain/buffers.h"

#include <inttypes.h>

/* The places of the buffer's words that some execution writes, in order. */
static GArray *written_words(const struct sharing *sharing, const struct region *buffer)
{
    GArray *places = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (unsigned i = 0; i < sharing->lines->len; i++) {
        const struct shared_line *line = sharing->lines->pdata[i];
        for (uint64_t word = 0; word < LINE_WORDS && line->line - buffer->address < buffer->size; word++)
            if (line->writers[word])
                g_array_append_val(places, (uint64_t){line->line + word * WORD_BYTES});
    }
    g_array_sort(places, compare_places);
    return places;
}

/* "arg1[0..2]=7,7,0;", with a new range after each gap. */
static void write_buffer(struct surroundings *surroundings, unsigned argument, const struct region *buffer,
                         const GArray *places, uint32_t store, GString *out)
{
    struct store_editor reader = {&surroundings->bytes, store};
    const uint64_t *place = (const uint64_t *)places->data;
    for (unsigned first = 0, end; first < places->len; first = end) {
        for (end = first + 1; end < places->len && place[end] == place[end - 1] + WORD_BYTES;)
            end++;
        g_string_append_printf(out, "%sarg%u[%" PRIu64, out->len ? " " : "", argument,
                               (place[first] - buffer->address) / WORD_BYTES);
        if (end > first + 1)
            g_string_append_printf(out, "..%" PRIu64, (place[end - 1] - buffer->address) / WORD_BYTES);
        for (unsigned i = first; i < end; i++) {
            int32_t value;
            memcpy(&value, store_at(&reader, place[i], false), sizeof value);
            g_string_append_printf(out, "%s%d", i == first ? "]=" : ",", value);
        }
        g_string_append_c(out, ';');
    }
    store_close(&reader);
}

static int compare_rows(const void *a, const void *b)
{
    return strverscmp((*(GString *const *)a)->str, (*(GString *const *)b)->str);
}

void buffers_write(const struct exploration *exploration, GString *out)
{
    const struct litmus_test *test = exploration->test;
    struct surroundings *surroundings = &exploration->model->core->surroundings;
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (uint32_t i = 0; i < exploration->finals.count; i++)
        g_ptr_array_add(rows, g_string_new(NULL));
    for (unsigned k = 0; k < test->observables->len; k++) {
        unsigned argument = litmus_observable(test, k)->location;
        const struct region *buffer = litmus_buffer(&test->launch->launch, argument);
        g_autoptr(GArray) places = written_words(&surroundings->sharing, buffer);
        for (uint32_t i = 0; i < rows->len; i++)
            write_buffer(surroundings, argument, buffer, places, exploration_final(exploration, i)[k],
                         rows->pdata[i]);
    }
    g_ptr_array_sort(rows, compare_rows);
    g_string_append_printf(out, "States %u%s\n", rows->len,
                           exploration_is_complete(exploration) && !exploration_has_fault(exploration)
                               ? ""
                               : ", of those searched");
    for (uint32_t i = 0; i < rows->len; i++) {
        GString *row = rows->pdata[i];
        g_string_append(g_string_append(out, row->len ? row->str : "nothing is written"), "\n");
        g_string_free(row, TRUE);
    }
}
