#include "cli/exec/child.h"

#include "cli/cli.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

/* Where it is installed, or else where it is built. */
static char *runtime_folder(void)
{
    g_autofree char *installed = cli_path_beside(INSTALLED_HIP_FOLDER);
    return g_file_test(installed, G_FILE_TEST_IS_DIR) ? g_steal_pointer(&installed)
                                                      : cli_path_beside("../api/hip");
}

static char **lending_environment(const struct exec_settings *settings)
{
    g_autofree char *folder = runtime_folder();
    g_autofree char *library = g_build_filename(folder, "libamdhip64.so.6", NULL);
    g_autofree char *auditor = g_build_filename(folder, "libredirect.so", NULL);
    if (access(library, R_OK) != 0 || access(auditor, R_OK) != 0 || strchr(auditor, ':')) {
        cli_fail("wavesim's HIP runtime is not in %s, or that path has a colon", folder);
        return NULL;
    }
    g_autofree char *auditors = g_strjoin(":", auditor, g_getenv("LD_AUDIT"), NULL);
    g_autofree char *text = exec_settings_format(settings);
    char **environment = g_environ_setenv(g_get_environ(), "LD_AUDIT", auditors, TRUE);
    environment = g_environ_setenv(environment, RUNTIME_VARIABLE, library, TRUE);
    return g_environ_setenv(environment, SETTINGS_VARIABLE, text, TRUE);
}

/* Signals that would end wavesim go to the program, so that what it has found so far is still reported. The
 * terminal has sent its own to both. */
static int await(pid_t child, const sigset_t *held)
{
    int status;
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t signal;
        if (sigwaitinfo(held, &signal) > 0 && signal.si_signo != SIGCHLD && signal.si_code != SI_KERNEL)
            kill(child, signal.si_signo);
    }
    return WIFSIGNALED(status) ? STATUS_OF_SIGNAL + WTERMSIG(status) : WEXITSTATUS(status);
}

int child_run(char **command, const struct exec_settings *settings)
{
    g_auto(GStrv) environment = lending_environment(settings);
    if (!environment)
        return -1;
    static const int awaited[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    sigset_t held, earlier;
    sigemptyset(&held);
    for (size_t i = 0; i < G_N_ELEMENTS(awaited); i++)
        sigaddset(&held, awaited[i]);
    signal(SIGCHLD, SIG_DFL); /* If it were ignored, the status would be lost. */
    sigprocmask(SIG_BLOCK, &held, &earlier);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setsigmask(&attributes, &earlier);
    pid_t child;
    int error = posix_spawnp(&child, command[0], NULL, &attributes, command, environment);
    posix_spawnattr_destroy(&attributes);
    int status = error ? -1 : await(child, &held);
    sigprocmask(SIG_SETMASK, &earlier, NULL);
    if (error)
        cli_fail("cannot start %s: %s%s", command[0], g_strerror(error),
                 error == ENOENT && access(command[0], F_OK) == 0 && !strchr(command[0], '/')
                     ? "; put ./ before a program in this folder"
                     : "");
    return status;
}
