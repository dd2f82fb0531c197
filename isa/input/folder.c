/* Finds the GPU code in a folder. */
#include "isa/input.h"

#include "isa/input/content.h"

#include <errno.h>
#include <sys/stat.h>

struct walk {
    GArray *files;
    GHashTable *seen; /* Device and inode, so that links lead to nothing twice. */
    struct problems *problems;
    file_filter is_wanted;
};

static void input_file_clear(void *element)
{
    g_free(((struct input_file *)element)->path);
}

GArray *input_files_new(void)
{
    GArray *files = g_array_new(FALSE, FALSE, sizeof(struct input_file));
    g_array_set_clear_func(files, input_file_clear);
    return files;
}

static void append(GArray *files, const char *path, bool in_folder)
{
    struct input_file file = {g_strdup(path), in_folder};
    g_array_append_val(files, file);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void walk_path(struct walk *walk, const char *path);

static void walk_folder(struct walk *walk, const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GDir) folder = g_dir_open(path, 0, &error);
    if (!folder) {
        problems_add(walk->problems, path, "%s", error->message);
        return;
    }
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(folder));)
        if (!g_str_equal(name, ".git"))
            g_ptr_array_add(paths, g_build_filename(path, name, NULL));
    g_clear_pointer(&folder, g_dir_close);
    g_ptr_array_sort(paths, compare_names);
    for (unsigned i = 0; i < paths->len; i++)
        walk_path(walk, paths->pdata[i]);
}

static void walk_file(struct walk *walk, const char *path)
{
    g_autoptr(GBytes) bytes = file_read_or_complain(path, walk->problems);
    if (bytes && walk->is_wanted(path, bytes))
        append(walk->files, path, true);
}

static void walk_path(struct walk *walk, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        if (errno != ENOENT && errno != ELOOP) /* A link that leads nowhere hides no code. */
            problems_add(walk->problems, path, "cannot read it: %s", g_strerror(errno));
        return;
    }
    char *identity = g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    if (!g_hash_table_add(walk->seen, identity))
        return;
    if (S_ISDIR(status.st_mode))
        walk_folder(walk, path);
    else if (S_ISREG(status.st_mode) && status.st_size > 0)
        walk_file(walk, path);
}

void input_files_find(GArray *files, const char *path, file_filter is_wanted, const char *what,
                      struct problems *problems)
{
    if (g_str_equal(path, "-") || !g_file_test(path, G_FILE_TEST_IS_DIR)) {
        append(files, path, false);
        return;
    }
    unsigned before = files->len;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    walk_path(&(struct walk){files, seen, problems, is_wanted}, path);
    if (files->len == before)
        problems_add(problems, path, "there is no %s in this folder", what);
}

void input_files_add(GArray *files, const char *path, struct problems *problems)
{
    input_files_find(files, path, content_has_gpu_code, "AMD GPU code", problems);
}
