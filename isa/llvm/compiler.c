#include "isa/llvm/compiler.h"

#include "base/input_bytes.h"
#include "isa/llvm/llvm.h"
#include "isa/llvm/tool.h"
#include "isa/llvm/toolchain.h"
#include "isa/llvm/work_items_source.h"

/* Heavy templates take minutes. */
enum { MOST_SECONDS = 600, MOST_MEMORY_GIB = 16 };

bool compiler_takes(const char *path)
{
    return HAS_SUFFIX(path, ".cl", ".hip");
}

/* `words` are separated by spaces. */
static void add_words(GPtrArray *command, const char *words)
{
    g_auto(GStrv) split = g_strsplit(words, " ", 0);
    for (char **word = split; *word; word++)
        command_add(command, "%s", *word);
}

static void add_device_libraries(GPtrArray *command, const struct toolchain *toolchain)
{
    if (toolchain->rocm_bitcode)
        command_add(command, "--rocm-device-lib-path=%s", toolchain->rocm_bitcode);
    else
        command_add(command, "-nogpulib");
}

static GPtrArray *opencl_command(const struct toolchain *toolchain, const struct target *target, bool wave64)
{
    GPtrArray *command = g_ptr_array_new_with_free_func(g_free);
    command_add(command, "%s", toolchain->clang);
    add_words(command, "-x cl -cl-std=CL2.0 -cl-kernel-arg-info -O2 --target=" LLVM_TRIPLE);
    command_add(command, "-mcpu=%s", target->name);
    add_words(command, wave64 ? "-mwavefrontsize64" : "");
    add_device_libraries(command, toolchain);
    return command;
}

/* Only what a kernel calls and does not define is taken from these, and from the first that has it. */
static void add_own_library(GPtrArray *command, const struct toolchain *toolchain, bool is_opencl)
{
    add_words(command, "-Xclang -mlink-builtin-bitcode -Xclang " TOOL_INPUT_PATH);
    if (is_opencl && toolchain->libclc && !toolchain->rocm_bitcode) {
        add_words(command, "-Xclang -mlink-builtin-bitcode -Xclang");
        command_add(command, "%s", toolchain->libclc);
    }
}

static GPtrArray *hip_command(const struct toolchain *toolchain, const struct target *target, bool wave64)
{
    GPtrArray *command = g_ptr_array_new_with_free_func(g_free);
    command_add(command, "%s", toolchain->clang);
    add_words(command,
              "-x hip -std=c++17 -fhip-kernel-arg-name -O2 --cuda-device-only --no-gpu-bundle-output");
    add_words(command, wave64 ? "-mwavefrontsize64" : "");
    command_add(command, "--offload-arch=%s", target->name);
    add_device_libraries(command, toolchain);
    if (toolchain->hip_root) {
        command_add(command, "--rocm-path=%s", toolchain->hip_root);
        /* HIP 6 needs this, which clang 22 no longer defines. */
        command_add(command, "-D__AMDGCN_WAVEFRONT_SIZE=%d", wave64 ? 64 : 32);
        return command;
    }
    add_words(command,
              "-nogpuinc -D__launch_bounds__(n,...)=__attribute__((amdgpu_flat_work_group_size(1,n)))");
    command_add(command, "-D__forceinline__=inline __attribute__((always_inline))");
    static const char *const attributes[] = {"global", "device", "host", "shared", "constant"};
    for (size_t i = 0; i < G_N_ELEMENTS(attributes); i++)
        command_add(command, "-D__%s__=__attribute__((%s))", attributes[i], attributes[i]);
    return command;
}

static GPtrArray *command_for(const struct reading *reading, const struct toolchain *toolchain,
                              const struct target *target, enum compiler_output output, bool has_library)
{
    const struct input_options *options = reading->options;
    bool wave64 = reading_assumes_wave64(reading, target);
    bool is_opencl = HAS_SUFFIX(reading->path, ".cl");
    GPtrArray *command = (is_opencl ? opencl_command : hip_command)(toolchain, target, wave64);
    if (is_opencl) /* Otherwise each kernel has a callable copy. */
        add_words(command, "-mllvm -amdgpu-internalize-symbols");
    if (has_library)
        add_own_library(command, toolchain, is_opencl);
    add_words(command, "-gline-tables-only -w -fno-caret-diagnostics -fno-crash-diagnostics -S -o -");
    /* With -c, HIP would need a linker too. */
    if (output == COMPILE_TO_OBJECT)
        add_words(command, "-Xclang -emit-obj");
    for (const char *const *folder = options->include_folders; folder && *folder; folder++)
        command_add(command, "-I%s", **folder ? *folder : ".");
    for (const char *const *macro = options->macros; macro && *macro; macro++)
        command_add(command, "-D%s", *macro);
    for (const char *const *word = options->clang_options; word && *word; word++)
        command_add(command, "%s", *word);
    command_add(command, "%s%s", strchr("-@", *reading->path) ? "./" : "", reading->path);
    return command;
}

static const char *hint_for(const struct reading *reading, const struct toolchain *toolchain,
                            const char *message)
{
    bool is_missing = strstr(message, "file not found");
    if (HAS_SUFFIX(reading->path, ".hip") && !toolchain->hip_root &&
        (is_missing ? strstr(message, "hip/") : strstr(message, "undeclared identifier")))
        return "; HIP's headers were not found: install them (on Debian, libamdhip64-dev) or set ROCM_PATH";
    return is_missing ? "; name its folder with -I" : "";
}

static void report_at(const struct reading *reading, const char *file, uint32_t number, uint32_t column,
                      const char *message)
{
    g_autoptr(GBytes) bytes =
        number && g_file_test(file, G_FILE_TEST_IS_REGULAR) ? file_read(file, NULL) : NULL;
    struct span line = span_numbered_line(bytes ? text_of(bytes) : span_of(""), number);
    bool is_quoted = line.start && column - 1 <= line.length;
    problems_add_at(reading->problems, file, number, is_quoted ? line : (struct span){0},
                    (struct span){is_quoted ? line.start + column - 1 : NULL, 1}, "%s", message);
}

/* Each is "FILE:LINE:COLUMN: error: MESSAGE", or has no place. */
static void report_errors(const struct reading *reading, const struct toolchain *toolchain,
                          GBytes *diagnostics)
{
    unsigned problems_before = reading->problems->count;
    for (struct span rest = text_of(diagnostics), line; span_next_line(&rest, &line);) {
        const char *start = tool_error_in(line);
        if (!start || problems_full(reading->problems))
            continue;
        g_autofree char *message = g_strndup(start, span_end(line) - start);
        struct span place = span_between(line.start, start);
        const char *end = span_find(place, ": fatal error") ? span_find(place, ": fatal error")
                                                            : span_find(place, ": error");
        place = span_between(line.start, end ? end : line.start);
        uint32_t column = 0, number = 0;
        bool has_place = span_take_last_number(&place, &column) && span_take_last_number(&place, &number);
        g_autofree char *file = has_place ? g_strndup(place.start, place.length) : g_strdup(reading->path);
        g_autofree char *hinted = g_strconcat(message, hint_for(reading, toolchain, message), NULL);
        report_at(reading, file, number, column, hinted);
    }
    if (reading->problems->count == problems_before)
        reading_fail(reading, "%s failed: %.*s", toolchain->clang,
                     SPAN_ARGS(span_trim(text_of(diagnostics))));
}

/* Takes the command. NULL after adding a problem. */
static GBytes *run_clang(const struct reading *reading, const struct toolchain *toolchain, GPtrArray *command,
                         struct span input)
{
    g_ptr_array_add(command, NULL);
    struct tool_job job = {"clang", "compile it yourself", (const char *const *)command->pdata, input,
                           true,    MOST_SECONDS,          (uint64_t)MOST_MEMORY_GIB << 30};
    struct tool_result result;
    if (tool_run(reading, &job, &result) && !result.output)
        report_errors(reading, toolchain, result.diagnostics);
    GBytes *output = g_steal_pointer(&result.output);
    tool_result_clear(&result);
    g_ptr_array_unref(command);
    return output;
}

static GBytes *compile(const struct reading *reading, const struct toolchain *toolchain,
                       const struct target *target, enum compiler_output output, bool prints)
{
    g_autoptr(GBytes) library = NULL;
    if (prints || (!toolchain->rocm_bitcode && (toolchain->hip_root || HAS_SUFFIX(reading->path, ".cl")))) {
        GPtrArray *command = opencl_command(toolchain, target, reading_assumes_wave64(reading, target));
        add_words(command, prints ? "-DPRINTS" : "");
        add_words(command, toolchain->rocm_bitcode ? "" : "-DWORK_ITEMS");
        add_words(command, "-emit-llvm -c - -o -");
        library = run_clang(reading, toolchain, command, span_of(WORK_ITEMS_SOURCE));
        if (!library)
            return NULL;
    }
    return run_clang(reading, toolchain, command_for(reading, toolchain, target, output, library),
                     library ? text_of(library) : span_of(""));
}

GBytes *compiler_run(const struct reading *reading, const struct target *target, enum compiler_output output)
{
    struct toolchain toolchain = toolchain_find(reading->options, target);
    GBytes *compiled = toolchain.clang ? compile(reading, &toolchain, target, output, false) : NULL;
    if (compiled && HAS_SUFFIX(reading->path, ".cl") && span_find(text_of(compiled), "__printf_alloc")) {
        g_bytes_unref(compiled);
        compiled = compile(reading, &toolchain, target, output, true);
    }
    if (!toolchain.clang)
        reading_fail(
            reading,
            "it takes clang to compile this, and %s was not found; install ROCm, or Debian's clang-22 "
            "and libclc-22, or name one with --clang",
            reading->options->clang ? reading->options->clang : "one");
    toolchain_clear(&toolchain);
    return compiled;
}
