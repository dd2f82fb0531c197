#include "sim/litmus/frame/frame.h"

#include "base/suggest.h"
#include "sim/exec/wave.h"

enum { SGPR_COUNT = REG_VCC };

enum dialect frame_read_dialect(struct scanner *scanner)
{
    static const char *const words[] = {
        [DIALECT_GFX12] = "GFX12", [DIALECT_C] = "C", [DIALECT_OPENCL] = "OPENCL"};
    enum dialect dialect = 0;
    while (dialect < DIALECT_NONE && !scanner_accept_word(scanner, words[dialect]))
        dialect++;
    return dialect;
}

static void read_name(struct test_frame *frame)
{
    struct span line = scanner_rest_of_line(&frame->scanner), name = {line.start, 0};
    while (name.length < line.length && !g_ascii_isspace(line.start[name.length]))
        name.length++;
    if (name.length == 0) {
        scanner_fail(&frame->scanner, name, "expected the test's name on this line");
        return;
    }
    /* Further words are a second name, which herd ignores too. */
    const char *rest = span_end(name);
    while (rest < span_end(line) && !strchr("\"{(/", *rest))
        rest++;
    frame->scanner.at = rest;
    g_autofree char *printable = text_printable(name);
    size_t suffix = g_str_has_suffix(printable, ".litmus") && *printable != '.' ? strlen(".litmus") : 0;
    frame->test->name = arena_string(&frame->test->arena, printable, strlen(printable) - suffix);
}

static void read_description(struct test_frame *frame)
{
    struct scanner *scanner = &frame->scanner;
    const char *close = memchr(scanner->at + 1, '"', span_end(scanner->text) - scanner->at - 1);
    if (!close) {
        scanner_fail(scanner, (struct span){scanner->at, 1}, "this description has no closing quote");
        return;
    }
    frame->description = span_between(scanner->at, close + 1);
    scanner->at = close + 1;
}

/* A value ends where its line does, or a comment or the initial state starts. */
static struct span read_key_word(struct scanner *scanner)
{
    struct span word = {scanner->at + strspn(scanner->at, " \t"), 0};
    word.length = strcspn(word.start, " \t\r\n,{(/\"");
    scanner->at = span_end(word);
    return word;
}

static void read_target(struct test_frame *frame)
{
    struct span name = read_key_word(&frame->scanner);
    const struct target *target = target_find(name);
    g_autofree char *objection = target ? litmus_target_objection(target) : target_complaint(name);
    if (objection)
        scanner_fail(&frame->scanner, name, "%s", objection);
    else
        litmus_test_set_target(frame->test, target);
}

static void read_switches(struct test_frame *frame)
{
    do {
        struct span name = read_key_word(&frame->scanner);
        unsigned bit = 0;
        while (model_switch_names[bit] && !span_is(name, model_switch_names[bit]))
            bit++;
        if (model_switch_names[bit])
            frame->test->switches |= 1U << bit;
        else if (!span_is(name, "default"))
            scanner_fail_unknown(&frame->scanner, name, "model switch", model_switch_names);
    } while (scanner_accept(&frame->scanner, ","));
}

/* Keys that wavesim does not know are for other tools, but a mistyped one would change the answer. */
static void skip_key(struct scanner *scanner, struct span key)
{
    static const char *const known[] = {"Target", "Mode", "Model", NULL};
    struct suggestion suggestion = suggestion_for(key);
    for (const char *const *name = known; *name; name++)
        suggestion_consider(&suggestion, span_of(*name));
    if (suggestion.best.length && suggestion.distance == 1)
        scanner_fail_unknown(scanner, key, "key", known);
    scanner_rest_of_line(scanner);
}

static bool read_key(struct test_frame *frame)
{
    struct scanner *scanner = &frame->scanner;
    struct span key = scanner_word(scanner);
    if (key.length == 0 || !scanner_accept(scanner, "=")) {
        scanner->at = key.start;
        return false;
    }
    if (span_is(key, "Target"))
        read_target(frame);
    else if (span_is(key, "Model"))
        read_switches(frame);
    else if (!span_is(key, "Mode"))
        skip_key(scanner, key);
    else if (scanner_accept_word(scanner, "cu"))
        frame->test->cu_mode = true;
    else if (!scanner_accept_word(scanner, "wgp"))
        scanner_fail_expecting(scanner, "'cu' or 'wgp'");
    return true;
}

void frame_read_header(struct test_frame *frame)
{
    read_name(frame);
    for (;;)
        if (scanner_peek(&frame->scanner) == '"')
            read_description(frame);
        else if (!read_key(frame))
            return;
}

/* The number in a word like "P12" or "v3"; -1 if the word is not the letter and a small number. */
static int number_after(struct span word, char letter)
{
    uint64_t number;
    bool is_numbered = word.length > 1 && g_ascii_tolower(*word.start) == letter &&
                       strspn(word.start + 1, "0123456789") == word.length - 1 &&
                       span_number((struct span){word.start + 1, word.length - 1}, 9999, &number);
    return is_numbered ? (int)number : -1;
}

struct placement {
    int64_t workgroup, cu, cluster; /* -1 where none is given. */
    struct span text;
};

static struct placement read_placement(struct test_frame *frame)
{
    struct scanner *scanner = &frame->scanner;
    struct placement placement = {-1, -1, -1, scanner_peek_word(scanner)};
    do {
        struct span key = scanner_name(scanner, "'wg' or 'host'");
        if (!IS_ONE_OF(key, "wg", "cu", "cluster", "dev"))
            scanner_fail_unknown(scanner, key, "placement",
                                 (const char *[]){"wg", "cu", "cluster", "dev", "host", NULL});
        int64_t number = scanner_number(scanner);
        struct span whole = span_between(key.start, scanner->at);
        if (span_is(key, "dev") && number != 0)
            scanner_fail(scanner, whole, "this thread is on a second device, and wavesim models one GPU");
        else if (span_is(key, "cluster") && !frame->test->holds_stores)
            scanner_fail(scanner, whole, "only gfx1250 has clusters; add the header line 'Target=gfx1250'");
        else if (span_is(key, "cu") && number && frame->test->holds_stores)
            scanner_fail(scanner, whole,
                         "on gfx1250 a workgroup's waves share one cache, so there is no CU to choose");
        else if (number < 0 || (span_is(key, "cu") && number >= MAX_CUS_PER_WGP))
            scanner_fail(scanner, whole, "a workgroup has a number from 0 up, and its CUs are 0 and 1");
        else if (span_is(key, "cluster"))
            placement.cluster = number;
        else if (span_is(key, "wg"))
            placement.workgroup = number;
        else if (span_is(key, "cu"))
            placement.cu = number;
    } while (scanner_accept(scanner, ","));
    placement.text = span_between(placement.text.start, scanner->at);
    return placement;
}

static void place_wave(struct test_frame *frame, struct litmus_thread *thread, struct placement placement)
{
    struct litmus_test *test = frame->test;
    while (thread->workgroup < test->workgroup_count &&
           (placement.workgroup < 0 || frame->workgroup_labels[thread->workgroup] != placement.workgroup))
        thread->workgroup++;
    if (thread->workgroup == test->workgroup_count) {
        frame->cluster_labels[test->workgroup_count] = placement.cluster;
        frame->workgroup_labels[test->workgroup_count++] = placement.workgroup;
    }
    int64_t cluster = frame->cluster_labels[thread->workgroup];
    if (placement.cluster >= 0 && placement.cluster != cluster)
        scanner_fail(&frame->scanner, placement.text,
                     "a workgroup is in the cluster that its first wave names");
    while (thread->engine < thread->workgroup &&
           (cluster < 0 || frame->cluster_labels[thread->engine] != cluster))
        thread->engine++;

    unsigned earlier = 0, their_cu = 0;
    for (const struct litmus_thread *other = test->threads; other < thread; other++)
        if (!other->is_host && other->workgroup == thread->workgroup) {
            earlier++;
            their_cu = other->cu % test->cus_per_workgroup;
        }
    unsigned usual = test->cu_mode ? their_cu : earlier % test->cus_per_workgroup;
    if (test->cu_mode && earlier && placement.cu >= 0 && placement.cu != usual)
        scanner_fail(&frame->scanner, placement.text, "with Mode=cu, a workgroup's waves are all on one CU");
    thread->is_pinned = placement.cu >= 0;
    thread->cu = thread->workgroup * test->cus_per_workgroup + (placement.cu < 0 ? usual : placement.cu);
}

struct litmus_thread *frame_read_thread_head(struct test_frame *frame)
{
    struct scanner *scanner = &frame->scanner;
    struct litmus_test *test = frame->test;
    struct span word = scanner_peek_word(scanner);
    int number = number_after(word, 'p');
    if (number < 0 && test->thread_count == 0)
        scanner_fail_expecting(scanner, "the thread P0");
    else if (number >= 0 && (unsigned)number != test->thread_count)
        scanner_fail(scanner, word, "expected P%u here: threads are numbered in order", test->thread_count);
    else if (number == LITMUS_MAX_THREADS)
        scanner_fail(scanner, word, "a test may have at most %d threads", LITMUS_MAX_THREADS);
    if (number < 0 || scanner->failed)
        return NULL;

    scanner_word(scanner);
    struct litmus_thread *thread = &test->threads[test->thread_count++];
    stpcpy(stpcpy(thread->name, "P"), digits_of(number).text);
    g_strlcpy(thread->label, thread->name, sizeof thread->label);
    thread->registers = g_array_new(FALSE, FALSE, sizeof(struct register_value));
    thread->aliases = g_array_new(FALSE, FALSE, sizeof(struct register_alias));
    bool is_placed = scanner_accept(scanner, "@");
    thread->is_host = is_placed && scanner_accept_word(scanner, "host");
    if (!thread->is_host)
        place_wave(frame, thread, is_placed ? read_placement(frame) : (struct placement){-1, -1, -1});
    return thread;
}

struct location *frame_location(struct test_frame *frame, struct span name)
{
    struct litmus_test *test = frame->test;
    int index = litmus_location_named(test, name);
    if (index >= 0)
        return &test->locations[index];
    if (test->location_count == LITMUS_MAX_LOCATIONS) {
        scanner_fail(&frame->scanner, name, "a test may have at most %d locations", LITMUS_MAX_LOCATIONS);
        return NULL;
    }
    test->locations[test->location_count].name = arena_string(&test->arena, name.start, name.length);
    return &test->locations[test->location_count++];
}

struct location *frame_read_element(struct test_frame *frame, struct location *location)
{
    struct scanner *scanner = &frame->scanner;
    const char *start = scanner->at;
    if (!location || !scanner_accept(scanner, "["))
        return location;
    uint64_t element = scanner_number(scanner);
    scanner_expect(scanner, "]");
    if (element >= location->array_length)
        scanner_fail(scanner, span_between(start, scanner->at),
                     location->array_length ? "the array has no such element"
                                            : "this is not an array; declare one as in 'int x[2];'");
    return scanner->failed ? NULL : location + element;
}

static struct register_range special_register(struct test_frame *frame, struct span word)
{
    for (unsigned reg = REG_VCC; reg < REG_EXEC; reg++)
        if (span_is(word, register_name(reg, 1).text))
            return (struct register_range){reg, 1};
    if (span_is(word, "scc"))
        return (struct register_range){REG_SCC, 1};
    scanner_fail(&frame->scanner, word, "'%.*s' is not a register that a test can name, as v1 and s[0:1] are",
                 SPAN_ARGS(word));
    return (struct register_range){0, 1};
}

struct register_range frame_read_register(struct test_frame *frame)
{
    struct scanner *scanner = &frame->scanner;
    struct span word = scanner_name(scanner, "a register");
    if (scanner->failed)
        return (struct register_range){0, 1};
    bool is_vector = g_ascii_tolower(*word.start) == 'v';
    int64_t first = number_after(word, is_vector ? 'v' : 's'), last = first;
    if ((span_is(word, "v") || span_is(word, "s")) && scanner_accept(scanner, "[")) {
        first = last = scanner_number(scanner);
        if (scanner_accept(scanner, ":"))
            last = scanner_number(scanner);
        scanner_expect(scanner, "]");
    } else if (first < 0) {
        return special_register(frame, word);
    }
    if (first < 0 || last < first || last >= (is_vector ? MAX_VGPRS : SGPR_COUNT)) {
        scanner_fail(scanner, span_between(word.start, scanner->at), "there is no such register");
        return (struct register_range){0, 1};
    }
    return (struct register_range){(is_vector ? REG_VGPR : REG_SGPR) + first, last - first + 1};
}

uint32_t frame_read_thread_prefix(struct test_frame *frame)
{
    struct scanner *scanner = &frame->scanner;
    if (g_ascii_isdigit(scanner_peek(scanner))) {
        uint64_t number = scanner_number(scanner);
        scanner_expect(scanner, ":");
        return MIN(number, LITMUS_MAX_THREADS);
    }
    struct span word = scanner_word(scanner);
    int number = number_after(word, 'p');
    if (number >= 0 && scanner_accept(scanner, ":"))
        return number;
    scanner->at = word.start;
    return NO_THREAD;
}

uint64_t frame_fit_number(struct test_frame *frame, struct span written, int64_t number, bool is_wide)
{
    if (!is_wide && (number < INT32_MIN || number > UINT32_MAX))
        scanner_fail(&frame->scanner, written, "this does not fit in 32 bits");
    return is_wide ? (uint64_t)number : (uint32_t)number;
}

uint64_t location_pointer(const struct location *location, bool is_wide)
{
    return location->address | (location->in_lds && is_wide ? (uint64_t)SHARED_APERTURE << 32 : 0);
}
