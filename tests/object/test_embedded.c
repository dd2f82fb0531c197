#include "isa/binary/bundle.h"
#include "isa/binary/embedded.h"
#include "tests/support/unit.h"

#include <elf.h>

static void append_number(GString *out, uint64_t number)
{
    g_string_append_len(out, (const char *)&number, sizeof number);
}

TEST(an_image_of_unknown_length_gives_the_member_that_fits_best)
{
    enum { FIRST_OFFSET = 256 };
    static const char *const names[] = {"gfx12-generic", "gfx1201"};
    Elf64_Ehdr members[G_N_ELEMENTS(names)];
    g_autoptr(GString) image = g_string_new(BUNDLE_MAGIC);
    append_number(image, G_N_ELEMENTS(names));
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        members[i] = (Elf64_Ehdr){ELFMAG, .e_machine = EM_AMDGPU,
                                  .e_flags = target_find(span_of(names[i]))->elf_machine};
        g_autofree char *name = g_strconcat("hipv4-amdgcn-amd-amdhsa--", names[i], NULL);
        append_number(image, FIRST_OFFSET + i * sizeof *members);
        append_number(image, sizeof *members);
        append_number(image, strlen(name));
        g_string_append(image, name);
    }
    while (image->len < FIRST_OFFSET)
        g_string_append_c(image, 0);
    g_string_append(g_string_append_len(image, (const char *)members, sizeof members), "whatever follows");

    ck_assert(!embedded_runs_on(embedded_extent(image->str), target_find(span_of("gfx1100"))));
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const struct target *processor = target_find(span_of(i ? "gfx1201" : "gfx1200"));
        ck_assert(embedded_runs_on(embedded_extent(image->str), processor) &&
                  embedded_runs_on(embedded_extent(&members[i]), processor));
        g_autoptr(GBytes) code =
            embedded_code_object(embedded_extent(image->str), processor, "test", &(struct problems){0});
        ck_assert(span_equal(text_of(code), (struct span){(const char *)&members[i], sizeof *members}));
    }
}
