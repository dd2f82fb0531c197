/* Runs a generated kernel on the host. Each work-item is a coroutine, which yields at a barrier. */
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <ucontext.h>

enum { MAX_BLOCK = 256, STACK_SIZE = 128 * 1024 };

typedef void kernel_function(const uint32_t *in, uint32_t *out, uint32_t *totals, uint32_t salt);

/* For prelude.h. */
uint32_t host_local_id, host_group_id;
void host_barrier(void);
/* For kernels.py. */
void host_launch(kernel_function *kernel, uint32_t grid, uint32_t block, const uint32_t *in, uint32_t *out,
                 uint32_t *totals, uint32_t salt);

static struct {
    kernel_function *kernel;
    const uint32_t *in;
    uint32_t *out, *totals, salt;
} launch;
static ucontext_t scheduler, items[MAX_BLOCK];
static char stacks[MAX_BLOCK][STACK_SIZE];
static bool finished;

void host_barrier(void)
{
    swapcontext(&items[host_local_id], &scheduler);
}

static void work_item(void)
{
    launch.kernel(launch.in, launch.out, launch.totals, launch.salt);
    finished = true;
}

static void run_group(uint32_t block)
{
    for (uint32_t i = 0; i < block; i++) {
        getcontext(&items[i]);
        items[i].uc_stack = (stack_t){.ss_sp = stacks[i], .ss_size = STACK_SIZE};
        items[i].uc_link = &scheduler;
        makecontext(&items[i], work_item, 0);
    }
    /* All work-items pass the same barriers, so they finish in the same round. */
    for (finished = false; !finished;)
        for (host_local_id = 0; host_local_id < block; host_local_id++)
            swapcontext(&scheduler, &items[host_local_id]);
}

void host_launch(kernel_function *kernel, uint32_t grid, uint32_t block, const uint32_t *in, uint32_t *out,
                 uint32_t *totals, uint32_t salt)
{
    launch.kernel = kernel;
    launch.in = in;
    launch.out = out;
    launch.totals = totals;
    launch.salt = salt;
    for (host_group_id = 0; host_group_id < grid; host_group_id++)
        run_group(block);
}

/* Rounds to bf16. Clang calls this by the name in the label, which GCC's runtime has only from GCC 13. */
__bf16 round_to_bf16(float value) __asm__("__truncsfbf2");

__bf16 round_to_bf16(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint16_t rounded = __builtin_isnan(value) ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
    return __builtin_bit_cast(__bf16, rounded);
}
