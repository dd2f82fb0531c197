/* The work-stealing deque of Chase and Lev, with the fences of Lê, Pop, Cohen and Zappa Nardelli (PPoPP 2013).
 * Workgroup 0 pushes two tasks and takes them back, while the others steal. No task may be done twice.
 * --grid 4 --arg buffer:24 --arg buffer:16 */
#include "atomics.h"

struct deque {
    int top, bottom, tasks[4];
};

static void push(global struct deque *deque, int task)
{
    int bottom = load(&deque->bottom, RELAXED);
    store(&deque->tasks[bottom % 4], task, RELAXED);
    needed_fence(1, RELEASE);
    store(&deque->bottom, bottom + 1, RELAXED);
}

/* These return -1 if they get no task. */
static int take(global struct deque *deque)
{
    int bottom = load(&deque->bottom, RELAXED) - 1;
    store(&deque->bottom, bottom, RELAXED);
    needed_fence(2, SEQ_CST);
    int top = load(&deque->top, RELAXED), task = -1;
    if (top <= bottom)
        task = load(&deque->tasks[bottom % 4], RELAXED);
    if (top == bottom && !swap_if(&deque->top, &top, top + 1))
        task = -1;
    if (top >= bottom)
        store(&deque->bottom, bottom + 1, RELAXED);
    return task;
}

static int steal(global struct deque *deque)
{
    int top = load(&deque->top, ACQUIRE);
    fence(SEQ_CST);
    if (top >= load(&deque->bottom, ACQUIRE))
        return -1;
    int task = load(&deque->tasks[top % 4], RELAXED);
    return swap_if(&deque->top, &top, top + 1) ? task : -1;
}

static void work_on(int task, global int *done)
{
    if (task >= 0)
        assert(task > 0 && add(&done[task], 1, RELAXED) == 0);
}

KERNEL(1) work_stealing(global struct deque *deque, global int *done)
{
    if (GROUP > 0) {
        work_on(steal(deque), done);
        return;
    }
    push(deque, 1);
    push(deque, 2);
    work_on(take(deque), done);
    work_on(take(deque), done);
}
