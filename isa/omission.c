#include "isa/omission.h"

#include "base/text.h"

/* The members of a container come round in a short cycle of targets. */
enum { ENTRIES_TO_SEARCH = 256 };
enum { REASONS_TO_LIST = 20 };

static void omission_clear(void *element)
{
    struct omission *omission = element;
    g_free((char *)omission->file);
    g_free((char *)omission->target);
    g_free((char *)omission->reason);
}

GArray *omissions_new(void)
{
    GArray *omissions = g_array_new(FALSE, FALSE, sizeof(struct omission));
    g_array_set_clear_func(omissions, omission_clear);
    return omissions;
}

void omissions_add(GArray *omissions, struct omission omission)
{
    omission.file = text_printable(span_of(omission.file));
    omission.target = text_printable(span_of(omission.target));
    omission.reason = text_printable(span_of(omission.reason));
    for (unsigned i = omissions->len - MIN(omissions->len, ENTRIES_TO_SEARCH); i < omissions->len; i++) {
        struct omission *known = &g_array_index(omissions, struct omission, i);
        if (g_str_equal(known->reason, omission.reason) && g_str_equal(known->file, omission.file)) {
            known->members += omission.members;
            known->kernels += omission.kernels;
            omission_clear(&omission);
            return;
        }
    }
    g_array_append_val(omissions, omission);
}

char *omissions_phrase(const GArray *omissions)
{
    g_autoptr(GPtrArray) reasons = g_ptr_array_new();
    for (unsigned i = 0; i < omissions->len && reasons->len < REASONS_TO_LIST; i++) {
        const char *reason = g_array_index(omissions, struct omission, i).reason;
        if (!g_ptr_array_find_with_equal_func(reasons, reason, g_str_equal, NULL))
            g_ptr_array_add(reasons, (void *)reason);
    }
    g_ptr_array_add(reasons, NULL);
    return g_strjoinv(", ", (char **)reasons->pdata);
}
