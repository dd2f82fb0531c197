#include "sim/exec/wave.h"

#include "sim/exec/mode.h"

#include <string.h>

enum { VGPR_GRANULE = 8 };

void wave_init(struct wave *wave, bool wave64, const struct descriptor *descriptor)
{
    const uint32_t *field = descriptor->field;
    *wave = (struct wave){
        .lanes = wave64 ? 64 : 32,
        .mode = field[DESCRIPTOR_ROUND_MODE_32] << MODE_ROUND_32 |
                field[DESCRIPTOR_ROUND_MODE_16_64] << MODE_ROUND_16_64 |
                field[DESCRIPTOR_DENORM_MODE_32] << MODE_DENORM_32 |
                field[DESCRIPTOR_DENORM_MODE_16_64] << MODE_DENORM_16_64 |
                field[DESCRIPTOR_FP16_OVERFLOW] << MODE_FP16_OVERFLOW,
    };
}

/* REG_PERMUTED lies in front of v0. */
static uint32_t *vector_storage(const struct wave *wave)
{
    return wave->vector ? wave->vector - wave->lanes : NULL;
}

void wave_clear(struct wave *wave)
{
    g_free(vector_storage(wave));
    g_free(wave->unknown);
    *wave = (struct wave){0};
}

void wave_grow(struct wave *wave, unsigned vgpr_count)
{
    if (vgpr_count <= wave->vgpr_count)
        return;
    size_t count = (vgpr_count + VGPR_GRANULE - 1) / VGPR_GRANULE * VGPR_GRANULE;
    size_t words = (count + 1) * wave->lanes;
    size_t kept = wave->vector ? (wave->vgpr_count + 1) * wave->lanes : 0;
    uint32_t *storage = g_renew(uint32_t, vector_storage(wave), words);
    memset(storage + kept, 0, (words - kept) * sizeof *storage);
    wave->vector = storage + wave->lanes;
    wave->vgpr_count = count;
}

void wave_set_unknown(struct wave *wave, unsigned reg, uint64_t written, struct unknown value)
{
    if (!register_is_vector(reg) && reg != REG_PERMUTED) {
        written = UINT64_MAX;
        value.lanes = value.lanes ? UINT64_MAX : 0;
    }
    value.lanes &= written;
    if (!wave->unknown) {
        if (!value.lanes)
            return;
        wave->unknown = g_new0(struct unknown, REG_COUNT);
    }
    wave->unknown[reg] = unknown_either(value, unknown_within(wave->unknown[reg], ~written));
}
