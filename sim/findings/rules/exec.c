#include "sim/findings/rules/exec.h"

#define PROLOGUE           \
    "// wavesim exec\n"    \
    "int *device, host;\n" \
    "hipMalloc(&device, 4);\n"

#define TWO_STREAMS                \
    "hipStream_t first, second;\n" \
    "hipStreamCreate(&first);\n"   \
    "hipStreamCreate(&second);\n"  \
    "hipMemsetAsync(device, 0, 4, first);\n"

const struct rule rule_stream_race = {
    "stream-race",
    SEVERITY_ERROR,
    "work on two streams accesses the same bytes, one writing, with nothing to order the two",
    "Kernels, copies and fills on one stream run in order. Between streams, order comes only\n"
    "from an event, from the host waiting for a stream, and from the null stream, which waits for\n"
    "every stream that is not hipStreamNonBlocking. The branches of a graph are like streams.\n"
    "So is the host, until it has waited: it may not use pinned or managed memory that the device\n"
    "is writing, nor write what a copy is reading.\n"
    "\n"
    "Atomics do not race with each other. If two kernels meet at one, they may be handing data\n"
    "over through it, and the finding is a warning.\n",
    PROLOGUE TWO_STREAMS "hipMemcpyAsync(&host, device, 4, hipMemcpyDefault, second);\n",
    PROLOGUE TWO_STREAMS "hipEvent_t filled;\n"
                         "hipEventCreate(&filled);\n"
                         "hipEventRecord(filled, first);\n"
                         "hipStreamWaitEvent(second, filled, 0);\n"
                         "hipMemcpyAsync(&host, device, 4, hipMemcpyDefault, second);\n",
};

const struct rule rule_use_after_free = {
    "use-after-free",
    SEVERITY_ERROR,
    "a copy, a fill or a free is given memory that has been freed",
    "A real runtime refuses the call, or has given the addresses to another allocation by then.\n"
    "A kernel's access to freed memory is reported as out-of-bounds, and says so.\n",
    PROLOGUE "hipFree(device);\n"
             "hipMemset(device, 0, 4);\n",
    PROLOGUE "hipMemset(device, 0, 4);\n"
             "hipFree(device);\n",
};

const struct rule rule_unwritten_copy = {
    "unwritten-copy",
    SEVERITY_WARNING,
    "a copy to the host takes device memory of which nothing has written any byte",
    "hipMalloc does not clear memory. It reads as zero here, and holds anything on a GPU. A copy\n"
    "of a buffer that is only partly written is usual, and is not reported.\n",
    PROLOGUE "hipMemcpy(&host, device, 4, hipMemcpyDefault);\n",
    PROLOGUE "hipMemset(device, 0, 4);\n"
             "hipMemcpy(&host, device, 4, hipMemcpyDefault);\n",
};

#define LAUNCH_OF(threads) \
    "// wavesim exec\n"    \
    "nothing<<<1, " threads ">>>();\n"

const struct rule rule_refused_launch = {
    "refused-launch",
    SEVERITY_ERROR,
    "a launch with <<<>>> is refused, and the program never asks for the error",
    "A launch whose blocks have too many threads or need too much shared memory does not run.\n"
    "Only hipGetLastError or hipPeekAtLastError tells the program so; a wait for the device does not.\n"
    "A launch with no threads may be meant to do nothing, and is a warning.\n",
    LAUNCH_OF("2048"),
    LAUNCH_OF("1024"),
};

#define SAXPY_OF(expected)                                                      \
    "{\"wavesim_launch\": 1, \"program\": \"saxpy.s\",\n"                       \
    " \"buffers\": {\"y\": {\"type\": \"f32\", \"count\": 64, \"fill\": 1}},\n" \
    " \"launches\": [{\"arguments\": [\"f32:2\", \"&y\", \"&y\"]}],\n"          \
    " \"results\": {\"y\": {\"expect\": {\"fill\": " expected "}}}}\n"

const struct rule rule_wrong_result = {
    "wrong-result",
    SEVERITY_ERROR,
    "after its last launch, memory does not hold what a launch file expects",
    "Elements agree if they differ by at most the result's `absolute` tolerance, plus its\n"
    "`relative` one times the expected value. Both are 0 unless they are given.\n",
    SAXPY_OF("2"),
    SAXPY_OF("3"),
};

const struct rule *const exec_rules[] = {&rule_wrong_result,   &rule_stream_race,    &rule_use_after_free,
                                         &rule_unwritten_copy, &rule_refused_launch, NULL};
