#include "isa/llvm/crash_guard.h"

#include <glib.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>

static const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
static struct sigaction previous[G_N_ELEMENTS(crashes)]; /* Written once. */
static _Thread_local sigjmp_buf *volatile way_out;

void crash_guard_escape(void)
{
    if (way_out)
        siglongjmp(*way_out, 1);
}

static void on_crash(int number, siginfo_t *info, void *context)
{
    crash_guard_escape();
    unsigned i = 0;
    while (crashes[i] != number)
        i++;
    if (previous[i].sa_flags & SA_SIGINFO) {
        previous[i].sa_sigaction(number, info, context);
        return;
    }
    sigaction(number, &previous[i], NULL);
    raise(number);
}

static void install(void)
{
    /* With the signal left unblocked, the way out need not save the mask, which would be a system call. */
    struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK};
    for (unsigned i = 0; i < G_N_ELEMENTS(crashes); i++)
        sigaction(crashes[i], &action, &previous[i]);
}

bool crash_guard_run(void (*work)(void *), void *argument)
{
    static pthread_once_t installed = PTHREAD_ONCE_INIT;
    pthread_once(&installed, install);
    sigjmp_buf here;
    if (sigsetjmp(here, 0)) {
        way_out = NULL;
        return false;
    }
    way_out = &here;
    work(argument);
    way_out = NULL;
    return true;
}
