/* Accesses outside the memory that a kernel was given. */
#include "sim/findings/rules.h"
#include "sim/run/inquiry.h"

static bool is_within(const struct gpu *gpu, enum space space, uint64_t address, uint64_t size)
{
    const struct memory *memory = gpu->hierarchy.memory;
    if (space == SPACE_GLOBAL)
        return memory->is_boundless || region_holds(memory_nearest(memory, address), address, size);
    uint64_t limit = space == SPACE_LDS ? gpu->lds_limit : MAX_SCRATCH_PER_LANE;
    return size <= limit && address <= limit - size;
}

/* The caller frees it. Sets `overrun` to something that stands for the memory concerned. */
static char *describe_overrun(const struct gpu *gpu, enum space space, uint64_t address, const void **overrun)
{
    g_autofree char *place = space_describe(gpu->hierarchy.memory, space, address);
    *overrun = GUINT_TO_POINTER(space);
    if (space == SPACE_LDS)
        return g_strdup_printf("%s, but the workgroup has %u bytes of LDS", place, gpu->lds_limit);
    if (space == SPACE_SCRATCH)
        return g_strdup_printf("%s, but a lane has at most %u bytes of scratch", place, MAX_SCRATCH_PER_LANE);
    const struct region *region = memory_nearest(gpu->hierarchy.memory, address);
    if (!region_is_near(region, address))
        return g_strdup_printf("%s, which is in no buffer", place);
    *overrun = region;
    return g_strdup_printf("%s, which has %" G_GUINT64_FORMAT " bytes", place, region->size);
}

/* A buffer that is too small is one cause, however many instructions overrun it. */
static void report(struct gpu *gpu, const struct gpu_wave *wave, enum space space, unsigned lane,
                   uint64_t address, unsigned size)
{
    const void *overrun;
    g_autofree char *where = describe_overrun(gpu, space, address, &overrun);
    if (!g_hash_table_add(gpu->inquiry->faults_seen, (void *)overrun))
        return;
    const struct program *program = wave->code->program;
    const struct timed_instruction *decoded = code_at(wave->code, wave->statement);
    unsigned index = wave - wave->group->waves;
    struct finding *finding =
        finding_new(&rule_out_of_bounds, program, wave->statement, NULL, "%s accesses %u byte%s at %s",
                    decoded_opcode(decoded)->name, size, size == 1 ? "" : "s", where);
    if (decoded->operation->access.scalar)
        finding_add_note(finding, program, wave->statement, "first met in wave %u of workgroup %u", index,
                         wave->group->number);
    else
        finding_add_note(finding, program, wave->statement, "first met in work-item %u of workgroup %u",
                         index * wave->registers.lanes + lane, wave->group->number);
    inquiry_add(gpu->inquiry, wave, finding);
}

static void drop_strays(struct gpu *gpu, const struct gpu_wave *wave, struct access *access, enum space space)
{
    bool is_reported = !gpu->inquiry;
    for (unsigned i = 0; i < access->part_count; i++) {
        struct access_part *part = &access->parts[i];
        FOR_EACH_LANE(lane, part->lanes[space]) {
            if (is_within(gpu, space, part->address[lane], access->size))
                continue;
            if (!is_reported)
                report(gpu, wave, space, lane, part->address[lane], access->size);
            is_reported = true;
            part->lanes[space] &= ~(UINT64_C(1) << lane);
            for (unsigned word = access_first_word(access, i); word < access_first_word(access, i + 1);
                 word++)
                access->data.word[word][lane] = 0;
        }
    }
}

struct access_shape *bounds_check(struct gpu *gpu, struct gpu_wave *wave, struct access *access,
                                  enum space space, struct access_footprint *footprint)
{
    struct access_shape *shape = shapes_footprint(&gpu->shapes, wave->statement, access, space, footprint);
    for (const struct extent *extent = footprint->extents; extent < footprint->extents + footprint->count;
         extent++)
        if (!is_within(gpu, space, extent->start, extent->end - extent->start)) {
            drop_strays(gpu, wave, access, space);
            footprint_of(footprint, access, space);
            return NULL;
        }
    return shape;
}
