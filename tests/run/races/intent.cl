/* Conflicts that are meant, and their faulty likes. Each kernel takes zeros, noise and zeros. */
#include "gpu.h"
#define BUFFERS global uint *out, global uint *in, global uint *shared
#define G (GID * 128 + T)
#define GLANCE(word) LD(word, RLX, WG)

K(128) peek_max(BUFFERS) { uint x = in[G]; if (x > *shared) MAX(shared, x, RLX, DEV); }
K(128) peek_lds(BUFFERS) { local uint m; if (T == 0) m = 0; SYNC; if (in[G] > m) MAX(&m, in[G], RLX, WG); SYNC; out[G] = m; }
K(128) peek_bit(BUFFERS) { uint bit = 1u << in[G] % 32; if (!(*shared & bit)) __scoped_atomic_fetch_or(shared, bit, RLX, DEV); }
K(128) peek_claim(BUFFERS) { global uint *slot = shared + in[G] % 64; if (*slot == 0) CAS(slot, 0, G + 1, RLX, DEV); }
K(128) peek_kept(BUFFERS) { uint x = in[G], old = *shared; if (x > old) MAX(shared, x, RLX, DEV); out[G] = old; }
K(128) peek_add(BUFFERS) { if (*shared < 100) ADD(shared, 1, RLX, DEV); }
/* The lock is always free when it is looked at, so nothing hangs in this run. */
K(128) peek_is_a_poll(BUFFERS)
{
    for (uint i = 0; i < 40 * GID; i++)
        __builtin_amdgcn_s_sleep(30);
    if (T != 0)
        return;
    while (LD(shared, RLX, __MEMORY_SCOPE_WVFRNT) != 0 || CAS(shared, 0, 1, RLX, DEV) != 0)
        ;
    XCHG(shared, 0, RLX, DEV);
}

K(128) progress(BUFFERS) { local uint c; if (T == 0) c = 0; SYNC; ADD(&c, 1, RLX, WG); out[G] = GLANCE(&c); }
K(128) found(BUFFERS) { local uint f; if (T == 0) f = 0; SYNC; out[G] = __scoped_atomic_load_n(&f, RLX, WG); ST(&f, T + 1, RLX, WG); }
K(128) labels(BUFFERS) { local uint l[128]; l[T] = T; SYNC; ST(&l[T], GLANCE(&l[in[G] % 128]) / 2, RLX, WG); SYNC; out[G] = l[T]; }
K(128) count_early(BUFFERS) { local uint c; if (T == 0) c = 0; SYNC; ADD(&c, 1, RLX, WG); out[G] = c; }
K(128) half_atomic(BUFFERS) { local uint c; if (T == 0) c = 0; SYNC; if (T == 70) c = 3; out[G] = GLANCE(&c); }
K(128) first_store(BUFFERS) { local uint c; if (T == 0) c = in[0]; out[G] = c; }
K(128) bins_early(BUFFERS) { local uint h[128]; h[T] = 0; SYNC; ADD(&h[in[G] % 128], 1, RLX, WG); out[G] = h[T]; }
K(128) other_groups(BUFFERS) { if (T == 0) { ST(shared, GID + 1, RLX, __MEMORY_SCOPE_WVFRNT); out[G] = LD(shared, RLX, DEV); } }
