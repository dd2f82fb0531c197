/* Finds the GPU code in a folder. */
#include "isa/input.h"

#include "base/input_bytes.h"
#include "isa/input/content.h"

#include <errno.h>
#include <sys/stat.h>

struct walk {
    GArray *files;
    GHashTable *seen; /* Device and inode, so that links lead to nothing twice. */
    size_t root_length;
    file_filter is_wanted;
    bool (*may_be_wanted)(
        const char *path); /* For an empty file, or a link that leads nowhere; may be NULL. */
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

/* What cannot be read is listed too. Reading it then says why, unless it is left out. */
static void append(struct walk *walk, const char *path)
{
    g_array_append_val(walk->files, ((struct input_file){g_strdup(path), true, walk->root_length}));
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void walk_path(struct walk *walk, const char *path);

static void walk_folder(struct walk *walk, const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    if (!folder) {
        append(walk, path);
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
    g_autoptr(GBytes) bytes = file_read(path, NULL);
    if (!bytes || walk->is_wanted(path, bytes))
        append(walk, path);
}

static void walk_path(struct walk *walk, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        if ((errno != ENOENT && errno != ELOOP) || (walk->may_be_wanted && walk->may_be_wanted(path)))
            append(walk, path);
        return;
    }
    char *identity = g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    if (!g_hash_table_add(walk->seen, identity))
        return;
    if (S_ISDIR(status.st_mode))
        walk_folder(walk, path);
    else if (S_ISREG(status.st_mode) &&
             (status.st_size > 0 || (walk->may_be_wanted && walk->may_be_wanted(path))))
        walk_file(walk, path);
}

static void find(struct walk walk, const char *path, const char *what, struct problems *problems)
{
    if (g_str_equal(path, "-") || !g_file_test(path, G_FILE_TEST_IS_DIR)) {
        const char *slash = strrchr(path, '/');
        g_array_append_val(walk.files,
                           ((struct input_file){g_strdup(path), false, slash ? slash - path : 0}));
        return;
    }
    unsigned before = walk.files->len;
    g_autoptr(GHashTable) seen = walk.seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (walk.root_length = strlen(path); walk.root_length > 1 && path[walk.root_length - 1] == '/';)
        walk.root_length--;
    walk_path(&walk, path);
    if (walk.files->len == before)
        problems_add(problems, path, "there is no %s in this folder", what);
}

void input_files_find(GArray *files, const char *path, file_filter is_wanted, const char *what,
                      struct problems *problems)
{
    find((struct walk){files, .is_wanted = is_wanted}, path, what, problems);
}

void input_files_add(GArray *files, const char *path, struct problems *problems)
{
    find((struct walk){files, .is_wanted = content_has_gpu_code, .may_be_wanted = name_may_hold_gpu_code},
         path, "AMD GPU code", problems);
}
