// Each scene is chosen by its name. A second argument, "broken", leaves out what makes it right.
#include <dlfcn.h>
#include <hip/hip_runtime.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

enum { COUNT = 256, BYTES = COUNT * sizeof(int) };

static bool broken;
static const char *operand;
static int host[COUNT];

__global__ void number(int *out, int first)
{
    out[global_number()] = first + global_number(); // NUMBER WRITES
}

__global__ void twice(int *data)
{
    data[global_number()] *= 2; // TWICE READS
}

__global__ void count(int *total)
{
    __atomic_fetch_add(total, 1, __ATOMIC_RELAXED);
}

__global__ void every_other(char *data, int phase)
{
    data[2 * global_number() + phase] = 1;
}

__global__ void reverse(int *data, bool skips_barrier)
{
    extern __shared__ int tile[];
    tile[thread_number()] = data[thread_number()]; // TILE WRITTEN
    if (!skips_barrier)
        __syncthreads();
    data[thread_number()] = tile[COUNT - 1 - thread_number()]; // TILE READ
}

__constant__ int factors[2] = {3, 5};
__device__ int offsets[COUNT];
__device__ int *into_offsets = &offsets[1];
__managed__ int seen;

static __device__ __attribute__((noinline)) int negate(int value)
{
    return -value;
}

__device__ int (*operation)(int) = negate;

struct view {
    char padding;
    int *data;
    double scale;
};

__global__ void use_variables(view out)
{
    out.data[0] = operation(factors[0] * factors[1] + *into_offsets) * out.scale;
    seen += 2;
}

__device__ int message, is_sent;

__global__ void hand_over(int *out, bool skips_fence)
{
    if (global_number() == 0) {
        message = 7;
        if (!skips_fence)
            __threadfence();
        atomicExch(&is_sent, 1); // FLAG SET
    } else {
        while (!__scoped_atomic_load_n(&is_sent, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE))
            continue;
        __threadfence();
        *out = message;
    }
}

__global__ void halve(float *value)
{
    *value *= 0.5F;
}

__global__ void await(int *flag)
{
    while (!__atomic_load_n(flag, __ATOMIC_ACQUIRE))
        continue;
}

__global__ void give_up()
{
    __builtin_trap();
}

__global__ void use_services(int *out)
{
    enum { PRINTF = 2, MEMORY = 3, BEGINS = 1, ENDS = 2, LENGTH = 32 };
    uint64_t message = call_host(PRINTF, {BEGINS + 2 * LENGTH, 0, 0x0a7325206425 /* "%d %s\n" */});
    out[0] = call_host(PRINTF, {(message & ~UINT64_C(0xff)) + ENDS + 2 * LENGTH, 42, 0x6b6f /* "ok" */});
    volatile int *block = (int *)call_host(MEMORY, {0, 4096});
    block[1023] = 7;
    out[1] = block[1023];
    call_host(MEMORY, {(uint64_t)block});
    out[2] = hidden_argument<uint32_t>(HIDDEN_GRID_BARRIER) ? hidden_argument<uint32_t>(HIDDEN_GRID_BARRIER)[10] : 0;
}

static int *device_buffer()
{
    int *data;
    EXPECT(hipMalloc(&data, BYTES) == 0); // ALLOCATED
    return data;
}

static hipStream_t new_stream(unsigned flags = 0)
{
    hipStream_t stream;
    EXPECT(hipStreamCreateWithFlags(&stream, flags) == 0);
    return stream;
}

static void order(hipStream_t earlier, hipStream_t later)
{
    hipEvent_t event;
    EXPECT(hipEventCreate(&event) == 0 && hipEventRecord(event, earlier) == 0);
    EXPECT(hipStreamWaitEvent(later, event, 0) == 0);
}

static void expect_values(const int *data, int first, int step)
{
    EXPECT(hipMemcpy(host, data, BYTES, hipMemcpyDefault) == 0);
    for (int i = 0; i < COUNT; i++)
        EXPECT(host[i] == first + step * i);
}

static void barrier()
{
    int *data = device_buffer();
    number<<<1, COUNT>>>(data, 0);
    for (int i = 0; i < 3; i++)
        reverse<<<1, COUNT, BYTES>>>(data, broken); // REVERSE LAUNCHED
    if (!broken)
        expect_values(data, COUNT - 1, -1);
}

static void fence()
{
    hand_over<<<2, 1>>>(device_buffer(), broken);
}

static void event()
{
    int *data = device_buffer();
    hipStream_t first = new_stream(), second = new_stream();
    number<<<4, COUNT / 4, 0, first>>>(data, 1); // NUMBER LAUNCHED
    if (!broken)
        order(first, second);
    twice<<<4, COUNT / 4, 0, second>>>(data); // TWICE LAUNCHED
    expect_values(data, 2, 2);
}

static void pipeline()
{
    int *data = device_buffer(), *more = device_buffer();
    hipStream_t first = new_stream(), second = new_stream();
    number<<<1, COUNT, 0, first>>>(data, 1);
    number<<<1, COUNT, 0, first>>>(more, 1);
    if (!broken)
        order(first, second);
    twice<<<1, COUNT, 0, second>>>(data);
    twice<<<1, COUNT, 0, second>>>(more);
    count<<<1, COUNT, 0, second>>>(data);
}

static void refused()
{
    int *data = device_buffer();
    number<<<1, COUNT>>>(data, 1);
    for (int trip = 0; trip < 2; trip++)
        number<<<1, 2048>>>(data, 1); // REFUSED
    EXPECT(hipDeviceSynchronize() == 0 && (broken || hipGetLastError() == 9));
}

// What was written is followed through a copy that moves it by part of a byte of the record.
static void shifted()
{
    int *from = device_buffer(), *to = device_buffer();
    hipMemset(from + 1, 0, (COUNT / 2) * sizeof(int));
    hipMemcpy(to, from + 1, BYTES - sizeof(int), hipMemcpyDefault);
    twice<<<1, COUNT / 2 + broken>>>(to);
}

static void null_stream()
{
    int *data = device_buffer();
    number<<<1, COUNT, 0, new_stream(broken ? hipStreamNonBlocking : 0)>>>(data, 1);
    expect_values(data, 1, 1);
}

static void host_waits()
{
    int *data = device_buffer();
    hipStream_t first = new_stream(), second = new_stream();
    hipEvent_t early;
    hipEventCreate(&early);
    hipEventRecord(early, first);
    number<<<1, COUNT, 0, first>>>(data, 1);
    broken ? hipEventSynchronize(early) : hipStreamSynchronize(first);
    twice<<<1, COUNT, 0, second>>>(data);
}

static void host_reads()
{
    int *data;
    EXPECT(hipMallocManaged(&data, BYTES, 1) == 0);
    number<<<1, COUNT>>>(data, 1); // MANAGED FILLED
    if (!broken)
        hipDeviceSynchronize();
    EXPECT(data[COUNT - 1] == COUNT); // MANAGED READ
}

/* Python's faulthandler and Rust set up a small stack for signals. This one has nothing writable below it. */
static void signal_stack()
{
    enum { SIZE = 16 << 10, BELOW = 1 << 20 };
    char *memory = (char *)mmap(nullptr, BELOW + SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    stack_t small = {memory + BELOW, 0, SIZE}, old;
    EXPECT(mprotect(small.ss_sp, SIZE, PROT_READ | PROT_WRITE) == 0 && sigaltstack(&small, &old) == 0);
    host_reads();
    sigaltstack(&old, nullptr);
}

/* The halves meet within a page, and the host may use one while the other is being copied. */
static void host_refills()
{
    enum { HALF = 10000 };
    char *halves, *device;
    hipStream_t stream = new_stream();
    hipEvent_t copied[2];
    EXPECT(hipHostMalloc(&halves, 2 * HALF, 0) == 0 && hipMalloc(&device, HALF) == 0);
    EXPECT(hipEventCreate(&copied[0]) == 0 && hipEventCreate(&copied[1]) == 0);
    for (int i = 0; i < 6; i++) {
        if (!broken)
            hipEventSynchronize(copied[i % 2]);
        memset(halves + i % 2 * HALF, i, HALF); // REFILLED
        hipMemcpyAsync(device, halves + i % 2 * HALF, HALF, hipMemcpyDefault, stream);
        hipEventRecord(copied[i % 2], stream);
        EXPECT(halves[i % 2 * HALF + HALF / 2] == i);
    }
    count<<<1, 1, 0, stream>>>((int *)device);
}

__global__ void announce(volatile int *flag)
{
    *flag = 1;
}

static void host_polls()
{
    int *data, *flag;
    EXPECT(hipHostMalloc(&data, BYTES, 0) == 0 && hipHostMalloc(&flag, 4, 0) == 0);
    number<<<1, COUNT>>>(data, 1);
    if (!broken)
        announce<<<1, 1>>>(flag);
    while (!broken && !*(volatile int *)flag)
        continue;
    EXPECT(data[0] == 1);
}

static void disjoint()
{
    int *data = device_buffer(), *total = device_buffer();
    hipMemset(total, 0, BYTES);
    for (int phase = 0; phase < 2; phase++) {
        hipStream_t stream = new_stream();
        every_other<<<1, COUNT, 0, stream>>>((char *)data, broken ? 0 : phase);
        count<<<1, COUNT, 0, stream>>>(total);
    }
    EXPECT(hipMemcpy(host, total, 4, hipMemcpyDefault) == 0 && host[0] == 2 * COUNT);
}

static void graph()
{
    int *data = device_buffer(), *other = device_buffer();
    hipStream_t origin = new_stream(), side = new_stream();
    EXPECT(hipStreamBeginCapture(origin, 0) == 0);
    if (broken)
        order(origin, side);
    number<<<1, COUNT, 0, origin>>>(data, 1);
    if (!broken)
        order(origin, side);
    hipMemsetAsync(other, 0, BYTES, origin);
    twice<<<1, COUNT, 0, side>>>(data);
    order(side, origin);
    hipGraph_t captured;
    hipGraphExec_t instance;
    EXPECT(hipStreamEndCapture(origin, &captured) == 0 && hipGraphInstantiateWithFlags(&instance, captured, 0) == 0);
    hipMemsetD32(data, 9, COUNT);
    expect_values(data, 9, 0);
    EXPECT(hipGraphLaunch(instance, origin) == 0 && hipGraphLaunch(instance, origin) == 0);
    expect_values(data, 2, 2);
}

static void freed()
{
    int *data = device_buffer();
    if (broken)
        hipFree(data);
    number<<<1, COUNT>>>(data, 0);
}

static void freed_on_stream()
{
    int *data = device_buffer();
    hipStream_t stream = new_stream();
    number<<<1, COUNT, 0, stream>>>(data, 0);
    EXPECT(hipFreeAsync(data, broken ? new_stream() : stream) == 0);
}

static void unwritten()
{
    int *data = device_buffer(), *copy = device_buffer();
    hipMemset(data, 0, broken ? BYTES / 2 : BYTES);
    hipMemcpy(copy, data, BYTES, hipMemcpyDefault);
    twice<<<1, COUNT>>>(copy);
}

static void uncleared()
{
    int *total = device_buffer(), sum = 0;
    if (!broken)
        hipMemset(total, 0, sizeof sum);
    count<<<200, 64>>>(total);
    hipMemcpy(&sum, total, sizeof sum, hipMemcpyDefault);
    EXPECT(broken || sum == 200 * 64);
}

static void overrun()
{
    number<<<1, COUNT + broken>>>(device_buffer(), 0);
}

static void pageable()
{
    if (!broken)
        EXPECT(hipHostRegister(host, BYTES, 0) == 0);
    number<<<1, COUNT>>>(host, 5);
    EXPECT(hipDeviceSynchronize() == 0 && (broken || host[9] == 14));
}

static void variables()
{
    int *data, *on_device;
    EXPECT(hipMallocManaged(&data, 4, 1) == 0 && hipGetSymbolAddress(&on_device, offsets) == 0);
    number<<<1, COUNT>>>(on_device, 100);
    EXPECT(hipMemcpyToSymbol(factors, (int[]){7}, 4, 4, hipMemcpyDefault) == 0);
    seen = 1;
    use_variables<<<1, 1>>>({0, data, 2});
    EXPECT(hipDeviceSynchronize() == 0 && *data == -2 * (3 * 7 + 101) && seen == 3);
}

static void copies()
{
    char *rows, text[] = "abcdef", back[7] = "";
    size_t pitch;
    EXPECT(hipMallocPitch(&rows, &pitch, 3, 2) == 0 && pitch > 3);
    EXPECT(hipMemcpy2D(rows, pitch, text, 3, 3, 2, hipMemcpyDefault) == 0);
    EXPECT(hipMemcpy2D(back, 2, rows + 1, pitch, 2, 2, hipMemcpyDefault) == 0 && !strcmp(back, "bcef"));
    EXPECT(hipMemsetD16(rows + 1, 'x' | 'y' << 8, 3) == 0 && hipMemcpy(back, rows, 6, hipMemcpyDefault) == 0);
    EXPECT(!strcmp(back, "axyxyx"));
}

static void timing()
{
    hipEvent_t start, stop;
    float milliseconds;
    int calls = 0;
    EXPECT(hipEventCreate(&start) == 0 && hipEventCreate(&stop) == 0 && hipEventRecord(start, 0) == 0);
    EXPECT(hipEventElapsedTime(&milliseconds, start, stop) == 400);
    number<<<1, COUNT>>>(device_buffer(), 0);
    EXPECT(hipLaunchHostFunc(0, [](void *counted) { ++*(int *)counted; }, &calls) == 0);
    EXPECT(hipEventRecord(stop, 0) == 0 && hipEventSynchronize(stop) == 0 && calls == 1);
    EXPECT(hipEventElapsedTime(&milliseconds, start, stop) == 0 && milliseconds > 1e-4 && milliseconds < 1e-2);
}

static void errors()
{
    int *data = device_buffer();
    EXPECT(hipSetDevice(1) == 101 && hipSetDevice(0) == 0 && hipGetLastError() == 101 && hipGetLastError() == 0);
    number<<<1, 2048>>>(data, 0);
    EXPECT(!strcmp(hipGetErrorName(hipGetLastError()), "hipErrorInvalidConfiguration"));
    EXPECT(hipMalloc(&data, (size_t)1 << 50) == 2 && hipFree(host) == 1 && hipFree(nullptr) == 0);
    EXPECT(hipMemcpyToSymbol(host, host, 4, 0, hipMemcpyDefault) == 13);
    EXPECT(hipStreamSynchronize((hipStream_t)host) == 400);
    hipStream_t stream = new_stream();
    hipGraph_t spoilt;
    EXPECT(hipStreamBeginCapture(stream, 0) == 0 && hipStreamSynchronize(stream) == 900);
    EXPECT(hipStreamEndCapture(stream, &spoilt) == 901);
}

static void bad_pointers()
{
    int *data = device_buffer();
    EXPECT(hipMemcpy(data + COUNT, host, 4, hipMemcpyDefault) == 1); // PAST THE END
    EXPECT(hipMemcpy(data, (void *)4096, 4, hipMemcpyDefault) == 1); // UNMAPPED
    EXPECT(hipHostRegister((void *)4096, 4, 0) == 1 && hipHostFree(data) == 1);
}

/* Calls each function that is named on the standard input with nulls, and with pointers to zeros. */
static void nonsense()
{
    static char name[200], zeros[1 << 16];
    typedef char *word;
    while (scanf("%199s", name) == 1)
        for (int mask = 0; mask < 64; mask++) {
            word w[6];
            for (int i = 0; i < 6; i++)
                w[i] = mask >> i & 1 ? (word)memset(zeros + 2048 * i, 0, 2048) : nullptr;
            printf("%s %d\n", name, mask), fflush(stdout);
            auto call = (int (*)(...))dlsym(RTLD_DEFAULT, name);
            word none = nullptr;
            call(w[0], w[1], w[2], w[3], w[4], w[5], none, none, none, none, none, none, none, none);
        }
}

static void nodes()
{
    int *data = device_buffer(), first = 1;
    void *node, *arguments[] = {&data, &first};
    struct {
        dim3 block;
        void **extra, *function;
        dim3 grid;
        void **arguments;
        unsigned lds;
    } kernel = {COUNT, nullptr, (void *)number, 1, arguments};
    hipGraph_t graph, clone;
    hipGraphExec_t instance, cloned;
    EXPECT(hipGraphCreate(&graph, 0) == 0 && hipGraphAddKernelNode(&node, graph, nullptr, 0, &kernel) == 0);
    first = 2;
    EXPECT(hipGraphKernelNodeSetParams(node, &kernel) == 0 && hipGraphClone(&clone, graph) == 0);
    EXPECT(hipGraphInstantiateWithFlags(&instance, graph, 0) == 0 && hipGraphInstantiateWithFlags(&cloned, clone, 0) == 0);
    first = 3;
    EXPECT(hipGraphExecKernelNodeSetParams(instance, node, &kernel) == 0 && hipGraphLaunch(instance, 0) == 0);
    expect_values(data, 3, 1);
    EXPECT(hipGraphExecKernelNodeSetParams(cloned, node, &kernel) == 1 && hipGraphLaunch(cloned, 0) == 0);
    expect_values(data, 2, 1);
}

static void pools()
{
    void *context, *pool;
    uint64_t threshold = UINT64_MAX, kept = 0;
    int *data = device_buffer(), *brief;
    EXPECT(hipCtxCreate(&context, 0, 0) == 0 && hipDeviceGetDefaultMemPool(&pool, 0) == 0);
    EXPECT(hipMemPoolSetAttribute(pool, 4, &threshold) == 0 && hipMemPoolGetAttribute(pool, 4, &kept) == 0);
    hipStream_t stream = new_stream();
    hipGraph_t graph;
    hipGraphExec_t instance;
    EXPECT(hipStreamBeginCapture(stream, 0) == 0 && hipMallocFromPoolAsync(&brief, BYTES, pool, stream) == 0);
    number<<<1, COUNT, 0, stream>>>(brief, 6);
    EXPECT(hipMemcpyAsync(data, brief, BYTES, hipMemcpyDefault, stream) == 0 && hipFreeAsync(brief, stream) == 0);
    EXPECT(hipStreamEndCapture(stream, &graph) == 0 && hipGraphInstantiateWithFlags(&instance, graph, 0) == 0);
    EXPECT(hipGraphLaunch(instance, stream) == 0 && hipGraphLaunch(instance, stream) == 0 && hipDeviceSynchronize() == 0);
    expect_values(data, 6, 1);
    EXPECT(kept == threshold && hipCtxDestroy(pool) == 201 && hipCtxDestroy(context) == 0);
}

__global__ void place_in_cluster(int *out)
{
#ifdef __gfx1250__
    out[global_number()] = __builtin_amdgcn_cluster_workgroup_id_x();
#endif
}

static void clusters()
{
    int *data;
    void *arguments[] = {&data};
    struct {
        uint64_t kind;
        dim3 cluster;
        char rest[52];
    } attribute = {4, 2};
    struct {
        dim3 grid, block;
        size_t lds;
        void *stream, *attributes;
        unsigned count;
    } launch = {3, 1, 0, nullptr, &attribute, 1};
    EXPECT(hipHostMalloc(&data, BYTES, 0) == 0 && hipLaunchKernelExC(&launch, (void *)place_in_cluster, arguments) == 9);
    launch.grid = 4;
    EXPECT(hipLaunchKernelExC(&launch, (void *)place_in_cluster, arguments) == 0 && hipDeviceSynchronize() == 0);
    EXPECT(data[0] == 0 && data[1] == 1 && data[2] == 0 && data[3] == 1);
}

static void device()
{
    alignas(8) char properties[1472];
    int wgps, blocks;
    EXPECT(hipGetDevicePropertiesR0600(properties, 0) == 0 && hipDeviceGetAttribute(&wgps, 63, 0) == 0);
    EXPECT(hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, (void *)reverse, 64, 32768) == 0 && blocks == 4);
    int *data = device_buffer();
    void *arguments[] = {&data};
    EXPECT(hipLaunchCooperativeKernel((void *)count, 2 * wgps + 1, 1024, arguments, 0, 0) == 720);
    printf("%s %d\n", properties + 1160, wgps);
}

static void services()
{
    int *out;
    void *arguments[] = {&out};
    EXPECT(hipHostMalloc(&out, BYTES, 0) == 0);
    use_services<<<1, 1>>>(out);
    EXPECT(hipDeviceSynchronize() == 0 && out[0] == 6 && out[1] == 7 && out[2] == 0);
    EXPECT(hipLaunchCooperativeKernel((void *)use_services, 1, 1, arguments, 0, 0) == 0);
    EXPECT(hipDeviceSynchronize() == 0 && out[2] == 1);
}

/* The host flushes denormals, as a program built with -ffast-math does. */
static void host_modes()
{
    uint32_t *value;
    EXPECT(hipHostMalloc(&value, 4, 0) == 0);
    *value = 0x800000;
#if defined(__x86_64__) && !defined(__HIP_DEVICE_COMPILE__)
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#endif
    halve<<<1, 1>>>((float *)value);
    EXPECT(hipDeviceSynchronize() == 0 && *value == 0x400000);
}

static void trap()
{
    give_up<<<1, 1>>>();
    EXPECT(hipDeviceSynchronize() == 719 && hipDeviceReset() == 0 && hipDeviceSynchronize() == 0);
}

static void poll()
{
    int *flag = device_buffer();
    if (!broken)
        hipHostMalloc(&flag, 4, 0);
    hipMemset(flag, 0, 4);
    await<<<1, 1>>>(flag);
}

static void gate()
{
    hipLaunchHostFunc(0, [](void *) { pause(); }, nullptr); // GATE
}

static void lacking()
{
    EXPECT(hipMallocArray() == 801); // LACKING
}

static void crash()
{
    broken = true;
    barrier();
    host_reads();
    *(volatile int *)operand = 0; // It is read-only.
}

static void module()
{
    hipModule_t loaded;
    hipFunction_t kernel;
    struct {
        int *out, first;
    } block = {device_buffer(), 4};
    size_t size = sizeof block;
    void *extra[] = {(void *)1, &block, (void *)2, &size, (void *)3};
    if (hipModuleLoad(&loaded, operand))
        return;
    EXPECT(hipModuleGetFunction(&kernel, loaded, "absent") == 500);
    EXPECT(hipModuleGetFunction(&kernel, loaded, "_Z6numberPii") == 0);
    EXPECT(hipModuleLaunchKernel(kernel, 2, 1, 1, COUNT / 2, 1, 1, 0, 0, nullptr, extra) == 0);
    expect_values(block.out, 4, 1);
}

static void launches()
{
    int *data = device_buffer();
    for (int i = atoi(operand); i > 0; i--)
        number<<<1, 1>>>(data, i);
}

// The host never waits, so all of this work can still race.
static void streams()
{
    enum { STREAMS = 16 };
    int *data = device_buffer();
    hipStream_t all[STREAMS];
    hipEvent_t done;
    hipEventCreate(&done);
    for (hipStream_t &stream : all)
        stream = new_stream();
    for (int i = atoi(operand); i > 0; i--) {
        number<<<1, 1, 0, all[i % STREAMS]>>>(data + i % STREAMS, i);
        hipEventRecord(done, all[i % STREAMS]);
    }
}

int main(int argc, char **argv)
{
    operand = argc > 2 ? argv[2] : "";
    broken = !strcmp(operand, "broken");
#define SCENE(name) \
    if (argc > 1 && !strcmp(argv[1], #name)) \
        return name(), 0;
    SCENE(barrier) SCENE(fence) SCENE(event) SCENE(null_stream) SCENE(host_waits) SCENE(disjoint) SCENE(graph) SCENE(freed)
    SCENE(freed_on_stream) SCENE(unwritten) SCENE(uncleared) SCENE(overrun) SCENE(pageable) SCENE(variables) SCENE(copies) SCENE(timing) SCENE(errors)
    SCENE(device) SCENE(services) SCENE(host_modes) SCENE(trap) SCENE(poll) SCENE(lacking) SCENE(crash) SCENE(module)
    SCENE(host_reads) SCENE(host_refills) SCENE(host_polls) SCENE(launches) SCENE(bad_pointers) SCENE(nonsense) SCENE(nodes) SCENE(pools) SCENE(clusters)
    SCENE(pipeline) SCENE(refused) SCENE(shifted) SCENE(gate) SCENE(streams) SCENE(signal_stack)
    return argc > 1 ? 8 : 0;
}
