/* The kernel descriptor: how a kernel asks to be launched. */
#pragma once

#include "isa/target.h"

enum { DESCRIPTOR_SIZE = 64, KERNEL_ALIGNMENT = 256 };
/* After a kernel's name, it makes that of the descriptor. */
#define DESCRIPTOR_SUFFIX ".kd"
/* On gfx9, VCC, XNACK_MASK and FLAT_SCRATCH may take this many SGPRs above those that a kernel names. */
enum { GFX9_EXTRA_SGPRS = 6 };

/* X(identifier, directive after ".amdhsa_", default, byte offset of its word, first bit, bits) */
#define DESCRIPTOR_FIELD_LIST(X)                                                                       \
    X(LDS_SIZE, "group_segment_fixed_size", 0, 0, 0, 32)                                               \
    X(SCRATCH_SIZE, "private_segment_fixed_size", 0, 4, 0, 32)                                         \
    X(KERNARG_SIZE, "kernarg_size", 0, 8, 0, 32)                                                       \
    X(ACCUM_OFFSET, "accum_offset", 0, 44, 0, 6)      /* Where AGPRs start; held here in registers. */ \
    X(SHARED_VGPRS, "shared_vgpr_count", 0, 44, 0, 4) /* In blocks of 8. */                            \
    X(TG_SPLIT, "tg_split", 0, 44, 16, 1)                                                              \
    X(VGPRS, "next_free_vgpr", 0, 48, 0, 6) /* Encoded in granules; held here in registers. */         \
    X(SGPRS, "next_free_sgpr", 0, 48, 6, 4) /* Likewise; gfx9 only. */                                 \
    X(ROUND_MODE_32, "float_round_mode_32", 0, 48, 12, 2)                                              \
    X(ROUND_MODE_16_64, "float_round_mode_16_64", 0, 48, 14, 2)                                        \
    X(DENORM_MODE_32, "float_denorm_mode_32", 0, 48, 16, 2)                                            \
    X(DENORM_MODE_16_64, "float_denorm_mode_16_64", 3, 48, 18, 2)                                      \
    X(FP16_OVERFLOW, "fp16_overflow", 0, 48, 26, 1)                                                    \
    X(WGP_MODE, "workgroup_processor_mode", 1, 48, 29, 1)                                              \
    X(MEMORY_ORDERED, "memory_ordered", 1, 48, 30, 1)                                                  \
    X(SCRATCH_OFFSET, "system_sgpr_private_segment_wavefront_offset", 0, 52, 0, 1)                     \
    X(USER_SGPR_COUNT, "user_sgpr_count", 0, 52, 1, 6)                                                 \
    X(WORKGROUP_ID_X, "system_sgpr_workgroup_id_x", 1, 52, 7, 1)                                       \
    X(WORKGROUP_ID_Y, "system_sgpr_workgroup_id_y", 0, 52, 8, 1)                                       \
    X(WORKGROUP_ID_Z, "system_sgpr_workgroup_id_z", 0, 52, 9, 1)                                       \
    X(WORKGROUP_INFO, "system_sgpr_workgroup_info", 0, 52, 10, 1)                                      \
    X(WORKITEM_ID, "system_vgpr_workitem_id", 0, 52, 11, 2)                                            \
    X(PRIVATE_SEGMENT_BUFFER, "user_sgpr_private_segment_buffer", 0, 56, 0, 1)                         \
    X(DISPATCH_PTR, "user_sgpr_dispatch_ptr", 0, 56, 1, 1)                                             \
    X(QUEUE_PTR, "user_sgpr_queue_ptr", 0, 56, 2, 1)                                                   \
    X(KERNARG_SEGMENT_PTR, "user_sgpr_kernarg_segment_ptr", 0, 56, 3, 1)                               \
    X(DISPATCH_ID, "user_sgpr_dispatch_id", 0, 56, 4, 1)                                               \
    X(FLAT_SCRATCH_INIT, "user_sgpr_flat_scratch_init", 0, 56, 5, 1)                                   \
    X(PRIVATE_SEGMENT_SIZE, "user_sgpr_private_segment_size", 0, 56, 6, 1)                             \
    X(WAVE32, "wavefront_size32", 1, 56, 10, 1)                                                        \
    X(PRELOAD_LENGTH, "user_sgpr_kernarg_preload_length", 0, 56, 16, 7) /* In words. */                \
    X(PRELOAD_OFFSET, "user_sgpr_kernarg_preload_offset", 0, 56, 23, 9)                                \
    X(DYNAMIC_STACK, "uses_dynamic_stack", 0, 56, 11, 1)

enum descriptor_field {
#define X(identifier, directive, initial, offset, shift, bits) DESCRIPTOR_##identifier,
    DESCRIPTOR_FIELD_LIST(X)
#undef X
        DESCRIPTOR_FIELD_COUNT
};

struct descriptor {
    uint32_t field[DESCRIPTOR_FIELD_COUNT];
};

struct descriptor descriptor_default(void);
struct descriptor descriptor_decode(const struct target *target, const uint8_t bytes[DESCRIPTOR_SIZE]);
/* The registers that a unit of the encoded VGPR count stands for. */
unsigned descriptor_vgpr_granule(const struct target *target, bool wave32);
bool descriptor_is_wave64(const struct target *target, const struct descriptor *descriptor);
/* The SGPRs that the enabled pointers take. Preloaded arguments follow them. */
unsigned descriptor_pointer_sgprs(const struct descriptor *descriptor);
/* All the user SGPRs, whose count text may leave to be implied. System SGPRs follow them. */
unsigned descriptor_user_sgprs(const struct descriptor *descriptor);
/* The bytes that a launch skips, which hold code that loads the arguments for firmware that cannot. */
unsigned descriptor_entry_offset(const struct target *target, const struct descriptor *descriptor);
/* The field that ".amdhsa_NAME" sets, or -1 for one that wavesim has no use for. */
int descriptor_field_named(struct span name);
