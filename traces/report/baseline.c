#include "traces/report/baseline.h"

#include "base/json.h"
#include "traces/report/identity.h"

#include <pthread.h>

enum { FORMAT_VERSION = 2, KEY_FIELDS = 3 };

/* A key is three fields, each on a line; no field of a finding has a line break. */
static const char *const kernel_fields[KEY_FIELDS] = {"file", "target", "kernel"};
static const char *const entry_fields[KEY_FIELDS] = {"rule", "instruction", "subject"};
/* Starts the subject of a warning whose rule gives errors too, so that it cannot stand for one. */
static const char MILD[] = "possibly ";
/* The entry that accepts whatever is undecided in its kernel. */
static const char ANY_UNDECIDED[] = "undecided\n\n";

struct baseline {
    int version;
    char *folder;
    GHashTable *kernels; /* By key: a table of counts, by key. */
    GHashTable *files;   /* By alias: the names that entries give it, in a GPtrArray. */
    pthread_mutex_t lock;
};

static GHashTable *table_new(GDestroyNotify free_value)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
}

struct baseline *baseline_new(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    struct baseline *baseline = g_new(struct baseline, 1);
    *baseline = (struct baseline){FORMAT_VERSION, g_canonicalize_filename(folder, NULL),
                                  table_new((GDestroyNotify)g_hash_table_unref),
                                  table_new((GDestroyNotify)g_ptr_array_unref), PTHREAD_MUTEX_INITIALIZER};
    return baseline;
}

void baseline_free(struct baseline *baseline)
{
    if (!baseline)
        return;
    g_free(baseline->folder);
    g_hash_table_unref(baseline->kernels);
    g_hash_table_unref(baseline->files);
    g_free(baseline);
}

bool baseline_has_every_place(const struct baseline *baseline)
{
    return baseline->version > 1;
}

static char *key_of(const char *first, const char *second, const char *third)
{
    return g_strjoin("\n", first, second, third, NULL);
}

static char *kernel_key_of(const char *file, const char *target, const char *kernel)
{
    g_autofree char *printable = text_printable(span_of(kernel)), *identity = kernel_identity(printable);
    return key_of(file, target, identity);
}

static int count_of(GHashTable *counts, const char *key)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(counts, key));
}

static void add_count(GHashTable *counts, const char *key, int64_t count)
{
    g_hash_table_replace(counts, g_strdup(key), GINT_TO_POINTER(MIN(count_of(counts, key) + count, INT_MAX)));
}

static GHashTable *counts_for(GHashTable *kernels, const char *key)
{
    if (!g_hash_table_contains(kernels, key))
        g_hash_table_insert(kernels, g_strdup(key), table_new(NULL));
    return g_hash_table_lookup(kernels, key);
}

/* Where the engine names none, the subject is the cause, with the words of the mend, which name its counters.
 */
static GStrv subjects_of(const struct finding *finding)
{
    if (finding->subjects)
        return g_strsplit(finding->subjects, " ", -1);
    const struct place *cause = finding_cause(finding);
    g_autoptr(GString) subject = g_string_new(cause ? cause->instruction : "");
    g_auto(GStrv) words = g_strsplit_set(finding->mend ? finding->mend : "", " ()\n", -1);
    for (char **word = words; *word; word++)
        if (g_ascii_isalpha(**word) && !strstr(subject->str, *word))
            g_string_append_printf(subject, " %s", *word);
    return g_memdup2((char *[]){instruction_plainly(subject->str), NULL}, 2 * sizeof(char *));
}

static char *entry_key(const struct finding *finding, bool is_mild, const char *subject)
{
    g_autofree char *instruction = instruction_plainly(finding->place.instruction);
    g_autofree char *graded = g_strconcat(is_mild ? MILD : "", subject, NULL);
    return key_of(finding->rule->name, instruction, graded);
}

/* One library may be checked under several names, and must not earn its entries twice. */
static void keep_larger(void *key, void *count, void *counts)
{
    add_count(counts, key, MAX(GPOINTER_TO_INT(count) - count_of(counts, key), 0));
}

static void keep_kernel(void *key, void *counts, void *kernels)
{
    g_hash_table_foreach(counts, keep_larger, counts_for(kernels, key));
}

void baseline_record(struct baseline *baseline, const GPtrArray *findings)
{
    g_autoptr(GHashTable) kernels = table_new((GDestroyNotify)g_hash_table_unref);
    for (unsigned i = 0; i < findings->len; i++) {
        const struct finding *finding = findings->pdata[i];
        if (finding->severity == SEVERITY_NOTE)
            continue;
        g_autofree char *file = path_from(baseline->folder, finding->place.file);
        g_autofree char *kernel = kernel_key_of(file, finding->target->name, finding->kernel);
        g_auto(GStrv) subjects = subjects_of(finding);
        for (char **subject = subjects; *subject; subject++) {
            g_autofree char *key = entry_key(finding, finding->is_mild, *subject);
            add_count(counts_for(kernels, kernel), key, 1 + (int64_t)finding->repeats);
        }
    }
    pthread_mutex_lock(&baseline->lock);
    g_hash_table_foreach(kernels, keep_kernel, baseline->kernels);
    pthread_mutex_unlock(&baseline->lock);
}

/* NULL if the baseline has nothing for the finding's kernel. */
static GHashTable *counts_matching(const struct baseline *baseline, const struct finding *finding)
{
    g_auto(GStrv) aliases = path_aliases(finding->place.file);
    GHashTable *counts = NULL;
    for (char **alias = aliases; *alias && !counts; alias++) {
        const GPtrArray *names = g_hash_table_lookup(baseline->files, *alias);
        for (unsigned i = 0; names && i < names->len && !counts; i++) {
            g_autofree char *key = kernel_key_of(names->pdata[i], finding->target->name, finding->kernel);
            counts = g_hash_table_lookup(baseline->kernels, key);
        }
    }
    return counts;
}

/* What a kernel's findings have used of the entries for one file. */
struct entry_use {
    GHashTable *counts, *used;
};

/* Takes ownership of the key. */
static bool take(struct entry_use use, char *key, int64_t count)
{
    g_autofree char *given = key;
    bool is_left = count_of(use.used, given) + count <= count_of(use.counts, given);
    if (is_left)
        add_count(use.used, given, count);
    return is_left;
}

static bool accepts(const struct baseline *baseline, struct entry_use use, const struct finding *finding)
{
    if (finding->severity == SEVERITY_UNDECIDED && count_of(use.counts, ANY_UNDECIDED))
        return true;
    int64_t count = 1 + (baseline_has_every_place(baseline) ? (int64_t)finding->repeats : 0);
    if (take(use, entry_key(finding, false, ""), count))
        return true;
    g_auto(GStrv) subjects = subjects_of(finding);
    bool has_all = true;
    for (char **subject = subjects; *subject; subject++)
        has_all &= (finding->is_mild && take(use, entry_key(finding, true, *subject), count)) ||
                   take(use, entry_key(finding, false, *subject), count);
    return has_all;
}

GPtrArray *baseline_match(const struct baseline *baseline, const GPtrArray *findings)
{
    GPtrArray *accepted = g_ptr_array_new();
    g_autoptr(GHashTable) used = table_new((GDestroyNotify)g_hash_table_unref);
    const char *file = NULL;
    struct entry_use use = {0};
    for (unsigned i = 0; i < findings->len; i++) {
        struct finding *finding = findings->pdata[i];
        if (g_strcmp0(file, finding->place.file) != 0) {
            file = finding->place.file;
            use = (struct entry_use){counts_matching(baseline, finding), counts_for(used, file)};
        }
        if (use.counts && finding->severity != SEVERITY_NOTE && accepts(baseline, use, finding))
            g_ptr_array_add(accepted, finding);
    }
    return accepted;
}

static cJSON *key_to_json(const char *key, const char *const *names)
{
    g_auto(GStrv) fields = g_strsplit(key, "\n", -1);
    cJSON *object = cJSON_CreateObject();
    for (unsigned i = 0; i < KEY_FIELDS; i++)
        if (*fields[i] || names[i] != entry_fields[KEY_FIELDS - 1])
            cJSON_AddStringToObject(object, names[i], fields[i]);
    return object;
}

static GList *sorted_keys(GHashTable *table)
{
    return g_list_sort(g_hash_table_get_keys(table), (GCompareFunc)strcmp);
}

/* A line for each entry, so that a change is easy to review. */
GString *baseline_format(const struct baseline *baseline)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "{\"wavesim_baseline\": %d, \"kernels\": [", FORMAT_VERSION);
    g_autoptr(GList) kernels = sorted_keys(baseline->kernels);
    for (const GList *kernel = kernels; kernel; kernel = kernel->next) {
        json_append_item(text, kernel == kernels, key_to_json(kernel->data, kernel_fields));
        g_string_append(g_string_truncate(text, text->len - strlen("}")), ",\"findings\":[");
        GHashTable *counts = g_hash_table_lookup(baseline->kernels, kernel->data);
        g_autoptr(GList) keys = sorted_keys(counts);
        for (const GList *key = keys; key; key = key->next) {
            cJSON *entry = key_to_json(key->data, entry_fields);
            cJSON_AddNumberToObject(entry, "count", count_of(counts, key->data));
            json_append_item(text, key == keys, entry);
        }
        g_string_append(text, "]}");
    }
    return g_string_append(text, "\n]}\n");
}

/* NULL if it is no line of text. `absent` may be NULL too. */
static const char *field_of(const cJSON *object, const char *name, const char *absent)
{
    const cJSON *field = json_member(object, name);
    const char *text = field ? cJSON_GetStringValue(field) : absent;
    return text && !strchr(text, '\n') ? text : NULL;
}

static void add_aliases(struct baseline *baseline, const char *file)
{
    g_autofree char *path =
        g_path_is_absolute(file) ? g_strdup(file) : g_build_filename(baseline->folder, file, NULL);
    g_autofree char *plain = g_canonicalize_filename(path, NULL);
    /* After a link, ".." may lead to either place. */
    for (char **spelling = (char *[]){plain, path, NULL}; *spelling; spelling++) {
        g_auto(GStrv) aliases = path_aliases(*spelling);
        for (char **alias = aliases; *alias; alias++) {
            if (!g_hash_table_contains(baseline->files, *alias))
                g_hash_table_insert(baseline->files, g_strdup(*alias),
                                    g_ptr_array_new_with_free_func(g_free));
            GPtrArray *names = g_hash_table_lookup(baseline->files, *alias);
            if (!g_ptr_array_find_with_equal_func(names, file, g_str_equal, NULL))
                g_ptr_array_add(names, g_strdup(file));
        }
    }
}

/* In format 1, an entry is its own `kernel`. It may have been typed, with the instruction as the source
 * spells it. */
static bool read_entry(struct baseline *baseline, const cJSON *kernel, const cJSON *entry, GHashTable *files)
{
    const char *file = field_of(kernel, "file", NULL), *target = field_of(kernel, "target", NULL),
               *name = field_of(kernel, "kernel", NULL), *rule = field_of(entry, "rule", NULL),
               *instruction = field_of(entry, "instruction", g_strcmp0(rule, "undecided") == 0 ? "" : NULL),
               *subject = field_of(entry, "subject", "");
    const cJSON *count = json_member(entry, "count");
    if (!file || !target || !name || !rule || !instruction || !subject ||
        (count && (!cJSON_IsNumber(count) || count->valueint < 0)))
        return false;
    if (g_hash_table_add(files, (void *)file))
        add_aliases(baseline, file);
    g_autofree char *plain = instruction_plainly(instruction),
                    *kernel_key = kernel_key_of(file, target, name), *key = key_of(rule, plain, subject);
    add_count(counts_for(baseline->kernels, kernel_key), key, count ? count->valueint : 1);
    return true;
}

static bool read_kernel(struct baseline *baseline, const cJSON *kernel, GHashTable *files)
{
    if (baseline->version == 1)
        return read_entry(baseline, kernel, kernel, files);
    const cJSON *entries = json_member(kernel, "findings");
    bool is_good = cJSON_IsArray(entries);
    for (const cJSON *entry = is_good ? entries->child : NULL; entry && is_good; entry = entry->next)
        is_good = read_entry(baseline, kernel, entry, files);
    return is_good;
}

static bool read_kernels(struct baseline *baseline, const cJSON *root, const char *path,
                         struct problems *problems)
{
    const cJSON *version = json_member(root, "wavesim_baseline");
    baseline->version = cJSON_IsNumber(version) ? version->valueint : 0;
    if (baseline->version > FORMAT_VERSION) {
        problems_add(problems, path, "this baseline has format %d, and this wavesim reads up to format %d",
                     baseline->version, FORMAT_VERSION);
        return false;
    }
    const cJSON *list = json_member(root, baseline->version == 1 ? "findings" : "kernels");
    if (baseline->version < 1 || !cJSON_IsArray(list)) {
        problems_add(problems, path, "this is not a baseline; --write-baseline makes one");
        return false;
    }
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    unsigned number = 1;
    for (const cJSON *item = list->child; item; item = item->next, number++)
        if (!read_kernel(baseline, item, files)) {
            problems_add(problems, path,
                         baseline->version == 1
                             ? "finding %u needs a file, target, kernel, rule and instruction"
                             : "kernel %u needs a file, target and kernel, and findings that each have a "
                               "rule and an instruction",
                         number);
            return false;
        }
    return true;
}

struct baseline *baseline_parse(const char *path, GBytes *bytes, struct problems *problems)
{
    cJSON *root = json_parse_file(path, bytes, problems);
    struct baseline *baseline = root ? baseline_new(path) : NULL;
    if (baseline && !read_kernels(baseline, root, path, problems))
        g_clear_pointer(&baseline, baseline_free);
    cJSON_Delete(root);
    return baseline;
}
