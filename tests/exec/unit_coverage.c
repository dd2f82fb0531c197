/* Every GFX12 instruction is understood, apart from those that docs/instructions.md lists. */
#include "isa/parser/forms.h"
#include "sim/exec/execute.h"
#include "tests/support/unit.h"

static const char not_understood[] =
    "^(image_|tbuffer_|buffer_.*_format_|ds_bvh_|ds_(param|direct)_load|v_interp_|.*_block$|"
    "global_atomic_ordered_add|v_mqsad_u32_u8|s_alloc_vgpr|s_get_barrier_state|s_rfe_)";
/* The copies and barrier cells among these are the engine's to model. */
static const char not_understood_on_gfx1250[] =
    "_async_|^(tensor_|ds_atomic_barrier_|v_swmmac_(bf16f32|.*x32_|.*iu4)|v_cvt_scale_|v_cvt_scalef32_sr_|v_"
    "cvt_sr_pk_|v_cvt_sr_.."
    "8_f16|v_perm_pk16_)";

static const struct coverage {
    const char *target;
    bool wave64;
} coverages[] = {{"gfx1201"}, {"gfx1201", true}, {"gfx1251"}};

/* An instance of a form with registers wherever they are allowed. */
static struct instruction *instance_of(const struct opcode *opcode, const struct form *form, bool wave64,
                                       struct arena *arena)
{
    struct instruction *instruction = ARENA_NEW(arena, struct instruction, 1);
    struct operand *operands = ARENA_NEW(arena, struct operand, MAX_SLOTS);
    *instruction = (struct instruction){.opcode = opcode, .operands = operands, .size = 4};
    instruction->explicit_count = instruction->operand_count = form->slot_count;
    for (unsigned i = 0; i < form->slot_count; i++) {
        const struct slot *slot = &form->slots[i];
        operands[i] = (struct operand){.kind = slot->accepts & ACCEPTS_OFF ? OPERAND_OFF : OPERAND_INTEGER,
                                       .flags = slot->access};
        if (slot->accepts & (ACCEPTS_VGPR | ACCEPTS_SGPR | ACCEPTS_MASK)) {
            operands[i].kind = OPERAND_REGISTER;
            operands[i].reg = (slot->accepts & ACCEPTS_VGPR ? REG_VGPR : REG_SGPR) + 16 * i;
            operands[i].count = slot->accepts & ACCEPTS_MASK ? 1 + wave64 : MAX(slot->width, 1);
        }
        instruction->has_result |= (slot->access & OPERAND_WRITTEN) != 0;
    }
    return instruction;
}

/* Also runs it, for the sanitizers' sake, on registers full of noise. */
static bool is_understood(struct decoder *decoder, const struct instruction *instruction, GRand *random)
{
    const struct operation *operation = decoder_prepare(decoder, instruction);
    struct descriptor descriptor = descriptor_default();
    struct wave wave;
    wave_init(&wave, decoder->wave64, &descriptor);
    for (unsigned reg = 0; reg < REG_SCC; reg++)
        wave.scalar[reg] = g_rand_int(random);
    for (unsigned index = 0; index < 4 * 16; index += 16)
        for (unsigned lane = 0; lane < wave.lanes; lane++)
            wave_vgpr(&wave, index)[lane] = g_rand_int(random);
    if (operation->accesses_memory) {
        struct access access = {0};
        ck_assert_uint_eq(access_describe(operation, &wave, &access).lanes, 0);
        if (operation->access.returns)
            access_complete(operation, &wave, access.lanes, &access.data);
    } else {
        execute(operation, &wave, 0);
    }
    wave_clear(&wave);
    return operation->understood;
}

static bool some_form_understood(struct decoder *decoder, const char *name, GRand *random)
{
    const struct mnemonic *mnemonic = mnemonic_load(decoder->program->target, name, &decoder->arena);
    unsigned understood = 0;
    for (unsigned i = 0; i < mnemonic->form_count; i++)
        understood += is_understood(
            decoder, instance_of(&mnemonic->opcode, &mnemonic->forms[i], decoder->wave64, &decoder->arena),
            random);
    /* The others are for the other wave size, or have modifiers such as tfe. */
    return understood > 0;
}

LOOP_TEST(the_instruction_set_is_covered, G_N_ELEMENTS(coverages))
{
    bool wave64 = coverages[_i].wave64;
    g_autofree char *table = NULL;
    ck_assert(g_file_get_contents("isa/parser/opcode_table.inc", &table, NULL, NULL));
    *strstr(table, "alias_rows") = '\0';
    g_auto(GStrv) words = g_strsplit(table, "\"", -1);
    g_autoptr(GRegex) excused = g_regex_new(not_understood, 0, 0, NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) wrong = g_string_new(NULL);
    struct program *program = unit_program(coverages[_i].target, "s_nop 0");
    struct decoder decoder;
    decoder_init(&decoder, program, wave64);

    unsigned count = 0;
    for (char **word = words; *word; word++) {
        const char *name = mnemonic_resolve(program->target, *word);
        if (!name || strcmp(name, *word) != 0)
            continue;
        bool expected =
            !g_regex_match(excused, name, 0, NULL) && !(wave64 && g_str_has_prefix(name, "global_load_tr"));
        expected &= !g_regex_match_simple(not_understood_on_gfx1250, name, 0, 0) ||
                    program->target->family == FAMILY_GFX120X;
        if (some_form_understood(&decoder, name, random) != expected)
            g_string_append_printf(wrong, " %s", name);
        count++;
    }
    ck_assert_msg(!wrong->len, "%.3000s", wrong->str);
    ck_assert_uint_gt(count, 1200);
    decoder_clear(&decoder);
    program_free(program);
}

TEST(other_targets_are_refused)
{
    struct program *program = unit_program("gfx1100", "v_mov_b32 v0, 1");
    struct decoder decoder;
    decoder_init(&decoder, program, false);
    struct descriptor descriptor = descriptor_default();
    struct wave wave;
    wave_init(&wave, false, &descriptor);
    ck_assert_int_eq(execute(decoder_operation(&decoder, 0), &wave, 0).outcome, OUTCOME_UNSUPPORTED);
    wave_clear(&wave);
    decoder_clear(&decoder);
    program_free(program);
}
