/* A kernel's printf, beside the host's. */
#include "sim/run/services/formatting.h"

#include "sim/run/services/printf_buffer.h"
#include "tests/support/unit.h"

static GArray *packed(const char *format)
{
    GArray *words = g_array_new(FALSE, TRUE, sizeof(uint64_t));
    g_array_set_size(words, strlen(format) / sizeof(uint64_t) + 1);
    memcpy(words->data, format, strlen(format) + 1);
    return words;
}

static char *formatted(const char *format, const uint64_t *arguments, unsigned count)
{
    g_autoptr(GArray) words = g_array_append_vals(packed(format), arguments, count);
    GString *out = g_string_new(NULL);
    printf_append(out, NULL, (struct printf_arguments){{words->data, words->len * sizeof(uint64_t)}});
    return g_string_free(out, FALSE);
}

TEST(fields_come_out_as_on_the_host)
{
#define FORMAT "%d %u %lld %hhx|%-6.2f|%*d|%.*s|%c %#o %+e 100%%"
    const uint64_t arguments[] = {
        (uint32_t)-3, -1, -5, 0x1ff, 0x3ff8000000000000, -4, 7, 2, 0x636261, 'x', 8, 0x4000000000000000};
    g_autofree char *ours = formatted(FORMAT, arguments, G_N_ELEMENTS(arguments));
    g_autofree char *hosts =
        g_strdup_printf(FORMAT, -3, -1U, -5LL, (unsigned char)0xff, 1.5, -4, 7, 2, "abc", 'x', 8, 2.0);
    ck_assert_str_eq(ours, hosts);
}

TEST(the_text_ends_where_the_words_make_no_sense)
{
    const uint64_t endless = UINT64_MAX;
    const char *const formats[] = {"a%d%d", "a%s", "a%", "a%q", "a%n%n"};
    const char *const expected[] = {"a-1", "a", "a", "a", "a"};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_autofree char *text = formatted(formats[i], &endless, 1);
        ck_assert_str_eq(text, expected[i]);
    }
}

TEST(records_find_their_formats_by_hash)
{
    char *formats[] = {(char *)"0:0:ab,%d,", NULL};
    /* By hash, with its own format and for the error stream, and by a hash that is not listed. */
    const uint32_t records[] = {20 << 2 | 2, 0xab, 0, 7, 0, 12 << 2 | 1, 'e', 0, 12 << 2 | 2, 0xac, 0};
    g_autoptr(GString) standard = g_string_new(NULL), error = g_string_new(NULL);
    printf_records_append(&(struct device_output){standard, error}, formats,
                          (struct span){(const char *)records, sizeof records});
    ck_assert_str_eq(standard->str, "7,");
    ck_assert_str_eq(error->str, "e");
}
