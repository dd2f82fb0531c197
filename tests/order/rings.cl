// A pipeline of copies through a ring of N buffers in LDS, with its index written in the way that FORM chooses.
// LOOSE more copies than are safe stay in flight at each barrier.
#define T 256
#define FENCE() __asm__ volatile("" ::: "memory")
#ifdef __gfx1250__
#define COPY(to, k) __builtin_amdgcn_global_load_async_to_lds_b32((global int *)in + (k) * T + t, (to) + t, 0, 0)
#define WAIT(n) __builtin_amdgcn_s_wait_asynccnt(n)
#else
#define COPY(to, k)                                                                  \
    __asm__ volatile("s_mov_b32 m0, %0\ns_nop 0\nglobal_load_lds_dword %1, off" ::"s"( \
                         __builtin_amdgcn_readfirstlane((uint)(size_t)((to) + (t & ~63)))), \
                     "v"(in + (k) * T + t)                                           \
                     : "memory")
#define WAIT(n) __asm__ volatile("s_waitcnt vmcnt(%0)" ::"n"(n) : "memory")
#endif
#define MEET() FENCE(); __builtin_amdgcn_s_barrier(); FENCE()
#define SYNC() WAIT(N - 2 + LOOSE); MEET()
#define USE(from) sum = sum * 3 + (from)[T - 1 - t]; __asm__ volatile("" : "+v"(sum)::"memory")
#define STEP(k) SYNC(); COPY(lds[((k) + N - 1) % N], (k) + N - 1); USE(lds[(k) % N])
#define UNROLLED _Pragma("unroll")

__attribute__((reqd_work_group_size(T, 1, 1))) kernel void NAME(global const int *in, global int *out, INT n, INT m)
{
    local int lds[N][T];
    uint t = __builtin_amdgcn_workitem_id_x();
    int sum = 0;
    INT k = 0, r = 0, w = N - 1;
    UNROLLED for (int s = 0; s < N - 1; s++) COPY(lds[s], s);
#if FORM == REMAINDER
    for (; k < n; k++) { STEP(k); }
#elif FORM == EPILOGUE
    for (; k < n; k++) { STEP(k); }
    SYNC(); USE(lds[k % N]);
#elif FORM == STRIDE
    for (; k < n; k += 32) { STEP(k / 32); }
#elif FORM == INNER_LOOP
    for (; k < n; k++) {
        STEP(k);
        _Pragma("nounroll") for (INT j = 0; j < m; j++) { USE(lds[k % N]); }
    }
#elif FORM == GUARDED
    for (; k < n; k++) {
        if (k + N - 2 < n) WAIT(N - 2 + LOOSE); else WAIT(0);
        MEET();
        if (k + N - 1 < n) COPY(lds[(k + N - 1) % N], k + N - 1);
        USE(lds[k % N]);
    }
#elif FORM == TAIL
    if (n > 0) {
        for (;;)
            UNROLLED for (int s = 0; s < N; s++) { STEP(s); if (++k >= n) goto tail; }
    tail:
        SYNC(); USE(lds[n % N]);
    }
#elif FORM == WRAPPED
    for (; k < n; k++, w = r, r = r + 1 == N ? 0 : r + 1) { SYNC(); COPY(lds[w], k); USE(lds[r]); }
#elif FORM == ADVANCED
    for (; k < n; k++, w = (w + 1) % N, r = (r + 1) % N) { SYNC(); COPY(lds[w], k); USE(lds[r]); }
#elif FORM == ROTATED
    local int *p[N + 1];
    UNROLLED for (int s = 0; s < N; s++) p[s] = lds[s];
    for (; k < n; k++) {
        SYNC(); COPY(p[N - 1], k); USE(p[0]);
        p[N] = p[0];
        UNROLLED for (int s = 0; s < N; s++) p[s] = p[s + 1];
    }
#endif
    WAIT(0);
    out[t] = sum;
}
