/* The end of a litmus file: `locations [...]`, `filter (...)` and the condition. */
#include "sim/litmus/frame/frame.h"

static int read_known_location(struct test_frame *frame)
{
    const struct litmus_test *test = frame->test;
    struct span name = scanner_name(&frame->scanner, "a location, or a thread's number and a register");
    int location = litmus_location_named(test, name);
    if (location < 0) {
        const char *known[LITMUS_MAX_LOCATIONS + 1] = {0};
        for (unsigned i = 0; i < test->location_count; i++)
            known[i] = test->locations[i].name;
        scanner_fail_unknown(&frame->scanner, name, "location", known);
        return -1;
    }
    const struct location *element = frame_read_element(frame, &frame->test->locations[location]);
    return element ? (int)(element - test->locations) : -1;
}

static void read_observed_register(struct test_frame *frame, struct observable *observable)
{
    struct scanner *scanner = &frame->scanner;
    const GArray *aliases = frame->test->threads[observable->thread].aliases;
    struct span word = scanner_peek_word(scanner);
    for (unsigned i = 0; i < aliases->len; i++) {
        const struct register_alias *alias = &g_array_index(aliases, struct register_alias, i);
        if (span_equal(word, span_of(alias->name))) {
            scanner_word(scanner);
            observable->name = alias->name;
            observable->range = alias->range;
            observable->is_unsigned = alias->is_unsigned;
            return;
        }
    }
    if (frame->dialect != DIALECT_GFX12) {
        scanner_fail(scanner, word, "P%u has no variable '%.*s'", observable->thread, SPAN_ARGS(word));
        return;
    }
    observable->range = frame_read_register(frame);
    if (observable->range.count > 2)
        scanner_fail(scanner, span_between(word.start, scanner->at), "at most two registers make one value");
    struct register_name name = register_name(observable->range.first, observable->range.count);
    observable->name = arena_string(&frame->test->arena, name.text, strlen(name.text));
}

/* Returns its index among the test's observables, unless the scanner fails. */
static unsigned read_observable(struct test_frame *frame, bool is_shown)
{
    struct scanner *scanner = &frame->scanner;
    struct litmus_test *test = frame->test;
    const char *start = scanner_peek_word(scanner).start;
    struct observable observable = {.thread = frame_read_thread_prefix(frame)};
    if (observable.thread == NO_THREAD) {
        bool is_bracketed = scanner_accept(scanner, "[");
        int location = read_known_location(frame);
        if (location < 0 || (is_bracketed && !scanner_expect(scanner, "]")))
            return 0;
        observable.location = location;
        observable.name = test->locations[location].name;
        observable.is_wide = test->locations[location].is_wide;
        observable.is_unsigned = test->locations[location].is_unsigned;
    } else if (observable.thread >= test->thread_count) {
        scanner_fail(scanner, span_between(start, scanner->at), "there is no such thread");
    } else {
        read_observed_register(frame, &observable);
        observable.is_wide = observable.range.count == 2;
    }
    if (scanner->failed)
        return 0;

    unsigned index = 0;
    while (index < test->observables->len &&
           (litmus_observable(test, index)->thread != observable.thread ||
            !g_str_equal(litmus_observable(test, index)->name, observable.name)))
        index++;
    if (index == LITMUS_MAX_OBSERVED)
        scanner_fail(scanner, span_between(start, scanner->at), "a test may observe at most %d values",
                     LITMUS_MAX_OBSERVED);
    if (index == test->observables->len)
        g_array_append_val(test->observables, observable);
    g_array_index(test->observables, struct observable, index).is_shown |= is_shown;
    return index;
}

static struct proposition *new_proposition(struct test_frame *frame, enum proposition_kind kind,
                                           struct proposition *first_part)
{
    struct proposition *proposition = ARENA_NEW(&frame->test->arena, struct proposition, 1);
    *proposition = (struct proposition){kind, .first_part = first_part};
    return proposition;
}

static struct proposition *read_comparison(struct test_frame *frame, bool is_shown)
{
    struct scanner *scanner = &frame->scanner;
    struct proposition *equal = new_proposition(frame, PROPOSITION_EQUAL, NULL);
    equal->observable = read_observable(frame, is_shown);
    bool differs = scanner_accept(scanner, "!=") || scanner_accept(scanner, "<>");
    if (!differs && !scanner_accept(scanner, "=="))
        scanner_expect(scanner, "=");
    if (scanner->failed)
        return equal;

    const struct observable *observable = litmus_observable(frame->test, equal->observable);
    struct span word = scanner_peek_word(scanner);
    if (word.length) {
        int pointee = read_known_location(frame);
        if (pointee >= 0)
            equal->value = location_pointer(&frame->test->locations[pointee], observable->is_wide);
    } else {
        int64_t number = scanner_number(scanner);
        bool is_wide = observable->is_wide || (observable->thread == NO_THREAD && number > UINT32_MAX);
        equal->value = frame_fit_number(frame, span_between(word.start, scanner->at), number, is_wide);
    }
    return differs ? new_proposition(frame, PROPOSITION_NOT, equal) : equal;
}

static struct proposition *read_chain(struct test_frame *frame, enum proposition_kind kind, bool is_shown);

static struct proposition *read_term(struct test_frame *frame, bool is_shown)
{
    struct scanner *scanner = &frame->scanner;
    struct proposition *term;
    if (!scanner_enter(scanner) || scanner_accept_word(scanner, "true")) {
        term = new_proposition(frame, PROPOSITION_AND, NULL);
    } else if (scanner_accept_word(scanner, "false")) {
        term = new_proposition(frame, PROPOSITION_OR, NULL);
    } else if (scanner_accept(scanner, "~") || scanner_accept_word(scanner, "not")) {
        term = new_proposition(frame, PROPOSITION_NOT, read_term(frame, is_shown));
    } else if (scanner_accept(scanner, "(")) {
        term = read_chain(frame, PROPOSITION_OR, is_shown);
        scanner_expect(scanner, ")");
    } else {
        term = read_comparison(frame, is_shown);
    }
    scanner_leave(scanner);
    return term;
}

/* An OR of ANDs of terms. */
static struct proposition *read_chain(struct test_frame *frame, enum proposition_kind kind, bool is_shown)
{
    struct proposition *first = NULL, **link = &first;
    do {
        *link = kind == PROPOSITION_OR ? read_chain(frame, PROPOSITION_AND, is_shown)
                                       : read_term(frame, is_shown);
        link = &(*link)->next;
    } while (scanner_accept(&frame->scanner, kind == PROPOSITION_OR ? "\\/" : "/\\"));
    return first->next ? new_proposition(frame, kind, first) : first;
}

static void read_locations(struct test_frame *frame)
{
    struct scanner *scanner = &frame->scanner;
    scanner_expect(scanner, "[");
    while (!scanner->failed && !scanner_accept(scanner, "]"))
        if (!scanner_accept(scanner, ";"))
            read_observable(frame, true);
}

static void read_condition(struct test_frame *frame)
{
    struct scanner *scanner = &frame->scanner;
    struct litmus_test *test = frame->test;
    struct span word = scanner_peek_word(scanner);
    if (span_is(word, "scopes") || span_is(word, "scopeTree"))
        scanner_fail(scanner, word, "scope trees are not supported; place each thread, as in 'P0@wg 0'");
    /* herd takes a test with no condition for one that only lists its states. */
    if (!scanner_peek(scanner)) {
        test->quantifier = QUANTIFIER_FORALL;
        test->condition = new_proposition(frame, PROPOSITION_AND, NULL);
        return;
    }
    bool is_negated = scanner_accept(scanner, "~") || scanner_accept_word(scanner, "not");
    if (scanner_accept_word(scanner, "exists"))
        test->quantifier = is_negated ? QUANTIFIER_NOT_EXISTS : QUANTIFIER_EXISTS;
    else if (!is_negated && scanner_accept_word(scanner, "forall"))
        test->quantifier = QUANTIFIER_FORALL;
    else
        scanner_fail_expecting(scanner, "a thread, 'locations', 'filter', 'exists', '~exists' or 'forall'");
    test->condition = read_chain(frame, PROPOSITION_OR, true);
    scanner_accept(scanner, ";");
    if (scanner_peek(scanner))
        scanner_fail_expecting(scanner, "'/\\', '\\/' or the end of the file");
}

void frame_read_question(struct test_frame *frame)
{
    for (;;)
        if (scanner_accept_word(&frame->scanner, "locations"))
            read_locations(frame);
        else if (!frame->test->filter && scanner_accept_word(&frame->scanner, "filter"))
            frame->test->filter = read_chain(frame, PROPOSITION_OR, false);
        else
            break;
    read_condition(frame);
}
