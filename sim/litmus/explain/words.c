#include "sim/litmus/explain/words.h"

#include "sim/litmus/explain/history.h"
#include "sim/litmus/log.h"
#include "sim/litmus/search/faults.h"

/* One step, being told. */
struct narration {
    const struct litmus_test *test;
    const struct witness_step *step;
    const struct location *location;
    GString *out;
};

static void say(const struct narration *telling, const char *words)
{
    g_string_append(telling->out, words);
}

static void say_value(const struct narration *telling, const char *before, uint64_t value)
{
    say(telling, before);
    const struct litmus_test *test = telling->test;
    bool is_wide = test->launch ? telling->step->value_bytes > sizeof(uint32_t) : telling->location->is_wide;
    if (test->launch && !telling->step->value_bytes)
        say(telling, "its values");
    else
        litmus_write_value(test, value, is_wide, telling->location->is_unsigned, telling->out);
}

/* "load of x" */
static void say_request(const struct narration *telling, unsigned thread, const struct request *request)
{
    static const char *const nouns[] = {
        [REQUEST_LOAD] = "load of", [REQUEST_STORE] = "store to", [REQUEST_ATOMIC] = "atomic on"};
    static const char *const copy_nouns[] = {
        [REQUEST_LOAD] = "copy from", [REQUEST_STORE] = "copy to", [REQUEST_ATOMIC] = "arrival at"};
    const struct litmus_test *test = telling->test;
    const struct opcode *opcode =
        test->threads[thread].program->statements[request->statement].instruction->opcode;
    bool is_copy = opcode_copies(opcode);
    g_autofree char *place =
        test->launch && request_is_access(request)
            ? litmus_describe_place(test, request->statement, request->transfer->pieces[0].place)
            : NULL;
    if (request_is_access(request))
        g_string_append_printf(telling->out, "%s%s %s", request->path == PATH_SCALAR ? "scalar " : "",
                               is_copy ? copy_nouns[request->kind] : nouns[request->kind],
                               place ? place : test->locations[request->location].name);
    else
        say(telling, opcode->name);
}

static const char *place_of_access(const struct witness_step *step)
{
    const struct request *request = &step->request;
    if (request->path == PATH_LDS)
        return "LDS";
    bool is_in_memory = request->path == PATH_VECTOR && step->is_far && request_reads(request);
    return request->path == PATH_HOST || is_in_memory ? "memory" : "GL2";
}

static void say_ordinary_access(const struct narration *telling)
{
    const struct witness_step *step = telling->step;
    const struct request *request = &step->request;
    if (request->kind == REQUEST_LOAD) {
        say_value(telling, " read ", step->value_read);
        say(telling, " from ");
    } else if (request->kind == REQUEST_STORE || request->phase == PHASE_WRITING) {
        say_value(telling, " wrote ", step->value_written);
        say(telling, " to ");
    } else if (step->value_read == step->value_written) {
        say_value(telling, " left ", step->value_read);
        say(telling, " unchanged in ");
    } else {
        say_value(telling, " changed ", step->value_read);
        if (!telling->test->launch || step->value_bytes)
            say_value(telling, " to ", step->value_written);
        say(telling, " in ");
    }
    bool is_in_gl0 = step->move.kind == MOVE_HIT && request_uses(request, CACHE_GL0) &&
                     (!step->is_near || request->kind == REQUEST_LOAD);
    if (is_in_gl0 || (step->is_near && step->move.kind != MOVE_PERFORM))
        say(telling, cache_words(telling->test, step->move.thread, is_in_gl0 ? CACHE_GL0 : CACHE_GL1).text);
    else
        say(telling, place_of_access(step));
}

static void say_access(const struct narration *telling)
{
    const struct witness_step *step = telling->step;
    const struct weakness *read = &step->read;
    if (read->kind == WEAK_STALE) {
        g_string_append_printf(telling->out, " hit a stale line in %s",
                               cache_words(telling->test, telling->step->move.thread, read->level).text);
        say_value(telling, ": it read ", step->value_read);
        say_value(telling,
                  read->level == CACHE_GL2      ? ", though memory held "
                  : telling->test->holds_stores ? ", though the latest was "
                                                : ", though GL2 held ",
                  read->fresh_value);
    } else if (read->kind == WEAK_FORWARDED) {
        say_value(telling, " read ", step->value_read);
        g_string_append_printf(telling->out, " from %s's ", telling->test->threads[read->other_thread].label);
        say_request(telling, read->other_thread, &read->other);
        say(telling, ", which had not reached GL2");
    } else {
        say_ordinary_access(telling);
    }
    if (read->kind == WEAK_UNDRAINED) {
        say_value(telling, ", while GL2 held ", read->fresh_value);
        say(telling, " in a dirty line that had not been written back");
    } else if (read->kind == WEAK_HELD) {
        g_string_append_printf(telling->out, ", while %s's ",
                               telling->test->threads[read->other_thread].label);
        say_request(telling, read->other_thread, &read->other);
        say(telling, " was done but had not been written back from its shader engine");
    } else if (read->kind == WEAK_LOCAL_ATOMIC) {
        say(telling, ", where other CUs could not see it");
    }
}

static void say_other_operation(const struct narration *telling)
{
    const struct request *request = &telling->step->request;
    enum cache_level widest = g_bit_storage(request->caches) - 1;
    if (request->kind == REQUEST_BARRIER)
        say(telling, telling->step->value_read ? " opened the barrier" : " was executed");
    else if (telling->step->move.kind == MOVE_ENTER && request->kind == REQUEST_WRITE_BACK)
        say(telling, " began");
    else if (telling->step->move.kind == MOVE_FLUSH)
        say(telling, telling->step->value_read ? " began to write GL2's dirty lines back"
                                               : " found no dirty line in GL2");
    else if (!request->caches)
        say(telling, " did nothing, at CU scope");
    else
        g_string_append_printf(
            telling->out, " dropped the stale lines in %s%s",
            cache_words(telling->test, telling->step->move.thread, MIN(widest, CACHE_GL0)).text,
            widest == CACHE_GL2   ? ", GL1 and GL2"
            : widest == CACHE_GL1 ? " and GL1"
                                  : "");
}

static void say_order(const struct narration *telling)
{
    const struct weakness *order = &telling->step->order;
    if (order->kind == WEAK_PAST_BARRIER)
        g_string_append_printf(telling->out, ", overtaking %s's ",
                               telling->test->threads[order->other_thread].label);
    else
        say(telling, order->kind == WEAK_OVERTAKES ? ", overtaking its earlier " : ", before its earlier ");
    say_request(telling, order->other_thread, &order->other);
    say(telling, order->kind == WEAK_PAST_BARRIER       ? ", which was still in flight at the barrier"
                 : order->kind == WEAK_EARLY_INVALIDATE ? " had returned"
                 : order->kind == WEAK_EARLY_WRITE_BACK ? " was done"
                                                        : "");
}

bool step_is_told(const struct witness_step *step)
{
    if (step->is_routine || step->move.kind == MOVE_RESUME)
        return false;
    return step->move.kind != MOVE_ENTER || request_invalidates(&step->request) || step->is_near ||
           step_is_weak(step);
}

void step_write(const struct litmus_test *test, const struct witness_step *step, GString *out)
{
    struct narration telling = {test, step, &test->locations[step->request.location], out};
    if (step->move.kind >= MOVE_DRAIN) {
        bool drains = step->move.kind == MOVE_DRAIN;
        g_string_append_printf(out, "GL2 %s %s", drains ? "wrote" : "fetched", telling.location->name);
        say_value(&telling, "=", step->value_written);
        say(&telling, drains ? " back to memory" : " from memory");
        return;
    }
    g_string_append_printf(out, "%s's ", test->threads[step->move.thread].label);
    say_request(&telling, step->move.thread, &step->request);
    if (step->request.is_data)
        say(&telling, " was done");
    else if (request_is_access(&step->request))
        say_access(&telling);
    else
        say_other_operation(&telling);
    if (step->order.kind)
        say_order(&telling);
}

const struct witness_step *witness_culprit(const struct witness *witness)
{
    for (unsigned i = 0; i < witness->steps->len; i++)
        if (step_is_weak(witness_step(witness, i)))
            return witness_step(witness, i);
    return NULL;
}

static void say_place(const struct litmus_test *test, unsigned thread, uint32_t statement, uint32_t cited,
                      GString *out)
{
    const struct program *program = test->threads[thread].program;
    litmus_write_place(test, thread, &program->statements[statement], g_string_append(out, " ("));
    litmus_write_source_line(test, cited, ", from ", out);
    g_string_append_c(out, ')');
}

static void say_last_place(const struct witness *witness, unsigned thread, uint32_t statement, GString *out)
{
    say_place(witness->exploration->test, thread, statement, witness_cited(witness, thread, statement), out);
}

/* The wave that the finding names comes first, and then one for each other word that is polled, since those
 * may hold it up. */
static void say_hang(const struct witness *witness, unsigned number, GString *out)
{
    const struct litmus_test *test = witness->exploration->test;
    const struct hang *hang = &witness->exploration->hang;
    uint64_t told[LITMUS_MAX_THREADS];
    for (unsigned i = 0, count = 0; i < test->thread_count; i++) {
        unsigned thread = (hang->thread + i) % test->thread_count, same = 0;
        const struct endless_poll *poll = &witness->polls[thread];
        bool polls = poll->statement != NO_STATEMENT;
        while (same < count && told[same] != poll->place)
            same++;
        if (i && (!polls || same < count))
            continue;
        told[count++] = poll->place;
        g_autofree char *place = polls ? litmus_describe_place(test, poll->statement, poll->place) : NULL;
        g_string_append_printf(out, "  %2u. %s could then %s%s for ever", number++,
                               test->threads[thread].label, polls ? "poll " : "wait", polls ? place : "");
        say_last_place(witness, thread, polls ? poll->statement : hang->statement, out);
        g_string_append_c(out, '\n');
    }
}

/* The read at which a kernel's search stops is no step of its own. */
static bool ends_weakly(const struct witness *witness)
{
    const struct obstacle *fault = &witness->exploration->obstacle;
    return witness->ends_in_fault && (fault->kind == OBSTACLE_STALE_READ || fault->level == CACHE_GL2);
}

static void say_ending(const struct witness *witness, unsigned number, GString *out)
{
    const struct exploration *exploration = witness->exploration;
    static const char *const deeds[] = {
        [OBSTACLE_STRAY] = "went out of bounds",
        [OBSTACLE_TRAP] = "reached the trap",
        [OBSTACLE_PAIRING] = "got out of step with the barrier",
        [OBSTACLE_UNWRITTEN] = "issued the read, with the word still unwritten",
        [OBSTACLE_RACE] = "issued the access that races",
        [OBSTACLE_NARROW_SCOPE] = "issued the access that is not atomic with the other",
        [OBSTACLE_STALE_READ] = "read a line that its cache had kept from before the write"};
    const struct obstacle *fault = &exploration->obstacle;
    if (fault->kind == OBSTACLE_WRONG_RESULT) {
        g_string_append_printf(out, "  %2u. the launch ended with the wrong result\n", number);
        return;
    }
    g_string_append_printf(out, "%c %2u. %s %s", ends_weakly(witness) ? '*' : ' ', number,
                           exploration->test->threads[fault->thread].label,
                           fault->level == CACHE_GL2 ? "missed a write that another shader engine still held"
                                                     : deeds[fault->kind]);
    say_last_place(witness, fault->thread, fault->statement, out);
    if (fault->kind >= OBSTACLE_RACE && fault->other_thread != NO_THREAD) {
        g_string_append_printf(out, ", while %s's was in flight",
                               exploration->test->threads[fault->other_thread].label);
        say_last_place(witness, fault->other_thread, fault->other_statement, out);
    }
    g_string_append_c(out, '\n');
}

static bool repeats(const struct witness_step *step, const struct witness_step *next)
{
    return request_is_access(&next->request) && next->request.transfer &&
           next->request.transfer == step->request.transfer && next->move.thread == step->move.thread &&
           step->request.kind == REQUEST_LOAD &&
           (next->move.kind == MOVE_ENTER || next->value_read == step->value_read);
}

void witness_write(const struct witness *witness, GString *out)
{
    const struct litmus_test *test = witness->exploration->test;
    g_string_append(out, witness->is_shortest ? "Shortest witness of " : "A witness of ");
    if (witness->ends_in_fault)
        g_string_append(out, witness_hangs(witness) ? "the hang" : "the fault");
    else if (test->launch)
        g_string_append(out, "an execution that ends");
    else
        log_write_state(test, witness->final, out);
    g_string_append(out, witness_culprit(witness) || ends_weakly(witness) ? " (* marks a weak step"
                                                                          : " (no step is weak");
    g_string_append(
        out, test->launch && test->launch->waves_per_workgroup > 1 ? "; WG2.1 is wave 1 of workgroup 2" : "");
    g_string_append(out, test->is_lowered ? "; lines are those of --emit)\n" : ")\n");
    unsigned number = 0;
    for (unsigned i = 0; i < witness->steps->len; i++) {
        const struct witness_step *step = witness_step(witness, i);
        if (!step_is_told(step))
            continue;
        g_string_append_printf(out, "%c %2u. ", step_is_weak(step) ? '*' : ' ', ++number);
        step_write(test, step, out);
        if (step->move.kind < MOVE_DRAIN)
            say_place(test, step->move.thread, step->request.statement, step->cited, out);
        unsigned times = 1;
        for (; i + 1 < witness->steps->len && repeats(step, witness_step(witness, i + 1)); i++)
            times += step_is_told(witness_step(witness, i + 1));
        if (times > 1)
            g_string_append_printf(out, ", %u times", times);
        g_string_append_c(out, '\n');
    }
    if (witness->ends_in_fault)
        (witness_hangs(witness) ? say_hang : say_ending)(witness, ++number, out);
}
