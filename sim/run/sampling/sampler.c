#include "sim/run/sampling/sampler.h"

#include "sim/run/machine/advance.h"
#include "sim/run/machine/named_barriers.h"

/* Thousands of trips round a spin loop. */
enum { MAX_INSTRUCTIONS = 40000 };
/* Waves start within 1 << N cycles of each other, for an N up to this. */
enum { MAX_START_SPREAD_BITS = 12 };

struct member {
    struct code code;
    unsigned group, index; /* Among the sampler's groups, and within that. */
    struct gpu_wave *wave;
};

struct group {
    const struct sampled_thread *first;
    unsigned size;
    struct workgroup *running;
};

struct sampler {
    struct sampled_test test;
    struct member *members; /* By thread. */
    GArray *groups;         /* struct group. A CPU thread has one to itself. */
    bool has_host;
    GRand *random;
    struct host host;
    struct gpu gpu;
    struct memory *memory; /* NULL before the first run. */
};

static struct group *group_at(const struct sampler *sampler, unsigned index)
{
    return &g_array_index(sampler->groups, struct group, index);
}

/* The number of groups if there is none. */
static unsigned find_group(const struct sampler *sampler, unsigned workgroup)
{
    unsigned index = 0;
    while (index < sampler->groups->len && (group_at(sampler, index)->first->is_host ||
                                            group_at(sampler, index)->first->workgroup != workgroup))
        index++;
    return index;
}

struct sampler *sampler_new(const struct sampled_test *test)
{
    struct sampler *sampler = g_new(struct sampler, 1);
    *sampler = (struct sampler){
        .test = *test,
        .members = g_new0(struct member, test->thread_count),
        .groups = g_array_new(FALSE, FALSE, sizeof(struct group)),
        .random = g_rand_new_with_seed(0),
        .host.system = test->machine->system,
        .host.words = g_array_new(FALSE, FALSE, sizeof(struct host_word)),
    };
    for (unsigned i = 0; i < test->thread_count; i++) {
        const struct sampled_thread *thread = &test->threads[i];
        struct member *member = &sampler->members[i];
        struct function function = {.is_kernel = true, .descriptor = descriptor_default()};
        code_init(&member->code, thread->program,
                  thread->first < thread->end ? program_function_at(thread->program, thread->first)
                                              : &function,
                  test->machine);
        member->group = thread->is_host ? sampler->groups->len : find_group(sampler, thread->workgroup);
        if (member->group == sampler->groups->len)
            g_array_append_val(sampler->groups, (struct group){thread});
        member->index = group_at(sampler, member->group)->size++;
        sampler->has_host |= thread->is_host;
    }
    return sampler;
}

static void forget_run(struct sampler *sampler)
{
    if (!sampler->memory)
        return;
    gpu_clear(&sampler->gpu);
    g_clear_pointer(&sampler->memory, memory_free);
    g_array_set_size(sampler->host.words, 0);
}

void sampler_free(struct sampler *sampler)
{
    forget_run(sampler);
    for (unsigned i = 0; i < sampler->test.thread_count; i++)
        code_clear(&sampler->members[i].code);
    g_free(sampler->members);
    g_array_unref(sampler->groups);
    g_array_unref(sampler->host.words);
    g_rand_free(sampler->random);
    g_free(sampler);
}

static void set_location(struct sampler *sampler, const struct sampled_location *location)
{
    if (location->in_lds) {
        for (unsigned i = 0; i < sampler->groups->len; i++) {
            struct flat_store *lds = &group_at(sampler, i)->running->lds;
            flat_store_reach(lds, location->address + sizeof location->initial);
            memcpy(lds->bytes + location->address, &location->initial, sizeof location->initial);
        }
        return;
    }
    memory_write(sampler->memory, location->address, &location->initial, sizeof location->initial);
    if (sampler->has_host && location->kind != MEMORY_COHERENT) {
        struct host_word word = {location->address, location->kind, location->initial};
        g_array_append_val(sampler->host.words, word);
    }
}

static void warm_caches(struct sampler *sampler, uint64_t address)
{
    for (unsigned i = 0; i < sampler->test.thread_count; i++) {
        uint32_t choices = g_rand_int(sampler->random);
        for (unsigned level = 0; level < CACHE_LEVEL_COUNT; level++)
            if (choices >> level & 1)
                hierarchy_warm(&sampler->gpu.hierarchy, sampler->members[i].wave->cu, level, address);
    }
}

static void start_thread(struct sampler *sampler, unsigned index, unsigned spread)
{
    const struct sampled_thread *thread = &sampler->test.threads[index];
    struct member *member = &sampler->members[index];
    struct workgroup *group = group_at(sampler, member->group)->running;
    struct gpu_wave *wave = member->wave = &group->waves[member->index];
    wave->number = index;
    unsigned simds = machine_simds_per_cu(sampler->test.machine);
    wave->simd = thread->cu * simds % SIMDS_PER_WGP + member->index % simds;
    wave->code = &member->code;
    wave->statement = thread->first;
    wave->end = thread->end;
    wave->state = thread->first < thread->end ? WAVE_RUNNING : WAVE_ENDING;
    wave->is_host = thread->is_host;
    wave->cycle = 1 + g_rand_int(sampler->random) % spread;
    struct descriptor descriptor = descriptor_default();
    wave_init(&wave->registers, member->code.rules.wave64, &descriptor);
    gpu_start_wave(&sampler->gpu, group, wave);

    wave_set_mask(&wave->registers, REG_EXEC, 1);
    for (const struct sampled_register *set = thread->registers;
         set < thread->registers + thread->register_count; set++)
        *wave_words(&wave->registers, set->reg) = set->value;
}

static void form_clusters(struct sampler *sampler)
{
    uint32_t left = 0;
    for (unsigned i = 0; i < sampler->groups->len; i++)
        left |= (uint32_t)!group_at(sampler, i)->first->is_host << i;
    unsigned largest = 1;
    for (uint32_t members; left; left &= ~members) {
        unsigned cluster = group_at(sampler, __builtin_ctz(left))->first->cluster;
        members = 0;
        FOR_EACH_BIT(i, left)
            members |= (uint32_t)(group_at(sampler, i)->first->cluster == cluster) << i;
        sampler->gpu.cluster_size = __builtin_popcount(members);
        largest = MAX(largest, sampler->gpu.cluster_size);
        struct workgroup *before = NULL;
        FOR_EACH_BIT(i, members) {
            cluster_join(&sampler->gpu, group_at(sampler, i)->running, before);
            before = group_at(sampler, i)->running;
        }
    }
    sampler->gpu.cluster_size = largest;
}

enum sample_end sampler_run(struct sampler *sampler, uint32_t seed)
{
    const struct sampled_test *test = &sampler->test;
    struct gpu *gpu = &sampler->gpu;
    forget_run(sampler);
    g_rand_set_seed(sampler->random, seed);
    sampler->memory = memory_new(true);
    sampler->memory->kind = MEMORY_COHERENT;
    gpu_init(gpu, test->machine, sampler->groups->len, sampler->memory,
             (struct jitter){sampler->random, true});
    sampler->host.device = sampler->memory;
    sampler->host.random = sampler->random;
    gpu->host = sampler->has_host ? &sampler->host : NULL;

    for (unsigned i = 0; i < sampler->groups->len; i++)
        group_at(sampler, i)->running = gpu_add_workgroup(gpu, i, i, group_at(sampler, i)->size);
    form_clusters(sampler);
    unsigned spread = 1U << g_rand_int_range(sampler->random, 0, MAX_START_SPREAD_BITS + 1);
    for (unsigned i = 0; i < test->thread_count; i++)
        start_thread(sampler, i, spread);
    for (unsigned i = 0; i < test->location_count; i++)
        set_location(sampler, &test->locations[i]);
    for (unsigned i = 0; i < test->location_count; i++)
        if (!test->locations[i].in_lds)
            warm_caches(sampler, test->locations[i].address);

    while (gpu_advance(gpu, MAX_INSTRUCTIONS))
        continue;
    host_settle(&sampler->host);
    return gpu->is_stopped ? SAMPLE_UNDECIDED : gpu->live_waves > 0 ? SAMPLE_HUNG : SAMPLE_FINISHED;
}

uint32_t sampler_register(struct sampler *sampler, unsigned thread, unsigned reg)
{
    return *wave_words(&sampler->members[thread].wave->registers, reg);
}

uint32_t sampler_location(struct sampler *sampler, unsigned index, unsigned workgroup)
{
    const struct sampled_location *location = &sampler->test.locations[index];
    uint32_t value = location->initial;
    unsigned group = find_group(sampler, workgroup);
    if (!location->in_lds)
        memory_read(sampler->memory, location->address, &value, sizeof value);
    else if (group < sampler->groups->len)
        memcpy(&value, group_at(sampler, group)->running->lds.bytes + location->address, sizeof value);
    return value;
}
