#include "isa/descriptor.h"

#include "base/bytes.h"

static const struct {
    const char *directive;
    uint8_t length, initial, offset, shift, bits;
} fields[] = {
#define X(identifier, directive, initial, offset, shift, bits) \
    {directive, sizeof(directive) - 1, initial, offset, shift, bits},
    DESCRIPTOR_FIELD_LIST(X)
#undef X
};

struct descriptor descriptor_default(void)
{
    struct descriptor descriptor;
    for (unsigned i = 0; i < DESCRIPTOR_FIELD_COUNT; i++)
        descriptor.field[i] = fields[i].initial;
    return descriptor;
}

unsigned descriptor_vgpr_granule(const struct target *target, bool wave32)
{
    if (target->family == FAMILY_GFX125X)
        return 16;
    return (target->features & TARGET_GFX90A) || (wave32 && target->family != FAMILY_GFX9) ? 8 : 4;
}

struct descriptor descriptor_decode(const struct target *target, const uint8_t bytes[DESCRIPTOR_SIZE])
{
    struct descriptor descriptor;
    for (unsigned i = 0; i < DESCRIPTOR_FIELD_COUNT; i++) {
        uint64_t word = little_endian(bytes + fields[i].offset, sizeof(uint32_t));
        descriptor.field[i] = (word >> fields[i].shift) & ((UINT64_C(1) << fields[i].bits) - 1);
    }
    descriptor.field[DESCRIPTOR_ACCUM_OFFSET] = (descriptor.field[DESCRIPTOR_ACCUM_OFFSET] + 1) * 4;
    descriptor.field[DESCRIPTOR_SGPRS] = (descriptor.field[DESCRIPTOR_SGPRS] + 1) * 8 - GFX9_EXTRA_SGPRS;
    if (!(target->features & TARGET_GFX90A))
        descriptor.field[DESCRIPTOR_TG_SPLIT] = descriptor.field[DESCRIPTOR_ACCUM_OFFSET] = 0;
    if (target->family == FAMILY_GFX9 || target_is_gfx12(target))
        descriptor.field[DESCRIPTOR_SHARED_VGPRS] = 0;
    if (target->family == FAMILY_GFX125X)
        descriptor.field[DESCRIPTOR_WAVE32] = 1;
    else /* The count has a bit less. */
        descriptor.field[DESCRIPTOR_USER_SGPR_COUNT] &= 31;
    descriptor.field[DESCRIPTOR_VGPRS] = (descriptor.field[DESCRIPTOR_VGPRS] + 1) *
                                         descriptor_vgpr_granule(target, descriptor.field[DESCRIPTOR_WAVE32]);
    return descriptor;
}

bool descriptor_is_wave64(const struct target *target, const struct descriptor *descriptor)
{
    return target->family == FAMILY_GFX9 || !descriptor->field[DESCRIPTOR_WAVE32];
}

unsigned descriptor_pointer_sgprs(const struct descriptor *descriptor)
{
    const uint32_t *field = descriptor->field;
    unsigned pairs = 0;
    for (unsigned i = DESCRIPTOR_DISPATCH_PTR; i <= DESCRIPTOR_FLAT_SCRATCH_INIT; i++)
        pairs += field[i] != 0;
    return 4 * (field[DESCRIPTOR_PRIVATE_SEGMENT_BUFFER] != 0) + 2 * pairs +
           (field[DESCRIPTOR_PRIVATE_SEGMENT_SIZE] != 0);
}

unsigned descriptor_user_sgprs(const struct descriptor *descriptor)
{
    return MAX(descriptor->field[DESCRIPTOR_USER_SGPR_COUNT],
               descriptor_pointer_sgprs(descriptor) + descriptor->field[DESCRIPTOR_PRELOAD_LENGTH]);
}

unsigned descriptor_entry_offset(const struct target *target, const struct descriptor *descriptor)
{
    enum { PRELOAD_PROLOGUE_SIZE = 256 };
    bool has_prologue = (target->features & TARGET_GFX90A) && descriptor->field[DESCRIPTOR_PRELOAD_LENGTH];
    return has_prologue ? PRELOAD_PROLOGUE_SIZE : 0;
}

int descriptor_field_named(struct span name)
{
    for (int i = 0; i < DESCRIPTOR_FIELD_COUNT; i++)
        if (name.length == fields[i].length &&
            letters_match(span_end(name)[-1], fields[i].directive[name.length - 1]) &&
            span_is(name, fields[i].directive))
            return i;
    return -1;
}
