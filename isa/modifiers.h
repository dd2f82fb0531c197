/* The words that may follow an instruction's operands. */
#pragma once

/* X(identifier, spelling, syntax). A flag has the value 1; a bit list has its first item in bit 0. */
#define MODIFIER_LIST(X)                                                                      \
    X(OFFSET, "offset", NUMBER) /* ds_swizzle's swizzle(...) is given in its encoded form. */ \
    X(OFFSET0, "offset0", NUMBER)                                                             \
    X(OFFSET1, "offset1", NUMBER)                                                             \
    X(SCOPE, "scope", NAME) /* enum scope */                                                  \
    X(TH, "th", NAME)       /* The encoded hint; bit 0 makes an atomic return. */             \
    X(OFFEN, "offen", FLAG)                                                                   \
    X(IDXEN, "idxen", FLAG)                                                                   \
    X(GLC, "glc", FLAG)                                                                       \
    X(SLC, "slc", FLAG)                                                                       \
    X(DLC, "dlc", FLAG)                                                                       \
    X(SCC, "scc", FLAG)                                                                       \
    X(SC0, "sc0", FLAG)                                                                       \
    X(SC1, "sc1", FLAG)                                                                       \
    X(NT, "nt", FLAG)                                                                         \
    X(NV, "nv", FLAG)                                                                         \
    X(SCALE_OFFSET, "scale_offset", FLAG)                                                     \
    X(LDS, "lds", FLAG)                                                                       \
    X(GDS, "gds", FLAG)                                                                       \
    X(TFE, "tfe", FLAG)                                                                       \
    X(LWE, "lwe", FLAG)                                                                       \
    X(FORMAT, "format", IGNORED)                                                              \
    X(DFMT, "dfmt", NUMBER)                                                                   \
    X(NFMT, "nfmt", NUMBER)                                                                   \
    X(DMASK, "dmask", NUMBER)                                                                 \
    X(DIM, "dim", IGNORED)                                                                    \
    X(UNORM, "unorm", FLAG)                                                                   \
    X(DA, "da", FLAG)                                                                         \
    X(R128, "r128", FLAG)                                                                     \
    X(A16, "a16", FLAG)                                                                       \
    X(D16, "d16", FLAG)                                                                       \
    X(CLAMP, "clamp", FLAG)                                                                   \
    X(MUL, "mul", NUMBER)                                                                     \
    X(DIV, "div", NUMBER)                                                                     \
    X(OP_SEL, "op_sel", BITS)                                                                 \
    X(OP_SEL_HI, "op_sel_hi", BITS)                                                           \
    X(NEG_LO, "neg_lo", BITS)                                                                 \
    X(NEG_HI, "neg_hi", BITS)                                                                 \
    X(HIGH, "high", FLAG)                                                                     \
    X(BYTE_SEL, "byte_sel", NUMBER)                                                           \
    X(BITOP3, "bitop3", NUMBER)                                                               \
    X(SCALE_SEL, "scale_sel", NUMBER)                                                         \
    X(INDEX_KEY, "index_key", NUMBER)                                                         \
    X(CBSZ, "cbsz", NUMBER)                                                                   \
    X(ABID, "abid", NUMBER)                                                                   \
    X(BLGP, "blgp", NUMBER)                                                                   \
    X(NEG, "neg", BITS)                                                                       \
    X(MATRIX_A_FMT, "matrix_a_fmt", NAME) /* enum matrix_format */                            \
    X(MATRIX_B_FMT, "matrix_b_fmt", NAME)                                                     \
    X(MATRIX_A_SCALE, "matrix_a_scale", NAME)                                                 \
    X(MATRIX_B_SCALE, "matrix_b_scale", NAME)                                                 \
    X(MATRIX_A_SCALE_FMT, "matrix_a_scale_fmt", NAME)                                         \
    X(MATRIX_B_SCALE_FMT, "matrix_b_scale_fmt", NAME)                                         \
    X(MATRIX_A_REUSE, "matrix_a_reuse", FLAG)                                                 \
    X(MATRIX_B_REUSE, "matrix_b_reuse", FLAG)                                                 \
    /* The DPP controls stay together, from QUAD_PERM to DPP8. */                             \
    X(QUAD_PERM, "quad_perm", PAIRS) /* Two bits a lane. */                                   \
    X(ROW_SHL, "row_shl", NUMBER)                                                             \
    X(ROW_SHR, "row_shr", NUMBER)                                                             \
    X(ROW_ROR, "row_ror", NUMBER)                                                             \
    X(ROW_MIRROR, "row_mirror", FLAG)                                                         \
    X(ROW_HALF_MIRROR, "row_half_mirror", FLAG)                                               \
    X(ROW_SHARE, "row_share", NUMBER)                                                         \
    X(ROW_XMASK, "row_xmask", NUMBER)                                                         \
    X(ROW_BCAST, "row_bcast", NUMBER)                                                         \
    X(ROW_NEWBCAST, "row_newbcast", NUMBER)                                                   \
    X(WAVE_SHL, "wave_shl", NUMBER)                                                           \
    X(WAVE_SHR, "wave_shr", NUMBER)                                                           \
    X(WAVE_ROL, "wave_rol", NUMBER)                                                           \
    X(WAVE_ROR, "wave_ror", NUMBER)                                                           \
    X(DPP8, "dpp8", TRIPLES) /* Three bits a lane. */                                         \
    X(ROW_MASK, "row_mask", NUMBER)                                                           \
    X(BANK_MASK, "bank_mask", NUMBER)                                                         \
    X(BOUND_CTRL, "bound_ctrl", NUMBER) /* Both :0 and :1 set the bit. */                     \
    X(FI, "fi", NUMBER)                                                                       \
    X(DST_SEL, "dst_sel", NAME)       /* Bytes 0 to 3, two words, and SELECT_DWORD. */        \
    X(DST_UNUSED, "dst_unused", NAME) /* Pad, sext, and UNUSED_PRESERVE. */                   \
    X(SRC0_SEL, "src0_sel", IGNORED)                                                          \
    X(SRC1_SEL, "src1_sel", IGNORED)                                                          \
    X(DONE, "done", FLAG)                                                                     \
    X(COMPR, "compr", FLAG)                                                                   \
    X(VM, "vm", FLAG)                                                                         \
    X(ROW_EN, "row_en", FLAG)                                                                 \
    X(WAIT_EXP, "wait_exp", NUMBER)                                                           \
    X(WAIT_VDST, "wait_vdst", NUMBER)                                                         \
    X(WAIT_VA_VDST, "wait_va_vdst", NUMBER)                                                   \
    X(WAIT_VM_VSRC, "wait_vm_vsrc", NUMBER)

enum modifier_id {
#define X(identifier, spelling, syntax) MODIFIER_##identifier,
    MODIFIER_LIST(X)
#undef X
        MODIFIER_COUNT
};

enum { SELECT_DWORD = 6, UNUSED_PRESERVE = 2 };
/* What an f8f6f4 matrix holds. An MFMA gives it in cbsz for A, and in blgp for B. */
enum matrix_format { MATRIX_FP8, MATRIX_BF8, MATRIX_FP6, MATRIX_BF6, MATRIX_FP4 };
enum scale_format { SCALE_E8M0, SCALE_E5M3, SCALE_E4M3 };

enum scope { SCOPE_CU, SCOPE_SE, SCOPE_DEV, SCOPE_SYS };

/* "SCOPE_DEV" */
const char *scope_name(enum scope scope);
