#include "api/hip/tasks/host_guard.h"

#include "api/hip/allocations.h"
#include "api/hip/tasks/stream_races.h"
#include "base/rounding.h"
#include "base/sorted.h"
#include "traces/user_source.h"

#include <errno.h>
#include <execinfo.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

/* Each costs two system calls for every later task, so only the latest are kept. */
enum { MOST_GUARDS = 16, MOST_FRAMES = 16, MOST_NOTED = 1 << 20 };

struct page_guard {
    struct extent pages;
    bool is_written; /* By the device. Otherwise the host may read it. */
    uint32_t task;
    struct timeline_point done;
};

static struct page_guard guards[MOST_GUARDS]; /* Oldest first. */
static unsigned guard_count;
static bool are_in_force, has_signalled;
static GArray *noted[2];                /* The task's struct extent, by whether it writes them. */
static const struct allocation *latest; /* That it has accessed. */
static struct sigaction programs_handler;

static void protect(const struct page_guard *guard, int access)
{
    mprotect(GSIZE_TO_POINTER(guard->pages.start), guard->pages.end - guard->pages.start, access);
}

static void forget(unsigned index)
{
    memmove(guards + index, guards + index + 1, (--guard_count - index) * sizeof *guards);
}

void host_guard_lift(void)
{
    for (unsigned i = 0; are_in_force && i < guard_count; i++)
        protect(&guards[i], PROT_READ | PROT_WRITE);
    are_in_force = false;
}

/* The innermost frame that has a line of the user's, since the access may be in memcpy. */
static const struct call_site *site_of_fault(const void *signal_return)
{
    void *frames[MOST_FRAMES] = {0};
    int count = backtrace(frames, MOST_FRAMES), first = 1;
    while (first < count - 1 && frames[first - 1] != signal_return)
        first++;
    frames[first] = (char *)frames[first] + 1; /* As if it were a return address. */
    for (int i = first; i < count; i++) {
        const struct call_site *site = call_site_at(frames[i]);
        if (site->place.line && !source_is_installed(site->place.file))
            return site;
    }
    return call_site_at(frames[first]);
}

/* False if no guard was the cause. The fault comes from the access itself, so the runtime may be used as it
 * is from any call. */
static bool take_fault(void *at, const void *signal_return)
{
    HIP_CALL;
    static _Thread_local void *retried;
    if (!allocation_is_shared_with_host(allocation_near(at)))
        return false;
    host_guard_lift();
    const struct page_guard *culprit = NULL;
    for (unsigned i = 0; i < guard_count; i++)
        if ((uintptr_t)at >= guards[i].pages.start && (uintptr_t)at < guards[i].pages.end &&
            (!culprit || guards[i].is_written >= culprit->is_written))
            culprit = &guards[i];
    /* With none, another thread may have waited meanwhile. */
    bool may_go_on = culprit || retried != at;
    retried = culprit ? NULL : at;
    if (culprit) {
        report_host_race(site_of_fault(signal_return), (uintptr_t)at, culprit->task, culprit->is_written);
        forget(culprit - guards);
    }
    return may_go_on;
}

static void on_fault(int number, siginfo_t *info, void *context)
{
    int error = errno;
    if (info->si_code != SEGV_ACCERR || !take_fault(info->si_addr, __builtin_return_address(0))) {
        sigaction(number, &programs_handler, NULL);
        if (info->si_code <= 0) /* It was sent, and so will not come again. */
            raise(number);
    }
    errno = error;
}

/* A handler that the program has installed since would take these faults for crashes. */
static bool catches_faults(void)
{
    static bool is_installed;
    /* Not SA_ONSTACK: a program's stack for signals is too small to make a report on. */
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
    if (!is_installed)
        is_installed = sigaction(SIGSEGV, &action, &programs_handler) == 0;
    return sigaction(SIGSEGV, NULL, &action) == 0 && action.sa_sigaction == on_fault;
}

/* Forgets the work that the host has waited for, and protects the rest. */
static void restore_guards(void)
{
    for (unsigned i = guard_count; i-- > 0;) {
        const struct allocation *allocation = allocation_holding(GSIZE_TO_POINTER(guards[i].pages.start));
        if (allocation && !allocation->freed_at && !host_has_waited(runtime.order, guards[i].done))
            continue;
        host_guard_lift();
        forget(i);
    }
    if (are_in_force || guard_count == 0 || !catches_faults())
        return;
    /* Where two overlap, the stricter comes last. */
    for (int is_written = 0; is_written < 2; is_written++)
        for (unsigned i = 0; i < guard_count; i++)
            if (guards[i].is_written == is_written)
                protect(&guards[i], is_written ? PROT_NONE : PROT_READ);
    are_in_force = true;
}

void host_guard_note(struct extent bytes, bool writes)
{
    if (!latest || !allocation_has_room(latest, GSIZE_TO_POINTER(bytes.start), 1))
        latest = allocation_holding(GSIZE_TO_POINTER(bytes.start));
    if (!allocation_is_shared_with_host(latest))
        return;
    GArray *list = noted[writes] = noted[writes] ? noted[writes] : g_array_new(FALSE, FALSE, sizeof bytes);
    struct extent *last = list->len ? &g_array_index(list, struct extent, list->len - 1) : NULL;
    if (last && bytes.start >= last->start && bytes.start <= last->end)
        last->end = MAX(last->end, bytes.end);
    else if (list->len < MOST_NOTED)
        g_array_append_val(list, bytes);
}

void host_guard_note_signal(void)
{
    has_signalled = true;
}

static int compare_starts(const void *left, const void *right)
{
    const struct extent *a = left, *b = right;
    return COMPARE(a->start, b->start);
}

/* An allocation starts on a page, and has the rest of its last one to itself. */
static void guard_pages_within(struct extent bytes, bool writes, const struct task_run *run)
{
    const struct allocation *allocation = allocation_holding(GSIZE_TO_POINTER(bytes.start));
    uint64_t page = getpagesize();
    bool reaches_end = bytes.end == (uintptr_t)allocation->start + allocation->size;
    struct extent pages = {round_up(bytes.start, page),
                           (bytes.end + (reaches_end ? page - 1 : 0)) / page * page};
    if (pages.start >= pages.end)
        return;
    for (unsigned i = guard_count; i-- > 0;)
        if (guards[i].is_written == writes && memcmp(&guards[i].pages, &pages, sizeof pages) == 0)
            forget(i);
    if (guard_count == MOST_GUARDS)
        forget(0);
    guards[guard_count++] =
        (struct page_guard){pages, writes, task_number(run), timeline_point_of(run->timeline)};
    runtime.after_call = restore_guards;
}

void host_guard_end_task(const struct task_run *run)
{
    for (int writes = 0; writes < 2; writes++) {
        g_autoptr(GArray) list = g_steal_pointer(&noted[writes]);
        if (!list)
            continue;
        g_array_sort(list, compare_starts);
        const struct extent *next = (const struct extent *)list->data;
        for (unsigned i = 0; i < list->len;) {
            struct extent joined = next[i];
            for (i++; i < list->len && next[i].start <= joined.end; i++)
                joined.end = MAX(joined.end, next[i].end);
            guard_pages_within(joined, writes, run);
        }
    }
    guard_count = has_signalled ? 0 : guard_count;
    has_signalled = false;
    latest = NULL;
}
