/* The initial state: `{ x=0; lds y=1; *:s[0:1]=x; 0:v1=7; alias 1:r0=v2; }`. */
#include "base/rounding.h"
#include "sim/litmus/frame/frame.h"

/* Each global location has a page to itself, low enough for one register to hold its address. */
enum { FIRST_GLOBAL_ADDRESS = 0x10000000, GLOBAL_SPACING = 0x1000 };

/* The upper half of a descriptor for a raw buffer of 8 bytes. */
#define RAW_BUFFER_WORDS (UINT64_C(0x31004000) << 32 | sizeof(uint64_t))
enum { BUFFER_DESCRIPTOR_REGISTERS = 4 };

#define EVERY_THREAD (NO_THREAD - 1)

const char *const memory_kind_names[MEMORY_KIND_COUNT] = {
    [MEMORY_FINE] = "fine", [MEMORY_COHERENT] = "coherent", [MEMORY_COARSE] = "coarse"};

/* It takes effect once the locations have their addresses and the threads are known. */
struct assignment {
    struct span text;
    uint32_t thread;         /* NO_THREAD if it is to a location. */
    struct location *target; /* That location. */
    struct register_range range;
    struct span alias;
    bool is_unsigned;
    int64_t number;
    const struct location *pointee; /* If the value is an address. */
};

static void read_value(struct test_frame *frame, struct assignment *assignment)
{
    struct scanner *scanner = &frame->scanner;
    scanner_accept(scanner, "&");
    struct span name = scanner_word(scanner);
    if (frame->dialect != DIALECT_GFX12 && IS_ONE_OF(name, "ATOMIC_FLAG_INIT", "false", "true"))
        assignment->number = span_is(name, "true");
    else if (name.length && frame->dialect != DIALECT_GFX12)
        scanner_fail(scanner, name, "locations that hold pointers are not supported in C or OpenCL tests");
    else if (name.length)
        assignment->pointee = frame_read_element(frame, frame_location(frame, name));
    else
        assignment->number = scanner_number(scanner);
}

static void apply_qualifier(struct test_frame *frame, struct span word, struct location *location)
{
    static const char *const known[] = {
        "lds",  "local", "int64_t",  "uint64_t", "fine",     "coherent", "coarse",   "global",
        "int",  "uint",  "unsigned", "signed",   "volatile", "int32_t",  "uint32_t", "_Atomic",
        "long", "ulong", "bool",     "__global", "__local",  NULL};
    location->in_lds |= IS_ONE_OF(word, "lds", "local", "__local");
    location->is_unsigned |= span_is(word, "unsigned");
    location->is_wide |= IS_ONE_OF(word, "int64_t", "uint64_t", "long", "ulong");
    for (enum memory_kind kind = 0; kind < MEMORY_KIND_COUNT; kind++)
        if (span_is(word, memory_kind_names[kind]))
            location->kind = kind;
    if (!span_is_any(word, known) && !span_starts_with(word, "atomic_"))
        scanner_fail_unknown(&frame->scanner, word, "kind of location", known);
}

static bool is_at_subscript(struct scanner *scanner)
{
    const char *start = scanner->at;
    bool is_there = scanner_accept(scanner, "[") && g_ascii_isdigit(scanner_peek(scanner));
    scanner->at = start;
    return is_there;
}

/* At the "[4]" of a declaration. */
static struct location *read_array(struct test_frame *frame, struct span name)
{
    struct scanner *scanner = &frame->scanner;
    struct litmus_test *test = frame->test;
    scanner_expect(scanner, "[");
    int64_t length = scanner_number(scanner);
    scanner_expect(scanner, "]");
    if (litmus_location_named(test, name) >= 0)
        scanner_fail(scanner, name, "an array is declared once, before anything else names it");
    else if (length < 1 || length > LITMUS_MAX_LOCATIONS - test->location_count)
        scanner_fail(scanner, name, "an array has from 1 element up, and a test at most %d locations",
                     LITMUS_MAX_LOCATIONS);
    if (scanner->failed)
        return NULL;
    struct location *first = &test->locations[test->location_count];
    for (unsigned i = 0; i < length; i++) {
        g_autofree char *element = g_strdup_printf("%.*s[%u]", SPAN_ARGS(name), i);
        first[i] = (struct location){arena_string(&test->arena, element, strlen(element)), .element = i,
                                     .array_length = length};
    }
    test->location_count += length;
    return first;
}

static struct location *read_declaration(struct test_frame *frame)
{
    struct scanner *scanner = &frame->scanner;
    struct location declared = {0};
    bool is_bracketed = scanner_accept(scanner, "["), has_type = false;
    struct span name = scanner_name(scanner, "a location, or a thread's number and a register");
    while (!is_bracketed && !is_at_subscript(scanner) &&
           ((is_bracketed = scanner_accept(scanner, "[")) || scanner_peek_word(scanner).length)) {
        apply_qualifier(frame, name, &declared);
        has_type = true;
        name = scanner_name(scanner, "a location");
    }
    bool is_array = has_type && is_at_subscript(scanner);
    struct location *location = scanner->failed ? NULL
                                : is_array      ? read_array(frame, name)
                                                : frame_read_element(frame, frame_location(frame, name));
    if (is_bracketed)
        scanner_expect(scanner, "]");
    for (unsigned i = 0; location && i < (is_array ? location->array_length : 1); i++) {
        location[i].kind = MAX(location[i].kind, declared.kind);
        location[i].in_lds |= declared.in_lds;
        location[i].is_wide |= declared.is_wide;
        location[i].is_unsigned |= declared.is_unsigned;
    }
    return location;
}

/* Where "alias" is followed by a thread; otherwise it is a location's name. */
static bool accept_alias(struct scanner *scanner)
{
    const char *start = scanner->at;
    if (scanner_accept_word(scanner, "alias") && g_ascii_isalnum(scanner_peek(scanner)))
        return true;
    scanner->at = start;
    return false;
}

static void add_assignment(struct test_frame *frame, struct assignment assignment)
{
    assignment.text.length = frame->scanner.at - assignment.text.start;
    if (frame->scanner.failed)
        return;
    /* In C, the threads' parameters say how wide a location is. */
    if (assignment.target && !assignment.target->array_length && frame->dialect == DIALECT_GFX12)
        assignment.target->is_wide |=
            assignment.pointee || assignment.number < INT32_MIN || assignment.number > UINT32_MAX;
    g_array_append_val(frame->assignments, assignment);
}

/* After "x[3] = {". */
static void read_elements(struct test_frame *frame, struct assignment assignment)
{
    struct scanner *scanner = &frame->scanner;
    for (unsigned left = assignment.target->array_length - assignment.target->element;
         left && scanner_peek(scanner) != '}'; left--) {
        struct assignment element = assignment;
        read_value(frame, &element);
        add_assignment(frame, element);
        assignment.target++;
        if (!scanner_accept(scanner, ","))
            break;
    }
    scanner_expect(scanner, "}");
}

static void read_assignment(struct test_frame *frame)
{
    struct scanner *scanner = &frame->scanner;
    struct assignment assignment = {.text.start = scanner->at};
    bool is_alias = accept_alias(scanner);
    assignment.is_unsigned = is_alias && scanner_accept_word(scanner, "unsigned");
    assignment.thread = scanner_accept(scanner, "*") && scanner_expect(scanner, ":")
                            ? EVERY_THREAD
                            : frame_read_thread_prefix(frame);
    if (assignment.thread == NO_THREAD && is_alias) {
        scanner_fail_expecting(scanner, "a thread's number, as in 'alias 1:r0=v2'");
    } else if (assignment.thread == NO_THREAD) {
        assignment.target = read_declaration(frame);
        if (!scanner_accept(scanner, "="))
            return;
        if (assignment.target->array_length && scanner_accept(scanner, "{")) {
            read_elements(frame, assignment);
            return;
        }
        read_value(frame, &assignment);
    } else if (frame->dialect != DIALECT_GFX12) {
        scanner_fail(scanner, scanner_peek_word(scanner),
                     "give a variable its first value in the thread's code");
    } else if (is_alias) {
        assignment.alias = scanner_name(scanner, "a name for a register");
        scanner_expect(scanner, "=");
        assignment.range = frame_read_register(frame);
    } else {
        assignment.range = frame_read_register(frame);
        scanner_expect(scanner, "=");
        read_value(frame, &assignment);
    }
    add_assignment(frame, assignment);
}

/* LDS is laid out as a compiler would: in order, from offset 0. */
static void lay_out(struct litmus_test *test)
{
    uint64_t lds_end = 0;
    for (unsigned i = 0; i < test->location_count; i++) {
        struct location *location = &test->locations[i];
        uint64_t size = location_size(location);
        location->address =
            location->in_lds ? round_up(lds_end, size) : FIRST_GLOBAL_ADDRESS + (uint64_t)i * GLOBAL_SPACING;
        if (location->element)
            location->address = location[-1].address + size;
        if (location->in_lds)
            lds_end = location->address + size;
    }
}

static uint64_t value_of(struct test_frame *frame, const struct assignment *assignment, bool is_wide)
{
    return assignment->pointee ? location_pointer(assignment->pointee, is_wide)
                               : frame_fit_number(frame, assignment->text, assignment->number, is_wide);
}

void frame_read_initial_state(struct test_frame *frame)
{
    struct scanner *scanner = &frame->scanner;
    frame->assignments = g_array_new(FALSE, FALSE, sizeof(struct assignment));
    if (!scanner_accept(scanner, "{"))
        return;
    while (!scanner->failed && !scanner_accept(scanner, "}")) {
        if (scanner_accept(scanner, ";"))
            continue;
        read_assignment(frame);
        if (scanner_peek(scanner) != '}')
            scanner_expect(scanner, ";");
    }
    lay_out(frame->test);
    for (unsigned i = 0; i < frame->assignments->len; i++) {
        const struct assignment *assignment = &g_array_index(frame->assignments, struct assignment, i);
        if (assignment->target)
            assignment->target->initial =
                value_of(frame, assignment, assignment->target->is_wide || frame->dialect != DIALECT_GFX12);
    }
}

static void assign(struct test_frame *frame, const struct assignment *assignment,
                   struct litmus_thread *thread)
{
    struct register_range range = assignment->range;
    if (range.count == BUFFER_DESCRIPTOR_REGISTERS && assignment->pointee) {
        struct register_value upper = {{range.first + 2, 2}, RAW_BUFFER_WORDS};
        g_array_append_val(thread->registers, upper);
        range.count = 2;
    }
    if (range.count > 2) {
        scanner_fail(&frame->scanner, assignment->text,
                     "a value goes in one register or two; four take a location, as a buffer descriptor");
    } else if (assignment->alias.length) {
        struct register_alias alias = {
            arena_string(&frame->test->arena, assignment->alias.start, assignment->alias.length), range,
            assignment->is_unsigned};
        g_array_append_val(thread->aliases, alias);
    } else {
        struct register_value initial = {range, value_of(frame, assignment, range.count == 2)};
        g_array_append_val(thread->registers, initial);
    }
}

void frame_assign_registers(struct test_frame *frame)
{
    struct litmus_test *test = frame->test;
    /* What is said of one thread overrides what is said of all. */
    for (int is_particular = 0; is_particular < 2; is_particular++)
        for (unsigned i = 0; i < frame->assignments->len; i++) {
            const struct assignment *assignment = &g_array_index(frame->assignments, struct assignment, i);
            if (assignment->target || (assignment->thread != EVERY_THREAD) != is_particular)
                continue;
            if (is_particular && assignment->thread >= test->thread_count)
                scanner_fail(&frame->scanner, assignment->text, "there is no such thread");
            for (unsigned t = 0; t < test->thread_count; t++)
                if (!is_particular || assignment->thread == t)
                    assign(frame, assignment, &test->threads[t]);
        }
}
