#include "traces/report/baseline.h"

#include "base/json.h"
#include "traces/finding_json.h"

enum { FORMAT_VERSION = 1 };

/* An entry's key is these fields, each on a line; no field of a finding has a line break. */
static const char *const field_names[] = {"file", "target", "kernel", "rule", "instruction", NULL};
enum { INSTRUCTION_FIELD = G_N_ELEMENTS(field_names) - 2 };

struct baseline {
    char **folder;      /* Its components. */
    GHashTable *counts; /* By key. */
};

static char **components_of(const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    return g_strsplit(absolute + 1, "/", -1);
}

struct baseline *baseline_new(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    struct baseline *baseline = g_new(struct baseline, 1);
    *baseline = (struct baseline){components_of(folder),
                                  g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return baseline;
}

void baseline_free(struct baseline *baseline)
{
    if (!baseline)
        return;
    g_strfreev(baseline->folder);
    g_hash_table_unref(baseline->counts);
    g_free(baseline);
}

static void append_relative_path(GString *key, const struct baseline *baseline, const char *path)
{
    g_auto(GStrv) components = components_of(path);
    unsigned shared = 0;
    while (baseline->folder[shared] && g_strcmp0(baseline->folder[shared], components[shared]) == 0)
        shared++;
    for (unsigned i = shared; baseline->folder[i]; i++)
        g_string_append(key, "../");
    g_autofree char *rest = g_strjoinv("/", components + shared);
    g_string_append(key, rest);
}

/* Case and spacing may change without the instruction changing. */
static void append_instruction(GString *key, const char *text)
{
    bool follows_word = false;
    size_t start = key->len;
    for (const char *at = text; *at; at++) {
        bool separates = g_ascii_isspace(*at) || *at == ',';
        if (!separates && !follows_word && key->len > start)
            g_string_append_c(key, ' ');
        if (!separates)
            g_string_append_c(key, g_ascii_tolower(*at));
        follows_word = !separates;
    }
}

static char *key_of(const struct baseline *baseline, const struct finding *finding)
{
    GString *key = g_string_new(NULL);
    append_relative_path(key, baseline, finding->place.file);
    g_string_append_printf(key, "\n%s\n%s\n%s\n", finding->target->name, finding->kernel,
                           finding->rule->name);
    append_instruction(key, finding->place.instruction);
    return g_string_free(key, FALSE);
}

/* Takes ownership of the key. */
static void add_count(struct baseline *baseline, char *key, int count)
{
    int64_t total = (int64_t)GPOINTER_TO_INT(g_hash_table_lookup(baseline->counts, key)) + count;
    g_hash_table_replace(baseline->counts, key, GINT_TO_POINTER(MIN(total, INT_MAX)));
}

void baseline_add(struct baseline *baseline, const struct finding *finding)
{
    add_count(baseline, key_of(baseline, finding), 1);
}

bool baseline_take(struct baseline *baseline, const struct finding *finding)
{
    g_autofree char *key = key_of(baseline, finding);
    if (!g_hash_table_lookup(baseline->counts, key))
        return false;
    add_count(baseline, g_steal_pointer(&key), -1);
    return true;
}

GString *baseline_format(const struct baseline *baseline)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "{\"wavesim_baseline\": %d, \"findings\": [", FORMAT_VERSION);
    g_autoptr(GList) keys = g_list_sort(g_hash_table_get_keys(baseline->counts), (GCompareFunc)strcmp);
    for (const GList *key = keys; key; key = key->next) {
        g_auto(GStrv) fields = g_strsplit(key->data, "\n", -1);
        cJSON *entry = cJSON_CreateObject();
        for (unsigned i = 0; field_names[i]; i++)
            cJSON_AddStringToObject(entry, field_names[i], fields[i]);
        cJSON_AddNumberToObject(entry, "count",
                                GPOINTER_TO_INT(g_hash_table_lookup(baseline->counts, key->data)));
        json_append_item(text, key == keys, entry);
    }
    return g_string_append(text, "\n]}\n");
}

static bool read_entry(struct baseline *baseline, const cJSON *entry)
{
    const char *fields[G_N_ELEMENTS(field_names)] = {0};
    for (unsigned i = 0; field_names[i]; i++) {
        fields[i] = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(entry, field_names[i]));
        if (!fields[i] || strchr(fields[i], '\n'))
            return false;
    }
    const cJSON *count = cJSON_GetObjectItemCaseSensitive(entry, "count");
    if (!cJSON_IsNumber(count) || count->valueint < 0)
        return false;
    /* An entry may have been typed, with the instruction as the source spells it. */
    GString *key = g_string_new(NULL);
    for (unsigned i = 0; i < INSTRUCTION_FIELD; i++)
        g_string_append_printf(key, "%s\n", fields[i]);
    append_instruction(key, fields[INSTRUCTION_FIELD]);
    add_count(baseline, g_string_free(key, FALSE), count->valueint);
    return true;
}

static bool read_entries(struct baseline *baseline, const cJSON *root, const char *path,
                         struct problems *problems)
{
    const cJSON *version = cJSON_GetObjectItemCaseSensitive(root, "wavesim_baseline");
    const cJSON *entries = cJSON_GetObjectItemCaseSensitive(root, "findings");
    if (!cJSON_IsNumber(version) || !cJSON_IsArray(entries)) {
        problems_add(problems, path, "this is not a baseline; --write-baseline makes one");
        return false;
    }
    if (version->valueint != FORMAT_VERSION) {
        problems_add(problems, path, "this baseline has format %d, and this wavesim reads format %d",
                     version->valueint, FORMAT_VERSION);
        return false;
    }
    unsigned number = 1;
    for (const cJSON *entry = entries->child; entry; entry = entry->next, number++)
        if (!read_entry(baseline, entry)) {
            problems_add(problems, path,
                         "finding %u needs a file, target, kernel, rule, instruction and count", number);
            return false;
        }
    return true;
}

struct baseline *baseline_parse(const char *path, GBytes *bytes, struct problems *problems)
{
    cJSON *root = json_parse_file(path, bytes, problems);
    struct baseline *baseline = root ? baseline_new(path) : NULL;
    if (baseline && !read_entries(baseline, root, path, problems))
        g_clear_pointer(&baseline, baseline_free);
    cJSON_Delete(root);
    return baseline;
}
