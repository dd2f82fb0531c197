#include "traces/report/groups.h"

#include "traces/kernel_names.h"

/* More examples than this are kept only of further families of kernels. */
enum { PLAIN_EXAMPLES = 3 };

struct grouping grouping_new(enum folding folding)
{
    return (struct grouping){folding, .counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

void grouping_clear(struct grouping *grouping)
{
    g_clear_pointer(&grouping->counts, g_hash_table_unref);
}

void grouping_next_kernel(struct grouping *grouping)
{
    grouping->kernel++;
    g_hash_table_remove_all(grouping->counts);
}

/* The plain words of a message up to its details, which leaves out mnemonics, registers, counters and
 * numbers. */
static void append_wording(GString *key, const struct finding *finding)
{
    const char *word = finding->message;
    const char *end = word + strcspn(word, finding->severity == SEVERITY_UNDECIDED ? "" : "(");
    const char *colon = finding->severity == SEVERITY_UNDECIDED ? NULL : strstr(word, ": ");
    for (end = colon ? MIN(colon, end) : end; word < end; word += strspn(word, " ,;:")) {
        size_t length = strcspn(word, " ,;:");
        if (strspn(word, "abcdefghijklmnopqrstuvwxyz") == length && !memmem(word, length, "cnt", 3))
            g_string_append_len(key, word, (gssize)length);
        word += length;
    }
}

static void append_kinds(GString *key, const struct finding *finding, const struct place *cause)
{
    append_wording(key, finding);
    /* Across a library, it does not matter just which arithmetic meets a fault. */
    uint32_t mask = finding->place.function ? ~PLACE_KIND_ARITHMETIC : UINT32_MAX;
    if (finding->severity != SEVERITY_UNDECIDED)
        g_string_append_printf(key, "\n%x\n%x", finding->place.kind & mask, cause ? cause->kind & mask : 0);
}

/* A binary's line table may lead to assembly, in which each trip of an unrolled loop has lines of its own. */
static bool was_assembled(const struct place *place)
{
    return place->function && place->origin_file && HAS_SUFFIX(place->origin_file, ".s", ".asm");
}

char *grouping_key(struct grouping *grouping, const struct finding *finding)
{
    const struct place *place = &finding->place, *cause = finding_cause(finding);
    bool goes_by_line = place->origin_file && !(grouping->folding == FOLD_ASSEMBLY && was_assembled(place));
    enum folding needed = goes_by_line && place_has_source(place) ? FOLD_SOURCE_LINES
                          : place->function                       ? FOLD_BINARIES
                                                                  : FOLD_ASSEMBLY;
    if (grouping->folding < needed)
        return NULL;
    GString *key = g_string_new(NULL);
    g_string_printf(key, "%s %d %d %d\n", finding->rule->name, finding->severity, needed,
                    finding->mend != NULL);
    if (goes_by_line)
        g_string_append_printf(key, "%s:%u\n", place->origin_file, place->origin_line);
    if (goes_by_line && cause && cause->origin_file)
        g_string_append_printf(key, "%s:%u", cause->origin_file, cause->origin_line);
    else
        append_kinds(key, finding, cause);
    /* Compiled assembly is read line by line too, so only the Nth of each kernel go together. */
    if (place->line && *place->instruction && !place->origin_is_macro && grouping->folding == FOLD_ASSEMBLY) {
        unsigned earlier = GPOINTER_TO_UINT(g_hash_table_lookup(grouping->counts, key->str));
        g_hash_table_insert(grouping->counts, g_strdup(key->str), GUINT_TO_POINTER(earlier + 1));
        g_string_append_printf(key, "\n%u", earlier);
    }
    return g_string_free(key, FALSE);
}

struct finding_group group_new(const struct grouping *grouping, struct finding *first)
{
    struct finding_group group = {finding_ref(first),
                                  .count = 1,
                                  .kernels = 1,
                                  .targets = g_ptr_array_new(),
                                  .examples = findings_new(),
                                  .last_kernel = grouping->kernel};
    g_ptr_array_add(group.targets, (void *)first->target);
    return group;
}

static bool are_related(const struct finding *a, const struct finding *b)
{
    return span_equal(kernel_name_family(a->kernel), kernel_name_family(b->kernel));
}

/* The same kernel for another target, which the count names already; or one whose short name is the same. */
static bool look_the_same(const struct finding *a, const struct finding *b)
{
    g_autofree char *left = kernel_name_shortened(a->kernel), *right = kernel_name_shortened(b->kernel);
    return a->place.function && g_str_equal(left, right);
}

static bool is_worth_showing(const struct finding_group *group, const struct finding *finding)
{
    bool is_new_family = group->examples->len < GROUP_EXAMPLES && !are_related(group->first, finding);
    for (unsigned i = 0; i < group->examples->len && is_new_family; i++)
        is_new_family = !are_related(group->examples->pdata[i], finding);
    /* A place in a library takes a long line, and cannot be opened in an editor. */
    return is_new_family || group->examples->len < (finding->place.function ? 1 : PLAIN_EXAMPLES);
}

void group_add(struct finding_group *group, const struct grouping *grouping, struct finding *finding)
{
    bool is_new_kernel = group->last_kernel != grouping->kernel;
    group->last_kernel = grouping->kernel;
    group->count++;
    group->kernels += is_new_kernel;
    if (!g_ptr_array_find(group->targets, finding->target, NULL))
        g_ptr_array_add(group->targets, (void *)finding->target);
    if (is_new_kernel && is_worth_showing(group, finding) && !look_the_same(group->first, finding))
        g_ptr_array_add(group->examples, finding_ref(finding));
    if (group->kernels == 1 && group->offset_count < GROUP_OFFSETS && finding->place.function &&
        g_strcmp0(finding->place.function, group->first->place.function) == 0)
        group->offsets[group->offset_count++] = finding->place.offset;
}

void group_clear(struct finding_group *group)
{
    finding_free(group->first);
    g_ptr_array_unref(group->targets);
    g_ptr_array_unref(group->examples);
}

void group_describe(const struct finding_group *group, GString *out)
{
    g_string_append_printf(out,
                           "%" G_GUINT64_FORMAT " findings like this, in %" G_GUINT64_FORMAT " kernel%s for ",
                           group->count, group->kernels, plural(group->kernels));
    for (unsigned i = 0; i < group->targets->len; i++)
        g_string_append_printf(out, "%s%s",
                               i == 0                        ? ""
                               : i + 1 < group->targets->len ? ", "
                                                             : " and ",
                               ((const struct target *)group->targets->pdata[i])->name);
}
