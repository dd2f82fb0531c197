/* Ways to synchronise, each right and with faults. test_patterns.py reads the RIGHT and BROKEN lines: a right
 * kernel leaves `value` in out[0] with no finding, and a broken one breaks `rule`. All run as 4 workgroups of
 * 128 work-items. */
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned uint;
#define global __attribute__((address_space(1)))
#define local __attribute__((address_space(3)))
#define INLINE static inline __attribute__((always_inline))
#define KERNEL(name, body, fault)                                                                \
    __attribute__((amdgpu_kernel)) void name(global uint *out, global uint *data, \
                                                                      global uint *flags)        \
    {                                                                                            \
        static local uint lds[256] __attribute__((loader_uninitialized));                                                                     \
        body(out, data, flags, lds, __builtin_amdgcn_workitem_id_x(), __builtin_amdgcn_workgroup_id_x(), fault); \
    }
#define RIGHT(body, value) KERNEL(body##_right, body, NONE)
#define BROKEN(body, fault, rule) KERNEL(body##_##fault, body, fault)
#define PATTERN(name) \
    INLINE void name(global uint *out, global uint *data, global uint *flags, local uint *lds, uint t, uint g, int fault)

enum { NONE, NO_BARRIER, NO_RELEASE, NO_ACQUIRE, NARROW_FLAG, NARROW_FENCE, NO_INIT, NO_LOCK, NEVER };

#define GROUP __MEMORY_SCOPE_WRKGRP
#define DEVICE __MEMORY_SCOPE_DEVICE
#define RELAXED __ATOMIC_RELAXED
#define ACQUIRE __ATOMIC_ACQUIRE
#define RELEASE __ATOMIC_RELEASE
#define load __scoped_atomic_load_n
#define store __scoped_atomic_store_n
#define add __scoped_atomic_fetch_add
#define swap __scoped_atomic_exchange_n
#define fence __builtin_amdgcn_fence
#define barrier() (fence(RELEASE, "workgroup"), __builtin_amdgcn_s_barrier(), fence(ACQUIRE, "workgroup"))
#define UNLESS(missing, step) \
    if (fault != missing)     \
    step

PATTERN(exchange)
{
    lds[t] = t;
    UNLESS(NO_BARRIER, barrier());
    uint value = lds[127 - t];
    UNLESS(NO_RELEASE, barrier());
    lds[t] = value;
    barrier();
    out[g * 128 + t] = value + lds[t ^ 64];
}
RIGHT(exchange, 190)
BROKEN(exchange, NO_BARRIER, lds-race)
BROKEN(exchange, NO_RELEASE, lds-race)

PATTERN(bytes)
{
    local uchar *small = (local uchar *)lds;
    small[t % 32 * 4 + t / 32] = t;
    ((global uchar *)data)[t * 4 + g] = t;
    UNLESS(NO_BARRIER, barrier());
    out[g * 128 + t] = small[t + 1 & 127];
}
RIGHT(bytes, 32)
BROKEN(bytes, NO_BARRIER, lds-race)

PATTERN(broadcast)
{
    if (t == 127)
        lds[0] = 5 + data[0];
    UNLESS(NO_BARRIER, barrier());
    uint sum = 0;
    for (uint i = 0; i < lds[0] % 8; i++)
        sum += data[i + t] + 1;
    out[g * 128 + t] = sum;
}
RIGHT(broadcast, 5)
BROKEN(broadcast, NO_BARRIER, lds-race)

PATTERN(counts)
{
    lds[t] = 0;
    UNLESS(NO_INIT, barrier());
    add(&lds[t * 37 % 16], 1, RELAXED, GROUP);
    UNLESS(NO_BARRIER, barrier());
    if (fault == NARROW_FLAG)
        add(&out[t], lds[t], RELAXED, GROUP);
    else
        add(&out[t], lds[t], RELAXED, DEVICE);
}
RIGHT(counts, 32)
BROKEN(counts, NO_INIT, lds-race)
BROKEN(counts, NO_BARRIER, lds-race)
BROKEN(counts, NARROW_FLAG, narrow-scope)

PATTERN(any)
{
    if (t == 0)
        lds[0] = 0;
    UNLESS(NO_INIT, barrier());
    if (t % 3 == 1)
        store(&lds[0], 1, RELAXED, GROUP);
    barrier();
    out[g * 128 + t] = lds[0];
}
RIGHT(any, 1)
BROKEN(any, NO_INIT, lds-race)

PATTERN(through_global)
{
    data[g * 128 + t] = t;
    UNLESS(NO_BARRIER, barrier());
    out[g * 128 + t] = data[g * 128 + 127 - t];
}
RIGHT(through_global, 127)
BROKEN(through_global, NO_BARRIER, global-race)

PATTERN(lds_flag)
{
    if (t == 0)
        lds[200] = 0;
    UNLESS(NO_INIT, barrier());
    if (t >= 96) {
        lds[t - 96] = t;
        data[g * 32 + t - 96] = 1;
        if (fault == NO_RELEASE)
            store(&lds[200], 7, RELAXED, GROUP);
        else if (fault != NEVER)
            store(&lds[200], 7, RELEASE, GROUP);
    } else if (t < 64) {
        while (load(&lds[200], ACQUIRE, GROUP) != 7)
            ;
        out[g * 128 + t] = lds[t % 32] + data[g * 32 + t % 32];
    }
}
RIGHT(lds_flag, 97)
BROKEN(lds_flag, NO_RELEASE, stale-read)
BROKEN(lds_flag, NO_INIT, lds-race)
BROKEN(lds_flag, NEVER, endless-loop)

/* The flag is long set when it is first read, and the loop counts its trips. */
PATTERN(late_poll)
{
    if (t == 0)
        lds[200] = 0;
    barrier();
    if (t == 127) {
        lds[0] = 3;
        store(&lds[200], 42, RELEASE, GROUP);
    } else if (t == 0) {
        __builtin_amdgcn_s_sleep(100);
        uint trips = 0;
        while (load(&lds[200], RELAXED, GROUP) != 42 && ++trips < 1000000)
            __builtin_amdgcn_s_sleep(1);
        fence(ACQUIRE, "workgroup");
        out[g] = lds[0] + trips / 1000000;
    }
}
RIGHT(late_poll, 3)

PATTERN(atomic_poll)
{
    lds[t] = 0;
    barrier();
    if (t == 127) {
        lds[1] = 4;
        store(&lds[0], 1, RELEASE, GROUP);
    } else if (t == 0) {
        while (!swap(&lds[0], 0, ACQUIRE, GROUP))
            ;
        out[g] = lds[1];
    }
}
RIGHT(atomic_poll, 4)

/* Two waves pass a value to and fro. */
PATTERN(ping_pong)
{
    lds[t] = 0;
    barrier();
    uint side = t / 64;
    for (uint round = 0; round < 3 && t % 64 == 0; round++) {
        while (load(&lds[0], ACQUIRE, GROUP) != side)
            ;
        lds[1] += 1;
        store(&lds[0], !side, RELEASE, GROUP);
    }
    barrier();
    out[g * 128 + t] = lds[1];
}
RIGHT(ping_pong, 6)

PATTERN(group_flag)
{
    if (t >= 96) {
        data[g * 32 + t - 96] = t;
        store(&flags[g], 1, RELEASE, GROUP);
    } else if (t < 64) {
        while (!load(&flags[g], ACQUIRE, GROUP))
            ;
        out[g * 128 + t] = data[g * 32 + t % 32];
    }
}
RIGHT(group_flag, 96)

PATTERN(lds_lock)
{
    if (t == 0)
        lds[0] = lds[1] = 0;
    UNLESS(NO_INIT, barrier());
    if (t % 64 == 0) {
        uint free = 0;
        while (fault != NO_LOCK && !__scoped_atomic_compare_exchange_n(&lds[0], &free, 1, 0, ACQUIRE, RELAXED, GROUP))
            free = 0;
        lds[1] += 3;
        store(&lds[0], 0, RELEASE, GROUP);
    }
    barrier();
    out[g * 128 + t] = lds[1];
}
RIGHT(lds_lock, 6)
BROKEN(lds_lock, NO_INIT, lds-race)
BROKEN(lds_lock, NO_LOCK, lds-race)

PATTERN(lds_ticket)
{
    lds[t] = 0;
    barrier();
    if (t % 64 == 0) {
        uint ticket = add(&lds[0], 1, RELAXED, GROUP);
        while (load(&lds[1], ACQUIRE, GROUP) != ticket)
            ;
        lds[2] += 2;
        data[g] += 1;
        store(&lds[1], ticket + 1, RELEASE, GROUP);
    }
    barrier();
    out[g * 128 + t] = lds[2] + data[g];
}
RIGHT(lds_ticket, 6)

/* Every lane takes the lock in turn, inside the loop. */
PATTERN(group_lock)
{
    for (uint left = t % 16 == 0; __builtin_amdgcn_ballot_w64(left);)
        if (left && load(&flags[g], RELAXED, GROUP) == 0 && swap(&flags[g], 1, ACQUIRE, GROUP) == 0) {
            out[g] += 1;
            store(&flags[g], 0, RELEASE, GROUP);
            left = 0;
        }
}
RIGHT(group_lock, 8)

PATTERN(device_flag)
{
    if (g == 3) {
        data[t] = t + 9;
        UNLESS(NO_BARRIER, barrier());
        if (t == 0 && fault == NO_RELEASE)
            data[200] = 1;
        if (t == 0 && fault != NO_RELEASE)
            fence(RELEASE, "agent");
        if (t == 0)
            store(flags, 1, RELAXED, DEVICE);
        return;
    }
    while (!(fault == NARROW_FLAG ? load(flags, RELAXED, GROUP) : load(flags, RELAXED, DEVICE)))
        __builtin_amdgcn_s_sleep(2);
    if (fault == NARROW_FENCE)
        fence(ACQUIRE, "workgroup");
    else if (fault != NO_ACQUIRE)
        fence(ACQUIRE, "agent");
    out[g * 128 + t] = data[t] + data[200 + t];
}
RIGHT(device_flag, 9)
BROKEN(device_flag, NO_BARRIER, global-race)
BROKEN(device_flag, NO_RELEASE, stale-read)
BROKEN(device_flag, NO_ACQUIRE, stale-read)
BROKEN(device_flag, NARROW_FENCE, stale-read)
BROKEN(device_flag, NARROW_FLAG, narrow-scope)

PATTERN(device_lock)
{
    if (t % 64 != 0)
        return;
    while (fault == NO_ACQUIRE ? swap(flags, 1, RELAXED, DEVICE) : swap(flags, 1, ACQUIRE, DEVICE))
        ;
    out[t % 2] += 1;
    if (fault == NO_RELEASE)
        store(flags, 0, RELAXED, DEVICE);
    else
        store(flags, 0, RELEASE, DEVICE);
}
RIGHT(device_lock, 8)
BROKEN(device_lock, NO_ACQUIRE, stale-read)
BROKEN(device_lock, NO_RELEASE, stale-read)

PATTERN(device_ticket)
{
    if (t == 0) {
        uint ticket = add(&flags[0], 1, RELAXED, DEVICE);
        while (load(&flags[1], ACQUIRE, DEVICE) != ticket)
            ;
    }
    UNLESS(NO_BARRIER, barrier());
    out[t] += 2;
    barrier();
    if (t == 0)
        add(&flags[1], 1, RELEASE, DEVICE);
}
RIGHT(device_ticket, 8)
BROKEN(device_ticket, NO_BARRIER, global-race)

/* The workgroup that finishes last sums what all have written, and resets the counter with a plain store. */
PATTERN(last_group)
{
    data[g * 128 + t] = g + 1;
    fence(__ATOMIC_SEQ_CST, "agent");
    barrier();
    if (t == 0) {
        lds[0] = add(flags, 1, RELAXED, DEVICE) == 3;
        UNLESS(NO_ACQUIRE, fence(__ATOMIC_SEQ_CST, "agent"));
    }
    barrier();
    if (lds[0]) {
        out[t] = data[t] + data[128 + t] + data[256 + t] + data[384 + t];
        if (t == 0)
            *flags = 0;
    }
}
RIGHT(last_group, 10)
BROKEN(last_group, NO_ACQUIRE, stale-read)

PATTERN(grid_barrier)
{
    uint sum = 0;
    for (uint round = 0; round < 4; round++) {
        if (round % 2 == 0)
            data[g * 128 + t] = g + round;
        else
            sum += data[(g + 1) % 4 * 128 + t];
        if (fault == NO_BARRIER && round == 1)
            continue;
        barrier();
        if (t == 0) {
            add(&flags[round], 1, RELEASE, DEVICE);
            while (load(&flags[round], ACQUIRE, DEVICE) < (fault == NEVER ? 5 : 4))
                ;
        }
        barrier();
    }
    out[g * 128 + t] = sum;
}
RIGHT(grid_barrier, 4)
BROKEN(grid_barrier, NO_BARRIER, global-race)
BROKEN(grid_barrier, NEVER, endless-loop)

/* Compilers make compare-and-swap loops of these, each after a plain load. */
PATTERN(swap_loops)
{
    lds[t] = 0;
    barrier();
    __scoped_atomic_fetch_nand(&lds[0], t, RELAXED, GROUP);
    add((local uchar *)&lds[1] + t % 4, 1, RELAXED, GROUP);
    __scoped_atomic_fetch_nand(&flags[t % 2], t, RELAXED, DEVICE);
    add((global double *)data, 1.0, RELAXED, DEVICE);
    if (t % 32 == 0)
        add((global ushort *)out, 1, RELAXED, DEVICE);
}
RIGHT(swap_loops, 16)

PATTERN(by_volatile)
{
    volatile global uint *flag = flags, *shared = data;
    if (t == 0 && g == 3) {
        *shared = 6;
        *flag = 1;
    } else if (t == 0) {
        while (!*flag)
            ;
        out[g] = *shared;
    }
}
RIGHT(by_volatile, 6)

PATTERN(early_exit)
{
    lds[t] = t;
    if (t >= 64)
        return;
    barrier();
    out[g * 128 + t] = lds[t + 64];
}
RIGHT(early_exit, 64)
