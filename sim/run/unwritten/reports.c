#include "sim/run/unwritten/reports.h"

#include "isa/allocation.h"
#include "isa/register_uses.h"
#include "sim/run/launch/work_item_names.h"
#include "sim/run/observers/locations.h"

static const char *const subjects[] = {
    [SPACE_GLOBAL] = "global", [SPACE_LDS] = "LDS", [SPACE_SCRATCH] = "scratch", [NO_SPACE] = "register"};

void reports_init(struct unwritten_reports *reports, struct run_log *log,
                  const struct prepared_launch *launch)
{
    *reports = (struct unwritten_reports){log, launch, g_hash_table_new(NULL, NULL)};
}

void reports_clear(struct unwritten_reports *reports)
{
    g_hash_table_unref(reports->by_origin);
}

static bool once_held_workgroup(const struct function *kernel, unsigned reg)
{
    const uint32_t *field = kernel->descriptor.field;
    unsigned ids = field[DESCRIPTOR_WORKGROUP_ID_X] + field[DESCRIPTOR_WORKGROUP_ID_Y] +
                   field[DESCRIPTOR_WORKGROUP_ID_Z];
    return reg - descriptor_user_sgprs(&kernel->descriptor) < ids;
}

/* hipBLASLt's kernels work on the SGPR that held their workgroup's number before GFX12, with branches, and
 * only then overwrite it from ttmp9. */
static bool is_leftover(const struct launch *launch, struct unwritten_origin origin)
{
    if (origin.space != NO_SPACE || !once_held_workgroup(launch->kernel, origin.address))
        return false;
    for (uint32_t i = origin.statement; i < launch->kernel->end; i++) {
        const struct instruction *instruction = launch->program->statements[i].instruction;
        if (instruction_uses(instruction, false, OPERAND_WRITTEN, origin.address, 1) &&
            instruction_uses(instruction, false, OPERAND_READ, TTMP_WORKGROUP_YZ, 3))
            return true;
    }
    return false;
}

/* Why a register that earlier GPUs set, or that this one can, is not set; NULL for any other. */
static const char *launch_advice(const struct function *kernel, unsigned reg)
{
    if (once_held_workgroup(kernel, reg))
        return "GFX12 passes the workgroup's X in ttmp9, and its Y and Z in ttmp7, not in SGPRs";
    if (reg > REG_VGPR && reg <= REG_VGPR + kernel->descriptor.field[DESCRIPTOR_WORKITEM_ID])
        return "GFX12 packs the work-item's X, Y and Z into v0, ten bits each";
    return reg == TTMP_WORKGROUP_YZ ? "ttmp7 is set only if the descriptor asks for the workgroup's Y or Z"
                                    : NULL;
}

/* The caller frees it. */
static char *describe_origin(const struct unwritten_reports *reports, struct unwritten_origin origin)
{
    if (origin.space == NO_SPACE)
        return g_strdup(register_name(origin.address, 1).text);
    return location_describe(reports->log->program, origin.statement, reports->launch->launch.memory,
                             origin.space, origin.address);
}

static void add_notes(const struct unwritten_reports *reports, struct finding *finding,
                      const struct gpu_wave *wave, struct unwritten_origin origin, uint64_t lanes)
{
    const struct program *program = reports->log->program;
    g_autofree char *place = describe_origin(reports, origin);
    const char *advice =
        origin.space == NO_SPACE ? launch_advice(reports->launch->launch.kernel, origin.address) : NULL;
    finding_add_note(finding, program, origin.statement, "%s reads %s here; %s",
                     program_mnemonic(program, origin.statement), place,
                     advice ? advice : "a GPU has whatever was left there, where wavesim has zero");
    g_autofree char *first = launch_first_met(reports->launch, wave->group->number, wave_index(wave), lanes);
    finding_add_note(finding, program, wave->statement, "%s", first);
}

void report_unwritten_use(struct unwritten_reports *reports, const struct gpu_wave *wave,
                          enum unwritten_use use, struct unwritten_origin origin, uint64_t lanes)
{
    static const char *const uses[] = {
        [USE_BRANCH] = "decides what runs next by a value",
        [USE_ADDRESS] = "takes its address from a value",
        [USE_UPDATE] = "updates a value",
        [USE_STORE] = "writes a value to global memory",
        [USE_PART_OF_STORE] = "writes data to global memory of which a part, perhaps padding, is a value",
    };
    const struct program *program = reports->log->program;
    /* Sizes that were assumed to be zero can skip the loop that fills an array. */
    bool is_mild = use == USE_PART_OF_STORE ||
                   (origin.space != NO_SPACE && launch_assumes_arguments(&reports->launch->launch));
    const struct finding *earlier =
        g_hash_table_lookup(reports->by_origin, GUINT_TO_POINTER(origin.statement + 1));
    if (earlier && (is_mild || earlier->severity == SEVERITY_ERROR))
        return;
    is_mild |= use == USE_BRANCH && is_leftover(&reports->launch->launch, origin);
    if (earlier && is_mild)
        return;
    if (earlier)
        g_ptr_array_remove(reports->log->findings, (void *)earlier);
    g_autofree char *place = describe_origin(reports, origin);
    struct finding *finding = finding_new(&rule_unwritten_value, program, wave->statement, NULL,
                                          "%s %s that comes from %s, which nothing has written",
                                          program_mnemonic(program, wave->statement), uses[use], place);
    finding->subjects = g_strdup(subjects[origin.space]);
    add_notes(reports, finding, wave, origin, lanes);
    finding->severity = is_mild ? SEVERITY_WARNING : SEVERITY_ERROR;
    g_hash_table_insert(reports->by_origin, GUINT_TO_POINTER(origin.statement + 1),
                        run_log_add(reports->log, wave, finding));
}

void report_unallocated(struct unwritten_reports *reports, const struct gpu_wave *wave, unsigned vgpr,
                        uint32_t freed_by)
{
    const struct program *program = reports->log->program;
    struct register_limit limit = allocation_of(program->target, reports->launch->launch.kernel).vgprs;
    unsigned most = target_vgprs(program->target);
    bool is_in_block = freed_by == NO_STATEMENT && vgpr < MIN(limit.granted, most);
    bool *is_reported = is_in_block ? &reports->has_allocation_warning : &reports->has_allocation_error;
    if (*is_reported)
        return;
    *is_reported = true;
    g_autofree char *why =
        freed_by != NO_STATEMENT
            ? g_strdup("after the wave has given its VGPRs back")
            : g_strdup_printf("but the kernel's descriptor asks for %u VGPRs", MIN(limit.asked, most));
    struct finding *finding =
        finding_new(&rule_unallocated_register, program, wave->statement, NULL, "%s uses v%u %s",
                    program_mnemonic(program, wave->statement), vgpr, why);
    if (freed_by != NO_STATEMENT)
        finding_add_note(finding, program, freed_by, "MSG_DEALLOC_VGPRS is sent here");
    if (is_in_block) {
        finding_add_note(finding, program, wave->statement,
                         "it works only where the GPU rounds that up to %u", limit.granted);
        finding->severity = SEVERITY_WARNING;
    }
    run_log_add(reports->log, wave, finding);
}

void report_trap_write(struct unwritten_reports *reports, const struct gpu_wave *wave, unsigned reg)
{
    const struct program *program = reports->log->program;
    if (g_hash_table_contains(reports->by_origin, GUINT_TO_POINTER(wave->statement + 1)))
        return;
    struct finding *finding =
        finding_new(&rule_unallocated_register, program, wave->statement, NULL,
                    "%s writes %s, which only a trap handler can; the register keeps its value",
                    program_mnemonic(program, wave->statement), register_name(reg, 1).text);
    finding->severity = SEVERITY_WARNING;
    g_hash_table_insert(reports->by_origin, GUINT_TO_POINTER(wave->statement + 1),
                        run_log_add(reports->log, wave, finding));
}

void unwritten_yield_to_races(GPtrArray *findings)
{
    bool has_race = false;
    for (unsigned i = 0; i < findings->len; i++) {
        const struct finding *finding = findings->pdata[i];
        has_race |= finding->rule == &rule_lds_race && finding->severity == SEVERITY_ERROR;
    }
    for (unsigned i = findings->len; has_race && i--;) {
        const struct finding *finding = findings->pdata[i];
        if (finding->rule == &rule_unwritten_value && !g_strcmp0(finding->subjects, subjects[SPACE_LDS]))
            g_ptr_array_remove_index(findings, i);
    }
}
