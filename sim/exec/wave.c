#include "sim/exec/wave.h"

#include "base/rounding.h"
#include "base/vectorised.h"
#include "sim/exec/mode.h"

#include <string.h>

enum { VGPR_GRANULE = 4 };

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

void wave_restart(struct wave *wave, bool wave64, const struct descriptor *descriptor)
{
    if (wave->unknown || wave->lanes != (wave64 ? 64 : 32))
        wave_clear(wave);
    void *storage = wave->storage;
    uint32_t *vector = wave->vector;
    unsigned vgpr_count = wave->vgpr_count;
    wave_init(wave, wave64, descriptor);
    wave->storage = storage;
    wave->vgpr_count = vgpr_count;
    wave->vector = vector ? memset(vector, 0, sizeof *vector * vgpr_count * wave->lanes) : NULL;
}

void wave_clear(struct wave *wave)
{
    g_free(wave->storage);
    g_free(wave->unknown);
    *wave = (struct wave){0};
}

void wave_grow(struct wave *wave, unsigned vgpr_count)
{
    if (vgpr_count <= wave->vgpr_count)
        return;
    size_t count = round_up(vgpr_count, VGPR_GRANULE);
    /* REG_PERMUTED lies in front of v0. */
    size_t register_bytes = wave->lanes * sizeof *wave->vector;
    char *storage = g_malloc0((count + 1) * register_bytes + HOST_LINE_BYTES);
    char *aligned = host_line_from(storage);
    if (wave->vector)
        memcpy(aligned, wave->vector - wave->lanes, (wave->vgpr_count + 1) * register_bytes);
    g_free(wave->storage);
    wave->storage = storage;
    wave->vector = (uint32_t *)(aligned + register_bytes);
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
