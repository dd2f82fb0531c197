/* The start of every generated file (tests/support/kernels.py). It gives the GPU and the host one language,
 * and closes the gaps in which C lets them differ: division by zero, casts out of range, and NaN's bits. */

typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long i64;
typedef unsigned long u64;
typedef _Float16 f16;
typedef float f32;
typedef double f64;
typedef i8 i8x4 __attribute__((ext_vector_type(4)));
typedef i16 i16x2 __attribute__((ext_vector_type(2)));
typedef u16 u16x2 __attribute__((ext_vector_type(2)));
typedef u32 u32x2 __attribute__((ext_vector_type(2)));
typedef u32 u32x4 __attribute__((ext_vector_type(4)));
typedef f16 f16x2 __attribute__((ext_vector_type(2)));
typedef f32 f32x4 __attribute__((ext_vector_type(4)));

#ifdef __AMDGCN__
#define KERNEL(block) __attribute__((amdgpu_kernel, amdgpu_flat_work_group_size(block, block))) void
#define GLOBAL __attribute__((address_space(1)))
#define SHARED static __attribute__((address_space(3), loader_uninitialized))
#define LOCAL_ID __builtin_amdgcn_workitem_id_x()
#define GROUP_ID __builtin_amdgcn_workgroup_id_x()
/* A raw buffer of 32-bit words. */
#define BUFFER(base, size) __builtin_amdgcn_make_buffer_rsrc((void *)(base), 0, (size), 0x31016000)
#define BARRIER()                                              \
    do {                                                       \
        __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"); \
        __builtin_amdgcn_s_barrier();                          \
        __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"); \
    } while (0)
#else
extern u32 host_local_id, host_group_id;
void host_barrier(void);
#define KERNEL(block) void
#define GLOBAL
#define SHARED static
#define LOCAL_ID host_local_id
#define GROUP_ID host_group_id
#define BARRIER() host_barrier()
#endif

#define INLINE static inline __attribute__((unused))
#define CALLED static __attribute__((noinline, unused))
#define AS(type, value) __builtin_bit_cast(type, value)

#define INTEGER_HELPERS(type)                         \
    INLINE type divide_##type(type a, type b)         \
    {                                                 \
        return b == 0 || b == (type) - 1 ? a : a / b; \
    }                                                 \
    INLINE type modulo_##type(type a, type b)         \
    {                                                 \
        return b == 0 || b == (type) - 1 ? a : a % b; \
    }

INTEGER_HELPERS(i8)
INTEGER_HELPERS(u8)
INTEGER_HELPERS(i16)
INTEGER_HELPERS(u16)
INTEGER_HELPERS(i32)
INTEGER_HELPERS(u32)
INTEGER_HELPERS(i64)
INTEGER_HELPERS(u64)

#define FLOAT_HELPERS(type, word)                                             \
    INLINE word bits_##type(type a)                                           \
    {                                                                         \
        return a != a ? 1 : AS(word, a);                                      \
    }                                                                         \
    INLINE type from_bits_##type(word a)                                      \
    {                                                                         \
        return AS(type, a) != AS(type, a) ? __builtin_nanf("") : AS(type, a); \
    }                                                                         \
    INLINE type within_##type(type a, f64 low, f64 high)                      \
    {                                                                         \
        return a > (type)low && a < (type)high ? a : 1;                       \
    }

FLOAT_HELPERS(f16, u16)
FLOAT_HELPERS(f32, u32)
FLOAT_HELPERS(f64, u64)

#define FMA_f32 __builtin_fmaf
#define FMA_f64 __builtin_fma
#ifdef __AMDGCN__
#define FMA_f16 __builtin_fmaf16
#else
/* A host without f16 arithmetic may go through f32, which rounds twice. */
#define FMA_f16(a, b, c) (f16) __builtin_fma(a, b, c)
#endif

INLINE u32 mix(u32 hash, u64 value)
{
    return (hash << 5 | hash >> 27) + (u32)value + 3 * (u32)(value >> 32);
}

CALLED u32 exchange(u32 *pointer, u32 value)
{
    u32 old = *pointer;
    *pointer = value;
    return old;
}
