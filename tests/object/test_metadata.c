#include "base/input_bytes.h"
#include "isa/metadata.h"
#include "tests/support/unit.h"

static struct kernel_metadata *read_from(enum metadata_format format, struct span bytes,
                                         struct problems *problems)
{
    struct program program = {.path = "test", .metadata_format = format, .metadata = bytes};
    return kernel_metadata_read(&program, &(struct function){.name = "k", .title = "k"}, problems);
}

TEST(yaml_describes_the_kernel_whose_symbol_matches)
{
    g_autoptr(GBytes) text = file_read("tests/object/seeds/metadata/kernel.yaml", NULL);
    struct kernel_metadata *metadata = read_from(METADATA_YAML, text_of(text), &(struct problems){0});
    ck_assert_uint_eq(metadata->kernarg_size, 16);
    ck_assert_uint_eq(metadata->required_workgroup_size[1], 2);
    ck_assert_uint_eq(metadata->arguments->len, 2);
    const struct kernel_argument *arguments = (const struct kernel_argument *)metadata->arguments->data;
    ck_assert_str_eq(arguments[0].name, "data");
    ck_assert_ptr_null(arguments[1].name);
    ck_assert_str_eq(arguments[1].value_kind, "dynamic_shared_pointer");
    ck_assert_uint_eq(arguments[1].offset, 8);
    ck_assert_uint_eq(arguments[1].pointee_align, 16);
    kernel_metadata_free(metadata);
}

#define PACKED_KERNEL(name, size) \
    "\x81\xae"                    \
    "amdhsa.kernels\x91\x82\xa5.name\xa1" name "\xb5.kernarg_segment_size" size

TEST(each_note_of_a_linked_file_is_searched)
{
    struct span notes = span_of(PACKED_KERNEL("j", "\x08") PACKED_KERNEL("k", "\x18"));
    struct kernel_metadata *metadata = read_from(METADATA_MSGPACK, notes, &(struct problems){0});
    ck_assert_uint_eq(metadata->kernarg_size, 24);
    kernel_metadata_free(metadata);
}

static const struct {
    enum metadata_format format;
    const char *bytes;
    bool is_malformed;
} without_result[] = {
    {METADATA_YAML, "amdhsa.kernels: [{.name: j}]", false},
    {METADATA_YAML, "just words", false},
    {METADATA_YAML, "amdhsa.kernels: [{.name: k", true},
    {METADATA_YAML, "amdhsa.kernels: &a [*a]", true},
    {METADATA_YAML, "[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]", true},
    {METADATA_YAML, "amdhsa.kernels: [{.name: k, .args: [{.size: 4}]}]", true},
    {METADATA_YAML, "amdhsa.kernels: [{.name: k, .kernarg_segment_size: -4}]", true},
    {METADATA_MSGPACK, PACKED_KERNEL("k", ""), true},
    {METADATA_MSGPACK, PACKED_KERNEL("k", "\xff"), true},
};

LOOP_TEST(only_malformed_metadata_is_a_problem, G_N_ELEMENTS(without_result))
{
    struct problems problems = {0};
    ck_assert_ptr_null(read_from(without_result[_i].format, span_of(without_result[_i].bytes), &problems));
    ck_assert_uint_eq(problems.count, without_result[_i].is_malformed);
    problems_clear(&problems);
}
