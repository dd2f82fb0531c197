#include "sim/run/launch/arguments.h"

#include "base/rounding.h"
#include "sim/run/figures.h"
#include "sim/run/launch/service_areas.h"

/* 4 GiB apart at least, so that a 32-bit count read from the low half of an assumed pointer is zero. */
#define FIRST_BUFFER_ADDRESS LAUNCH_AREAS_END

enum {
    LDS_POINTER_BYTES = 4,
    LDS_ALIGNMENT = 16,
    ASSUMED_POINTERS = 32,
    MAX_ARGUMENTS = 1024,
    MAX_KERNARG_BYTES = MIB,
    KERNARG_PADDING = 256, /* Compilers widen the last scalar load. */
    QUEUE_BYTES = 256,
};

/* hsa_kernel_dispatch_packet_t */
struct dispatch_packet {
    uint16_t header, dimensions;
    uint16_t workgroup_size[3], reserved;
    uint32_t grid_size[3];
    uint32_t private_segment_size, group_segment_size;
    uint64_t kernel_object, kernarg_address, reserved_too, completion_signal;
};

struct argument_builder {
    const struct launch *launch;
    const struct kernel_metadata *metadata;
    struct launch_layout *layout;
    GByteArray *kernarg;
    uint64_t lds_used;
    bool lds_is_sized; /* By the user. */
};

static const struct kernel_argument *declared_at(const struct kernel_metadata *metadata, unsigned index)
{
    return &g_array_index(metadata->arguments, struct kernel_argument, index);
}

enum type argument_type_of(const struct kernel_argument *declared)
{
    static const struct {
        const char *name;
        enum type type;
    } names[] = {{"char", I8},  {"uchar", U8},  {"short", I16}, {"ushort", U16},
                 {"int", I32},  {"uint", U32},  {"long", I64},  {"ulong", U64},
                 {"half", F16}, {"float", F32}, {"double", F64}};
    const char *name = declared->type_name ? declared->type_name : "";
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (span_is((struct span){name, strcspn(name, "0123456789* ")}, names[i].name))
            return names[i].type;
    return NO_TYPE;
}

static const char *example_for(const struct kernel_argument *declared)
{
    enum type type = argument_type_of(declared);
    bool is_float = type_is_float(type) && type_bits(type) / 8 == declared->size;
    if (argument_kind_of(declared) != ARGUMENT_VALUE)
        return argument_kind_of(declared) == ARGUMENT_LDS ? "local:BYTES" : "buffer:BYTES or buffer:@FILE";
    switch (declared->size) {
    case 1:
        return "u8:N or i8:N";
    case 2:
        return is_float ? "f16:X" : "u16:N, i16:N or f16:X";
    case 4:
        return is_float ? "f32:X" : "u32:N, i32:N or f32:X";
    case 8:
        return is_float ? "f64:X" : "u64:N, i64:N or f64:X";
    default:
        return "bytes:@FILE";
    }
}

G_GNUC_PRINTF(3, 4)
static bool complain(const struct argument_builder *builder, struct problems *problems, const char *format,
                     ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_vprintf(text, format, arguments);
    va_end(arguments);
    problems_add(problems, builder->launch->program->path, "%s", text->str);

    for (unsigned i = 0, index = 0; builder->metadata && i < builder->metadata->arguments->len; i++) {
        const struct kernel_argument *declared = declared_at(builder->metadata, i);
        if (argument_is_hidden(declared))
            continue;
        g_string_printf(text, "%s %s", declared->type_name ? declared->type_name : "",
                        declared->name ? declared->name : "");
        g_autofree char *title = text_printable(span_trim(span_of(text->str)));
        struct problem *problem = &problems->kept[problems->count - 1];
        g_autofree char *before = problem->message;
        problem->message =
            g_strdup_printf("%s%s\n  %u: %s%s%u bytes: %s", before, index == 0 ? "; it takes:" : "", index,
                            title, *title ? ", " : "", declared->size, example_for(declared));
        index++;
    }
    return false;
}

static void put(struct argument_builder *builder, uint32_t offset, const void *bytes, size_t size)
{
    size_t known = builder->kernarg->len;
    if (offset + size > known) {
        g_byte_array_set_size(builder->kernarg, offset + size);
        memset(builder->kernarg->data + known, 0, offset + size - known);
    }
    if (bytes && size > 0)
        memcpy(builder->kernarg->data + offset, bytes, size);
}

static void put_number(struct argument_builder *builder, uint32_t offset, uint64_t number, size_t size)
{
    put(builder, offset, &number, MIN(size, sizeof number));
}

static void put_buffer(struct argument_builder *builder, uint32_t offset, unsigned index, const char *name,
                       const struct argument *argument)
{
    g_autofree char *printable = name ? text_printable(span_of(name)) : NULL;
    struct region region = {
        .address = FIRST_BUFFER_ADDRESS + (builder->launch->memory->places_given + index) * 2 * REGION_REACH,
        .size = argument->size,
        .initial = argument->bytes ? g_bytes_ref(argument->bytes) : NULL,
        .name = name ? g_strdup_printf("argument %u (%s)", index, printable)
                     : g_strdup_printf("argument %u", index),
        .argument = (int)index,
    };
    memory_map(builder->launch->memory, region);
    put_number(builder, offset, region.address, POINTER_BYTES);
}

static void put_argument(struct argument_builder *builder, const struct kernel_argument *declared,
                         unsigned index, const struct argument *argument)
{
    if (argument->kind == ARGUMENT_VALUE) {
        put(builder, declared->offset, argument->bytes ? g_bytes_get_data(argument->bytes, NULL) : NULL,
            argument->size);
    } else if (argument_kind_of(declared) == ARGUMENT_LDS) {
        builder->lds_used = round_up(builder->lds_used, MAX(declared->pointee_align, LDS_ALIGNMENT));
        put_number(builder, declared->offset, builder->lds_used, declared->size);
        builder->lds_used += argument->size;
        builder->lds_is_sized = true;
    } else {
        put_buffer(builder, declared->offset, index, declared->name, argument);
    }
}

/* A pointer may be given as a number, a 64-bit value as a buffer, and LDS as a buffer with no contents. */
static bool suits(const struct kernel_argument *declared, const struct argument *argument)
{
    if (argument_kind_of(declared) == ARGUMENT_LDS)
        return argument->kind != ARGUMENT_VALUE && !argument->bytes;
    if (argument->kind == ARGUMENT_BUFFER)
        return declared->size == POINTER_BYTES;
    return argument->kind == ARGUMENT_VALUE && argument->size == declared->size;
}

static unsigned count_declared(const struct kernel_metadata *metadata, bool only_lds)
{
    unsigned count = 0;
    for (unsigned i = 0; i < metadata->arguments->len; i++)
        count += !argument_is_hidden(declared_at(metadata, i)) &&
                 (!only_lds || argument_kind_of(declared_at(metadata, i)) == ARGUMENT_LDS);
    return count;
}

static bool put_declared(struct argument_builder *builder, struct problems *problems)
{
    const struct launch *launch = builder->launch;
    const struct kernel_metadata *metadata = builder->metadata;
    unsigned count = count_declared(metadata, false);
    if (!launch_assumes_arguments(launch) && launch->argument_count != count)
        return complain(builder, problems, "%s has %u argument%s, but --arg gives %u", launch->kernel->title,
                        count, plural(count), launch->argument_count);
    uint64_t lds_left = target_workgroup_lds(launch->program->target) -
                        MIN(target_workgroup_lds(launch->program->target), round_up(builder->lds_used, KIB));
    uint64_t lds_share = lds_left / MAX(1, count_declared(metadata, true)) / KIB * KIB;

    for (unsigned i = 0, index = 0; i < metadata->arguments->len; i++) {
        const struct kernel_argument *declared = declared_at(metadata, i);
        if (argument_is_hidden(declared))
            continue;
        const uint64_t sizes[] = {[ARGUMENT_VALUE] = declared->size,
                                  [ARGUMENT_BUFFER] = MAX_BUFFER_BYTES,
                                  [ARGUMENT_LDS] = lds_share};
        struct argument assumed = {argument_kind_of(declared), sizes[argument_kind_of(declared)]};
        const struct argument *argument = launch->argument_count > 0 ? &launch->arguments[index] : &assumed;
        if (argument != &assumed && !suits(declared, argument))
            return complain(builder, problems, "'%s' does not suit argument %u of %s", argument->text, index,
                            launch->kernel->title);
        builder->layout->values_assumed |= argument == &assumed && assumed.kind == ARGUMENT_VALUE;
        put_argument(builder, declared, index++, argument);
    }
    return true;
}

/* With no metadata, arguments follow each other at their natural alignment. */
static void put_undeclared(struct argument_builder *builder)
{
    const struct launch *launch = builder->launch;
    for (unsigned i = 0; i < (launch_assumes_arguments(launch) ? ASSUMED_POINTERS : launch->argument_count);
         i++) {
        const struct argument assumed = {ARGUMENT_BUFFER, MAX_BUFFER_BYTES};
        const struct argument *argument = launch->argument_count > 0 ? &launch->arguments[i] : &assumed;
        static const char *const value_kinds[] = {[ARGUMENT_VALUE] = "by_value",
                                                  [ARGUMENT_BUFFER] = "global_buffer",
                                                  [ARGUMENT_LDS] = "dynamic_shared_pointer"};
        const uint64_t sizes[] = {[ARGUMENT_VALUE] = argument->size,
                                  [ARGUMENT_BUFFER] = POINTER_BYTES,
                                  [ARGUMENT_LDS] = LDS_POINTER_BYTES};
        uint32_t size = sizes[argument->kind];
        struct kernel_argument declared = {
            .value_kind = (char *)value_kinds[argument->kind],
            .offset = round_up(builder->kernarg->len, CLAMP(size & -size, 1, POINTER_BYTES)),
            .size = size,
        };
        put_argument(builder, &declared, i, argument);
    }
}

static unsigned dimensions_of(const struct launch *launch)
{
    unsigned dimensions = 3;
    while (dimensions > 1 && launch->grid[dimensions - 1] == 1 && launch->block[dimensions - 1] == 1)
        dimensions--;
    return dimensions;
}

static uint64_t service_area(const struct launch *launch, const char *kind)
{
    if (g_str_equal(kind, "hidden_hostcall_buffer"))
        return service_map_mailbox(launch->memory);
    if (g_str_equal(kind, "hidden_printf_buffer"))
        return service_map_printf_buffer(launch->memory);
    if (g_str_equal(kind, "hidden_heap_v1"))
        return service_map_heap(launch->memory);
    if (g_str_equal(kind, "hidden_multigrid_sync_arg") && !launch->has_no_grid_sync)
        return service_map_grid_barrier(launch->memory, launch->grid[0] * launch->grid[1] * launch->grid[2]);
    return 0;
}

/* Offsets and remainders are zero. */
static void put_hidden(struct argument_builder *builder, const struct kernel_argument *declared)
{
    const struct launch *launch = builder->launch;
    const struct {
        const char *kind;
        uint64_t value;
    } values[] = {
        {"hidden_block_count_x", launch->grid[0]},
        {"hidden_block_count_y", launch->grid[1]},
        {"hidden_block_count_z", launch->grid[2]},
        {"hidden_group_size_x", launch->block[0]},
        {"hidden_group_size_y", launch->block[1]},
        {"hidden_group_size_z", launch->block[2]},
        {"hidden_grid_dims", dimensions_of(launch)},
        {"hidden_dynamic_lds_size",
         builder->lds_used - launch->kernel->descriptor.field[DESCRIPTOR_LDS_SIZE]},
        {"hidden_shared_base", SHARED_APERTURE},
        {"hidden_private_base", PRIVATE_APERTURE},
        {"hidden_queue_ptr", QUEUE_ADDRESS},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        if (g_str_equal(values[i].kind, declared->value_kind))
            put_number(builder, declared->offset, values[i].value, declared->size);
    uint64_t area = service_area(launch, declared->value_kind);
    if (area)
        put_number(builder, declared->offset, area, declared->size);
}

/* A kernel that declares no LDS, or says that it takes more at launch, cannot be held to what it declares. */
static bool takes_dynamic_lds(const struct argument_builder *builder)
{
    for (unsigned i = 0; builder->metadata && i < builder->metadata->arguments->len; i++)
        if (g_str_equal(declared_at(builder->metadata, i)->value_kind, "hidden_dynamic_lds_size"))
            return true;
    return builder->launch->kernel->descriptor.field[DESCRIPTOR_LDS_SIZE] == 0;
}

static void map_constant(struct memory *memory, uint64_t address, const char *name, const void *bytes,
                         size_t size, bool is_constant)
{
    memory_map(memory, (struct region){address, size, bytes ? g_bytes_new(bytes, size) : NULL, g_strdup(name),
                                       NO_ARGUMENT, is_constant});
}

void program_map_data(const struct program *program, struct memory *memory)
{
    for (unsigned i = 0; i < program->segments->len; i++) {
        const struct segment *segment = &g_array_index(program->segments, struct segment, i);
        uint64_t address = program->load_address + segment->address;
        if (!region_holds(memory_nearest(memory, address), address, segment->size))
            memory_map(memory, (struct region){address, segment->size,
                                               segment->bytes ? g_bytes_ref(segment->bytes) : NULL,
                                               g_strdup("the program's data"), NO_ARGUMENT});
    }
}

static void map_the_rest(struct argument_builder *builder)
{
    const struct launch *launch = builder->launch;
    const uint32_t *field = launch->kernel->descriptor.field;
    struct memory *memory = builder->launch->memory;
    uint32_t size = MAX(builder->kernarg->len,
                        builder->metadata ? builder->metadata->kernarg_size : field[DESCRIPTOR_KERNARG_SIZE]);
    put(builder, MIN(size, MAX_KERNARG_BYTES), NULL, KERNARG_PADDING);
    map_constant(memory, KERNARG_ADDRESS, "the argument block", builder->kernarg->data, builder->kernarg->len,
                 builder->metadata);

    struct dispatch_packet packet = {
        .dimensions = dimensions_of(launch),
        .private_segment_size = field[DESCRIPTOR_SCRATCH_SIZE],
        .group_segment_size = builder->lds_used,
        .kernarg_address = KERNARG_ADDRESS,
    };
    for (unsigned axis = 0; axis < 3; axis++) {
        packet.workgroup_size[axis] = launch->block[axis];
        packet.grid_size[axis] = launch->grid[axis] * launch->block[axis];
    }
    map_constant(memory, PACKET_ADDRESS, "the dispatch packet", &packet, sizeof packet, true);
    map_constant(memory, QUEUE_ADDRESS, "the queue", NULL, QUEUE_BYTES, true);
    /* In a process, whoever loaded the program has mapped its data. */
    if (!memory->is_in_process)
        program_map_data(launch->program, memory);
}

static bool is_of_sane_size(const struct argument_builder *builder)
{
    uint64_t end = 0;
    const struct kernel_metadata *metadata = builder->metadata;
    for (unsigned i = 0; metadata && i < metadata->arguments->len; i++)
        end = MAX(end, (uint64_t)declared_at(metadata, i)->offset + declared_at(metadata, i)->size);
    for (unsigned i = 0; i < builder->launch->argument_count; i++)
        end += builder->launch->arguments[i].kind == ARGUMENT_VALUE ? builder->launch->arguments[i].size : 0;
    return end <= MAX_KERNARG_BYTES && builder->launch->argument_count <= MAX_ARGUMENTS &&
           (!metadata || metadata->arguments->len <= MAX_ARGUMENTS);
}

static bool build(struct argument_builder *builder, struct problems *problems)
{
    const struct launch *launch = builder->launch;
    if (!is_of_sane_size(builder)) {
        problems_add(problems, launch->program->path, "a kernel may have at most %d arguments, in %d bytes",
                     MAX_ARGUMENTS, MAX_KERNARG_BYTES);
        return false;
    }
    if (!builder->metadata)
        put_undeclared(builder);
    else if (!put_declared(builder, problems))
        return false;
    builder->lds_used += launch->dynamic_lds;
    if (builder->lds_used > target_workgroup_lds(launch->program->target)) {
        problems_add(problems, launch->program->path,
                     "a workgroup would take %" G_GUINT64_FORMAT " bytes of LDS, but may have %u",
                     builder->lds_used, target_workgroup_lds(launch->program->target));
        return false;
    }
    for (unsigned i = 0; builder->metadata && i < builder->metadata->arguments->len; i++)
        put_hidden(builder, declared_at(builder->metadata, i));
    map_the_rest(builder);
    launch->memory->places_given += launch_assumes_arguments(launch) ? MAX_ARGUMENTS : launch->argument_count;

    bool is_sized = launch->is_exact || launch->dynamic_lds > 0 ||
                    (launch->argument_count > 0 && (builder->lds_is_sized || !takes_dynamic_lds(builder)));
    builder->layout->lds_allocated = builder->lds_used;
    builder->layout->lds_limit = is_sized ? builder->lds_used : target_workgroup_lds(launch->program->target);
    return true;
}

bool arguments_lay_out(const struct launch *launch, const struct kernel_metadata *metadata,
                       struct launch_layout *layout, struct problems *problems)
{
    g_autoptr(GByteArray) kernarg = g_byte_array_new();
    *layout = (struct launch_layout){0};
    struct argument_builder builder = {launch, metadata, layout, kernarg,
                                       launch->kernel->descriptor.field[DESCRIPTOR_LDS_SIZE]};
    return build(&builder, problems);
}
