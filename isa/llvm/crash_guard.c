#include "isa/llvm/crash_guard.h"

#include <glib.h>
#include <pthread.h>
#include <setjmp.h>

static const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
static struct sigaction previous[G_N_ELEMENTS(crashes)];
static unsigned holders;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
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

void crash_guard_hold(sigset_t *mask)
{
    /* With the signal left unblocked, the way out need not save the mask, which would be a system call. */
    struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK};
    sigset_t all;
    sigemptyset(&all);
    pthread_mutex_lock(&lock);
    for (unsigned i = 0; i < G_N_ELEMENTS(crashes); i++) {
        sigaddset(&all, crashes[i]);
        if (holders == 0)
            sigaction(crashes[i], &action, &previous[i]);
    }
    holders++;
    pthread_mutex_unlock(&lock);
    pthread_sigmask(SIG_UNBLOCK, &all, mask);
}

void crash_guard_release(const sigset_t *mask)
{
    pthread_sigmask(SIG_SETMASK, mask, NULL);
    pthread_mutex_lock(&lock);
    holders--;
    for (unsigned i = 0; holders == 0 && i < G_N_ELEMENTS(crashes); i++) {
        struct sigaction current;
        /* The process may have installed another meanwhile. */
        if (sigaction(crashes[i], NULL, &current) == 0 && current.sa_sigaction == on_crash)
            sigaction(crashes[i], &previous[i], NULL);
    }
    pthread_mutex_unlock(&lock);
}

bool crash_guard_run(void (*work)(void *), void *argument)
{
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
