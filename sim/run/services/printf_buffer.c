#include "sim/run/services/printf_buffer.h"

#include "base/bytes.h"
#include "isa/metadata.h"
#include "sim/run/launch/service_areas.h"
#include "sim/run/services/formatting.h"

enum { HEAD_BYTES = 4, HASH_BYTES = 8, MOST_ARGUMENTS = 256 };
/* The head of one of HIP's records. Its size is above these. */
enum { GOES_TO_ERROR = 1, HAS_HASH = 2, SIZE_SHIFT = 2 };

/* What follows the prefix in the format that starts with it; NULL if none does. */
static const char *format_after(char *const *formats, char *prefix)
{
    g_autofree char *owned = prefix;
    while (*formats && !g_str_has_prefix(*formats, owned))
        formats++;
    return *formats ? *formats + strlen(owned) : NULL;
}

/* Each of these returns the size of the record, or 0. */

/* The head is the number of a format, "NUMBER:COUNT:SIZE:...:TEXT". */
static size_t print_for_opencl(const struct device_output *output, char *const *formats, uint32_t head,
                               struct span rest)
{
    static const char *const escapes[][2] = {{"\\72", ":"}, {"\\n", "\n"}, {"\\t", "\t"}, {"\\r", "\r"},
                                             {"\\a", "\a"}, {"\\b", "\b"}, {"\\f", "\f"}, {"\\v", "\v"}};
    const char *format = format_after(formats, g_strdup_printf("%u:", head));
    g_auto(GStrv) fields = g_strsplit(format ? format : "", ":", MOST_ARGUMENTS);
    uint32_t sizes[MOST_ARGUMENTS], count = g_strv_length(fields);
    uint64_t total = 0;
    for (uint32_t i = 1; i + 1 < count; i++)
        total += sizes[i - 1] = g_ascii_strtoull(fields[i], NULL, 10);
    if (count < 2 || total > rest.length)
        return 0;
    g_autoptr(GString) text = g_string_new(fields[count - 1]);
    for (size_t i = 0; i < G_N_ELEMENTS(escapes); i++)
        g_string_replace(text, escapes[i][0], escapes[i][1], 0);
    printf_append(output->standard, text->str,
                  (struct printf_arguments){{rest.start, total}, sizes, count - 2});
    return HEAD_BYTES + total;
}

/* After the head comes the format itself, or the hash of one that is listed as "0:0:HASH,TEXT". */
static size_t print_for_hip(const struct device_output *output, char *const *formats, uint32_t head,
                            struct span rest)
{
    size_t size = head >> SIZE_SHIFT, skipped = head & HAS_HASH ? HASH_BYTES : 0;
    if (size < HEAD_BYTES + skipped || size - HEAD_BYTES > rest.length)
        return 0;
    const char *format = skipped
                             ? format_after(formats, g_strdup_printf("0:0:%" G_GINT64_MODIFIER "x,",
                                                                     little_endian(rest.start, HASH_BYTES)))
                             : NULL;
    if (skipped && !format)
        return 0;
    printf_append(head & GOES_TO_ERROR ? output->error : output->standard, format,
                  (struct printf_arguments){{rest.start + skipped, size - HEAD_BYTES - skipped}});
    return size;
}

void printf_records_append(const struct device_output *output, char *const *formats, struct span records)
{
    bool is_hip = *formats && g_str_has_prefix(*formats, "0:");
    for (size_t size = 1; size && records.length >= HEAD_BYTES;) {
        size = (is_hip ? print_for_hip
                       : print_for_opencl)(output, formats, little_endian(records.start, HEAD_BYTES),
                                           span_between(records.start + HEAD_BYTES, span_end(records)));
        records = span_between(records.start + size, span_end(records));
    }
}

void printf_buffer_drain(const struct program *program, struct memory *memory,
                         const struct device_output *output)
{
    struct printf_buffer_head head = {0};
    if (memory_holding(memory, PRINTF_ADDRESS))
        memory_read(memory, PRINTF_ADDRESS, &head, sizeof head);
    size_t used = MIN(head.used, PRINTF_BUFFER_BYTES - sizeof head);
    if (used == 0)
        return;
    g_autofree char *records = g_malloc(used);
    memory_read(memory, PRINTF_ADDRESS + sizeof head, records, used);
    memory_write(memory, PRINTF_ADDRESS, &(uint32_t){0}, sizeof head.used);
    g_auto(GStrv) formats = printf_formats_read(program);
    printf_records_append(output, formats, (struct span){records, used});
}
