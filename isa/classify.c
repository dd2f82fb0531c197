#include "isa/classify.h"

#include "isa/mnemonic_words.h"

#include <string.h>

/* A pattern is alternatives joined by '|', each of which must match the start of the name. In them '*' is any
 * run of letters and '$' is the end. The first row that matches decides, except among the traits. */
struct pattern_row {
    const char *pattern;
    unsigned value;
};

static const struct pattern_row units[] = {
    {"v_", UNIT_VALU},
    {"s_load|s_store|s_buffer|s_scratch|s_atomic|s_dcache|s_prefetch|s_mem|s_atc|s_gl1|s_get_waveid",
     UNIT_SMEM},
    {"s_waitcnt_*cnt|s_sendmsg_rtn|s_sleep_var|s_cbranch_join|s_cbranch_*_fork", UNIT_SALU},
    {"s_wait|s_nop|s_endpgm|s_branch|s_cbranch|s_barrier$|s_barrier_wait|s_barrier_leave|s_sendmsg|s_sleep|"
     "s_monitor_sleep|s_setprio|s_sethalt|s_setkill|s_trap|s_clause|s_delay_alu|s_code_end|s_icache|s_wakeup$"
     "|"
     "s_incperf|s_decperf|s_ttracedata|s_round_mode|s_denorm_mode|s_inst_prefetch|s_set_inst_prefetch|"
     "s_set_vgpr_msb|s_set_gpr_idx_off|s_set_gpr_idx_mode",
     UNIT_CONTROL},
    {"s_", UNIT_SALU},
    {"ds_param_load|ds_direct_load|lds_", UNIT_LDS_DIRECT},
    {"ds_", UNIT_DS},
    {"buffer_|tbuffer_", UNIT_BUFFER},
    {"image_", UNIT_IMAGE},
    {"global_|cluster_", UNIT_GLOBAL},
    {"scratch_", UNIT_SCRATCH},
    {"flat_", UNIT_FLAT},
    {"exp", UNIT_EXPORT},
    {"tensor_", UNIT_TENSOR},
    {"", UNIT_NONE},
};

static const struct pattern_row valu_actions[] = {
    {"v_wmma|v_swmmac|v_mfma|v_smfmac", ACTION_MATRIX},
    {"v_dot", ACTION_DOT},
    {"v_illegal", ACTION_END},
    {"v_rcp|v_rsq|v_sqrt|v_exp|v_log|v_sin|v_cos|v_tanh|v_s_", ACTION_TRANSCENDENTAL},
    {"*_f64", ACTION_DOUBLE},
    {"", ACTION_COMPUTE},
};

static const struct pattern_row scalar_actions[] = {
    {"s_wait_event", ACTION_COMPUTE},
    {"s_wait", ACTION_WAIT},
    {"s_endpgm|s_code_end|s_rfe", ACTION_END},
    {"s_branch", ACTION_JUMP},
    {"s_cbranch_join|s_cbranch_*_fork", ACTION_UNKNOWN},
    {"s_cbranch|s_subvector_loop", ACTION_BRANCH},
    {"s_call", ACTION_CALL},
    {"s_setpc|s_set_pc", ACTION_INDIRECT_JUMP},
    {"s_swappc|s_swap_pc", ACTION_INDIRECT_CALL},
    {"s_add_pc", ACTION_RELATIVE_JUMP},
    {"s_getpc|s_get_pc", ACTION_GET_PC},
    {"s_sendmsg", ACTION_MESSAGE},
    {"s_barrier$", ACTION_BARRIER},
    {"s_barrier_signal", ACTION_BARRIER_SIGNAL},
    {"s_barrier_wait", ACTION_BARRIER_WAIT},
    {"s_get_barrier_state|s_barrier_leave", ACTION_BARRIER_STATE},
    {"s_setreg", ACTION_SET_MODE},
    {"s_set_vgpr_msb", ACTION_SET_VGPR_MSB},
    {"", ACTION_COMPUTE},
};

static const struct pattern_row ds_actions[] = {
    {"ds_atomic_async_barrier_arrive", ACTION_ASYNC_ARRIVE},
    {"ds_*permute|ds_swizzle|ds_nop|ds_gws|ds_ordered_count|ds_*_gs_reg", ACTION_NO_ACCESS},
    {"ds_load|ds_read", ACTION_LOAD},
    {"ds_store_|ds_write", ACTION_STORE},
    {"", ACTION_ATOMIC},
};

static const struct pattern_row memory_actions[] = {
    {"*async_to_lds|tensor_load", ACTION_ASYNC_TO_LDS},
    {"*async_from_lds|tensor_store", ACTION_ASYNC_FROM_LDS},
    {"*_load_lds", ACTION_COPY_TO_LDS},
    {"*prefetch|s_atc", ACTION_PREFETCH},
    {"image_sample|image_gather|image_get_lod|image_msaa_load", ACTION_SAMPLE},
    {"image_bvh", ACTION_BVH},
    {"*_atomic", ACTION_ATOMIC},
    {"*_load|image_get_resinfo", ACTION_LOAD},
    {"*_store", ACTION_STORE},
    {"global_wbinv", ACTION_WRITE_BACK_INVALIDATE},
    {"*inv|s_dcache_discard", ACTION_INVALIDATE},
    {"*_wb", ACTION_WRITE_BACK},
    {"", ACTION_NO_ACCESS},
};

static const struct pattern_row traits[] = {
    {"*_movrel|v_swaprel|s_set_gpr_idx_on", OPCODE_INDEXED},
    {"*load*d16_hi|ds_read*d16_hi", OPCODE_WRITES_HIGH},
    {"*load_d16_b|*load_d16_u|*load_d16_i|*load_d16_format_x$|*load_format_d16_x$|*load*_d16$|ds_read*_d16$",
     OPCODE_WRITES_LOW},
    {"image_sample$|image_sample_l$|image_sample_lz$", OPCODE_POINT_SAMPLE},
    {"s_movk|s_cmovk|s_cmpk|s_addk|s_mulk|s_getreg|s_setreg_b32|s_call|s_waitcnt|s_version|s_sendmsg|s_"
     "subvector",
     OPCODE_NO_LITERAL},
    {"image_bvh8|image_bvh_dual", OPCODE_UPDATES_RAY},
    {"v_interp", OPCODE_INTERPOLATES},
    {"v_dual", OPCODE_DUAL},
    {"v_cvt_f64|v_cmp|v_fmac_f64|v_fmamk_f64|v_fmaak_f64|v_dual", OPCODE_MAIN_PIPELINE},
    {"s_trap|s_getreg|s_setreg|s_sendmsg|s_barrier_signal|s_barrier_wait", OPCODE_ENDS_REPLAY},
    {"image_gather|image_msaa_load", OPCODE_FOUR_CHANNELS},
    {"*d16_hi", OPCODE_D16_HIGH},
    {"s_buffer", OPCODE_SCALAR_BUFFER},
    {"cluster_load", OPCODE_MULTICAST},
    {"v_s_", OPCODE_SCALAR_RESULT},
    {"v_fma_f32|v_fma_f16|v_fmac_f32|v_fmac_f16|v_fmaak_f32|v_fmaak_f16|v_fmamk_f32|v_fmamk_f16|v_fma*_dx9|"
     "v_mul_f32|v_mul_f16|v_mul_dx9|v_add_f32|v_add_f16|v_sub_f32|v_sub_f16|v_subrev_f32|v_subrev_f16|"
     "v_max_num_f32|v_max_num_f16|v_min_num_f32|v_min_num_f16|v_mov_b32|v_mov_b16|v_cndmask|v_dot2_",
     OPCODE_EITHER_ALU},
};

static const struct pattern_row valu_rates[] = {
    {"v_wmma*16$|v_swmmac*16$|v_mfma*16$|v_mfma*16_1k|v_smfmac*16$", RATE_MATRIX_16_BIT},
    {"v_wmma|v_swmmac|v_mfma|v_smfmac", RATE_MATRIX_OTHER},
    {"*_f64", RATE_DOUBLE},
    {"v_lshlrev_b64|v_lshrrev_b64|v_ashrrev_i64", RATE_HALF},
    {"v_mul_lo_u32|v_mul_hi_u32$|v_mul_hi_i32$|v_mad*_u64_u32|v_mad*_i64_i32|v_qsad|v_mqsad", RATE_QUARTER},
    {"", RATE_FULL},
};

static bool matches_alternative(const char *pattern, const char *name)
{
    for (; *pattern && *pattern != '|'; pattern++, name++) {
        if (*pattern == '$')
            return *name == '\0';
        if (*pattern == '*') {
            /* A letter always follows, so only the places where that stands need trying. */
            while ((name = strchr(name, pattern[1])) && !matches_alternative(pattern + 1, name))
                name++;
            return name != NULL;
        }
        if (*pattern != *name)
            return false;
    }
    return true;
}

static bool matches(const char *pattern, const char *name)
{
    while (!matches_alternative(pattern, name)) {
        pattern = strchr(pattern, '|');
        if (!pattern)
            return false;
        pattern++;
    }
    return true;
}

static unsigned look_up(const struct pattern_row *row, const char *name)
{
    while (!matches(row->pattern, name))
        row++;
    return row->value;
}

static enum action action_of(enum unit unit, const char *name)
{
    switch (unit) {
    case UNIT_VALU:
        return look_up(valu_actions, name);
    case UNIT_CONTROL:
    case UNIT_SALU:
        return look_up(scalar_actions, name);
    case UNIT_DS:
        return look_up(ds_actions, name);
    case UNIT_EXPORT:
        return ACTION_NO_ACCESS;
    default:
        return look_up(memory_actions, name);
    }
}

struct opcode opcode_classify(const char *name)
{
    struct opcode opcode = {.name = name, .unit = look_up(units, name)};
    opcode.action = action_of(opcode.unit, name);
    for (size_t i = 0; i < sizeof traits / sizeof *traits; i++)
        if (matches(traits[i].pattern, name))
            opcode.traits |= traits[i].value;
    if (opcode.unit == UNIT_VALU)
        opcode.rate = look_up(valu_rates, name);
    if (opcode.action == ACTION_TRANSCENDENTAL && opcode.rate == RATE_FULL)
        opcode.rate = RATE_TRANSCENDENTAL;
    mnemonic_read_words(&opcode);
    return opcode;
}
