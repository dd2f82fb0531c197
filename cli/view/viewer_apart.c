#include "cli/cli.h"
#include "cli/view/viewer.h"

#include <errno.h>
#include <unistd.h>

view_drawer viewer_enter(char *const *arguments)
{
    g_autofree char *viewer = cli_path_beside("wavesim-viewer");
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    for (g_ptr_array_add(words, viewer); *arguments; arguments++)
        g_ptr_array_add(words, *arguments);
    g_ptr_array_add(words, NULL);
    execv(viewer, (char **)words->pdata);
    if (errno == ENOENT)
        cli_fail(
            "the window and --png need %s, which is built where SDL2, SDL2_ttf, libpng and fontconfig are "
            "installed\n--text works without it, and Perfetto opens a trace as it is.",
            viewer);
    else
        cli_fail("cannot start %s: %s", viewer, g_strerror(errno));
    return NULL;
}
