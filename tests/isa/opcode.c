#include "isa/classify.h"
#include "isa/register_uses.h"
#include "tests/support/unit.h"

static const struct {
    const char *names[3];
    enum stem stem, operation;
    enum type type;
    unsigned relation;
} meanings[] = {
    {{"s_addc_u32", "s_add_co_ci_u32", "v_addc_co_u32"}, STEM_ADD_CARRY, STEM_OTHER, U32},
    {{"v_add_u32", "v_add_nc_u32", "v_dual_add_nc_u32"}, STEM_ADD, STEM_OTHER, U32},
    {{"s_andn2_saveexec_b64", "s_and_not1_saveexec_b64"}, STEM_SAVEEXEC, STEM_AND_NOT1, U64},
    {{"s_cmp_lg_i32", "v_cmp_ne_i32"}, STEM_CMP, STEM_OTHER, I32, RELATION_LESS | RELATION_GREATER},
    {{"v_cmpx_nge_f16"}, STEM_CMPX, STEM_OTHER, F16, RELATION_LESS | RELATION_UNORDERED},
    {{"global_atomic_smax_x2", "flat_atomic_max_i64", "ds_max_rtn_i64"}, STEM_ATOMIC, STEM_MAX, I64},
    {{"ds_wrxchg2st64_rtn_b32", "buffer_atomic_swap"}, STEM_ATOMIC, STEM_SWAP, U32},
    {{"v_pk_mov_b32"}, STEM_PACKED_MOV, STEM_OTHER, U32},
};

TEST(every_spelling_has_one_meaning)
{
    for (size_t i = 0; i < G_N_ELEMENTS(meanings); i++) {
        for (size_t k = 0; k < G_N_ELEMENTS(meanings[i].names) && meanings[i].names[k]; k++) {
            struct opcode opcode = opcode_classify(meanings[i].names[k]);
            ck_assert_msg(opcode.stem == meanings[i].stem && opcode.operation == meanings[i].operation &&
                              opcode.type == meanings[i].type && opcode.relation == meanings[i].relation,
                          "%s", opcode.name);
        }
    }
}

TEST(accesses_and_matrices_have_shapes)
{
    static const struct {
        const char *name;
        struct access_shape access;
    } accesses[] = {
        {"global_load_sbyte_d16_hi", {1, 1, 0}}, {"s_load_dwordx16", {64, 1, 0}},
        {"ds_read2st64_b64", {8, 2, 512}},       {"ds_store_2addr_b32", {4, 2, 4}},
        {"ds_pk_add_rtn_f16", {4, 1, 0}},        {"ds_read_b96_tr_b6", {12, 1, 0}},
        {"buffer_load_format_xy", {0, 1, 0}},    {"ds_bpermute_b32", {0, 0, 0}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(accesses); i++) {
        struct opcode opcode = opcode_classify(accesses[i].name);
        ck_assert_mem_eq(&opcode.access, &accesses[i].access, sizeof opcode.access);
    }
    struct opcode product = opcode_classify("v_mfma_f32_32x32x8bf16_1k");
    ck_assert(product.matrix.m == 32 && product.matrix.n == 32 && product.matrix.k == 8);
    ck_assert(product.stem == STEM_MFMA && product.type == F32 && product.source_type == BF16);
}

TEST(uses_cover_both_halves_and_hidden_masks)
{
    struct program *program = unit_program(NULL, "v_dual_mov_b32 v0, v1 :: v_dual_cndmask_b32 v3, v4, v6");
    const struct instruction *pair = program->statements[0].instruction;
    ck_assert(instruction_uses(pair, false, OPERAND_WRITTEN, REG_VGPR + 3, 1));
    ck_assert(!instruction_uses(pair, false, OPERAND_WRITTEN, REG_VGPR + 1, 2));
    ck_assert(instruction_uses(pair, true, OPERAND_READ, REG_VCC + 1, 1));
    ck_assert(!instruction_uses(pair, false, OPERAND_READ, REG_VCC + 1, 1));
    program_free(program);
}
