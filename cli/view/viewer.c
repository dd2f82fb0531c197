#include "cli/view/viewer.h"

#include "cli/cli.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

/* It stands beside wavesim, in the build tree and wherever the two are installed or moved to. */
char *viewer_find(void)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self ? self : "");
    g_autofree char *viewer = g_build_filename(folder, "wavesim-viewer", NULL);
    if (self && g_file_test(viewer, G_FILE_TEST_IS_EXECUTABLE))
        return g_steal_pointer(&viewer);
    cli_fail("the window and --png need %s, which is built where SDL2, SDL2_ttf, libpng and fontconfig are "
             "installed\n--text works without it, and Perfetto opens a trace as it is.",
             viewer);
    return NULL;
}

int viewer_start(const char *viewer, const GPtrArray *paths, const char *png, struct picture_size size,
                 const struct view_settings *settings)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(words, g_strdup(viewer));
    g_ptr_array_add(words, g_strdup_printf("--width=%d", size.width));
    g_ptr_array_add(words, g_strdup_printf("--height=%d", size.height));
    g_ptr_array_add(words, g_strdup_printf("--scale=%g", size.scale));
    g_ptr_array_add(words, g_strdup_printf("--start=%" PRIu64, settings->start));
    g_ptr_array_add(words, g_strdup_printf("--end=%" PRIu64, settings->end));
    if (png)
        g_ptr_array_add(words, g_strconcat("--png=", png, NULL));
    if (settings->is_linear)
        g_ptr_array_add(words, g_strdup("--linear"));
    if (settings->expand_all)
        g_ptr_array_add(words, g_strdup("--expand"));
    for (unsigned i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_ptr_array_add(words, g_strconcat(*path == '-' ? "./" : "", path, NULL));
    }
    g_ptr_array_add(words, NULL);
    if (fflush(stdout) != 0 || ferror(stdout))
        return STATUS_BAD_INPUT;
    execv(viewer, (char **)words->pdata);
    return cli_fail("cannot start %s: %s", viewer, g_strerror(errno));
}
