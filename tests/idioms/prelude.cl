/* What the kernels in this folder are written with. The generator defines BLOCK and GRID, the element type T,
 * STEP and BASE, which vary the data, and LINKAGE, which says whether an idiom is inlined into its kernel. */
#define GROUP __MEMORY_SCOPE_WRKGRP
#define DEVICE __MEMORY_SCOPE_DEVICE
#define RELAXED __ATOMIC_RELAXED
#define ACQUIRE __ATOMIC_ACQUIRE
#define RELEASE __ATOMIC_RELEASE
#define ACQ_REL __ATOMIC_ACQ_REL

#define load __scoped_atomic_load_n
#define store __scoped_atomic_store_n
#define add __scoped_atomic_fetch_add
#define subtract __scoped_atomic_fetch_sub
#define set_bits __scoped_atomic_fetch_or
#define raise __scoped_atomic_fetch_max
#define swap __scoped_atomic_exchange_n
/* Returns what the word held. */
#define compare_swap(word, from, to, order, scope)                                  \
    ({                                                                              \
        __typeof__(+*(word)) seen_ = (from);                                        \
        __scoped_atomic_compare_exchange_n(word, &seen_, to, 0, order, RELAXED, scope); \
        seen_;                                                                      \
    })

#define fence __builtin_amdgcn_fence
#define barrier() (fence(RELEASE, "workgroup"), __builtin_amdgcn_s_barrier(), fence(ACQUIRE, "workgroup"))
#define LANES __builtin_amdgcn_wavefrontsize()
#define KERNEL kernel __attribute__((reqd_work_group_size(BLOCK, 1, 1))) void

/* Element i of the data, and the sum of the first n. Both are exact in every T, or wrap alike. */
#define VALUE(i) ((T)((i) * STEP + BASE))
#define SUM(n) ((T)((n) * ((n) - 1) / 2 * STEP + (n) * BASE))

/* `fault` is a constant: NONE, or one of those that the idiom lists. */
#define UNLESS(missing, step) \
    if (fault != missing)     \
    step
#define TAKE (fault == NO_ACQUIRE ? RELAXED : ACQUIRE)
#define GIVE (fault == NO_RELEASE ? RELAXED : RELEASE)
#define TAKE_AND_GIVE (fault == NO_ACQUIRE ? RELEASE : fault == NO_RELEASE ? ACQUIRE : ACQ_REL)
#define REACH (fault == NARROW ? GROUP : DEVICE)

/* An idiom returns whether its work-item saw the right values. `data` and `flags` start as zeros. */
#define PARAMETERS global T *data, global uint *flags, local T *lds, local uint *cells, uint t, uint g
#define IDIOM(name, ...)                                                                             \
    static LINKAGE bool BODY(PARAMETERS);                                                            \
    KERNEL NAME(global uint *out, global T *data, global uint *flags)                                \
    {                                                                                                \
        local T lds[2 * BLOCK + 32];                                                                 \
        local uint cells[2 * BLOCK];                                                                 \
        uint t = __builtin_amdgcn_workitem_id_x(), g = __builtin_amdgcn_workgroup_id_x();            \
        out[g * BLOCK + t] = BODY(data, flags, lds, cells, t, g);                                    \
    }                                                                                                \
    static LINKAGE bool BODY(PARAMETERS)

/* True in the workgroup that gets here last, which then sees all that the others did. `flags[0]` counts. */
#define is_last_group()                                            \
    ({                                                             \
        barrier();                                                 \
        if (t == 0)                                                \
            cells[2 * BLOCK - 1] = add(flags, 1, ACQ_REL, DEVICE); \
        barrier();                                                 \
        cells[2 * BLOCK - 1] == GRID - 1;                          \
    })
