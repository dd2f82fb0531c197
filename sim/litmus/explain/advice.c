#include "sim/litmus/explain/advice.h"

#include "sim/litmus/explain/history.h"
#include "sim/litmus/explain/words.h"
#include "traces/user_source.h"

struct adviser {
    const struct witness *witness;
    const struct model *model;
    const struct program *program;
    const struct obstacle *fault;
    const struct source_language *language; /* May be NULL. */
    struct finding *finding;
};

G_GNUC_PRINTF(3, 4)
static void advise(const struct adviser *adviser, uint32_t statement, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *advice = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (adviser->language)
        finding_advise_in_source(adviser->finding, adviser->program, statement, "%s", advice);
    else
        finding_add_note(adviser->finding, adviser->program, statement, "%s", advice);
}

/* `kind` is "a release" or "an acquire". */
static void advise_fence(const struct adviser *adviser, uint32_t statement, const char *kind,
                         const char *where, bool is_local)
{
    const struct source_language *language = adviser->language;
    if (language)
        advise(adviser, statement, "%s such as `%s` is missing %s this", kind,
               is_local ? language->workgroup_fence : language->device_fence, where);
    else
        advise(adviser, statement, "%s is missing %s this; --repair says which instructions", kind, where);
}

/* The last write with which the wave whose access is still in flight has overtaken one, or NULL. */
static const struct witness_step *early_write(const struct adviser *adviser)
{
    for (unsigned i = adviser->witness->steps->len; i-- > 0;) {
        const struct witness_step *step = witness_step(adviser->witness, i);
        if (step->order.kind == WEAK_OVERTAKES && request_writes(&step->request) &&
            step->move.thread == adviser->fault->other_thread)
            return step;
    }
    return NULL;
}

/* What a wave did at barriers after it issued the access that is still in flight. */
struct barrier_passage {
    uint32_t signal;  /* Its first to its workgroup's, or NO_STATEMENT. */
    bool is_passed;   /* By the wave that races with it, or by one whose step overtook it. */
    bool uses_others; /* Named barriers, or its cluster's. */
};

static struct barrier_passage passage_of_barriers(const struct adviser *adviser)
{
    const struct witness *witness = adviser->witness;
    const struct obstacle *fault = adviser->fault;
    struct barrier_passage passage = {NO_STATEMENT};
    unsigned signals = 0, signals_before = 0, waits = 0;
    for (unsigned i = 0; i < witness->happenings->len; i++) {
        const struct happening *happening = witness_happening(witness, i);
        const struct thread_event *event = happening->event;
        waits += event && happening->thread == fault->thread && event->kind == EVENT_BARRIER_WAIT;
        if (!event || happening->thread != fault->other_thread)
            continue;
        if (event->statement == fault->other_statement) {
            passage = (struct barrier_passage){NO_STATEMENT};
            signals_before = signals;
        }
        if (event->kind == EVENT_SIGNAL && signals++ == signals_before)
            passage.signal = event->statement;
        passage.uses_others |= event->kind == EVENT_BARRIER_REQUEST;
    }
    passage.is_passed =
        (adviser->model->peers[fault->thread] >> fault->other_thread & 1) && waits > signals_before;
    for (unsigned i = 0; i < witness->steps->len; i++) {
        const struct weakness *order = &witness_step(witness, i)->order;
        passage.is_passed |= order->kind == WEAK_PAST_BARRIER && order->other_thread == fault->other_thread;
    }
    return passage;
}

static void advise_on_race(const struct adviser *adviser)
{
    const struct obstacle *fault = adviser->fault;
    bool is_local = adviser->model->peers[fault->thread] >> fault->other_thread & 1;
    bool is_copy = opcode_copies(adviser->program->statements[fault->other_statement].instruction->opcode);
    const struct witness_step *write = early_write(adviser);
    struct barrier_passage passage = passage_of_barriers(adviser);
    uint32_t own = witness_cited(adviser->witness, fault->thread, fault->statement);
    if (passage.signal != NO_STATEMENT && passage.is_passed)
        advise(adviser, witness_cited(adviser->witness, fault->other_thread, passage.signal),
               "this barrier does not wait for that access: it needs %s",
               is_copy                                  ? "a wait for the copy before it"
               : place_space(fault->place) == SPACE_LDS ? "a fence for LDS"
                                                        : "a fence for global memory");
    else if (write && !is_copy)
        advise_fence(adviser, write->cited, "a release",
                     adviser->language && clause_hides_line(adviser->program, write->cited) ? "after"
                                                                                            : "before",
                     is_local);
    else if (witness_culprit(adviser->witness) || passage.uses_others)
        advise(adviser, own,
               "order them with %sa release after the one and an acquire before the other; --repair says "
               "whether waits would do",
               is_local ? "a barrier, or " : "");
    else if (is_local && adviser->language)
        advise(adviser, own,
               "nothing was reordered, so no fence would help: this takes a `%s`, a lock or atomics",
               adviser->language->barrier);
    else
        advise(adviser, own,
               "nothing was reordered, so no fence would help: this takes %s, a lock or atomics",
               is_local ? "a barrier" : "a flag");
}

/* The workgroup has learnt of the write by its last read of a word on which waves synchronise. */
static void advise_on_stale_read(const struct adviser *adviser)
{
    const struct obstacle *fault = adviser->fault;
    for (unsigned i = adviser->witness->steps->len; i-- > 0 && fault->level != CACHE_GL0;) {
        const struct witness_step *step = witness_step(adviser->witness, i);
        if (step->move.kind < MOVE_COMPLETE && step->request.returns && !step->request.is_data &&
            step->request.path != PATH_LDS && step->request.statement != fault->statement &&
            (adviser->model->peers[fault->thread] >> step->move.thread & 1)) {
            advise_fence(adviser, step->cited, "an acquire", "after", false);
            return;
        }
    }
    if (fault->level == CACHE_GL0)
        advise_fence(adviser, witness_cited(adviser->witness, fault->thread, fault->statement), "an acquire",
                     "before", true);
}

static bool advise_on_lanes(const struct adviser *adviser, unsigned thread)
{
    const struct endless_poll *poll = &adviser->witness->polls[thread];
    if (!poll->lanes_through)
        return false;
    uint32_t cited = witness_cited(adviser->witness, thread, poll->statement);
    advise(adviser, cited,
           "lane %d of %s has left this loop, but cannot go on until its other lanes have too, so it never "
           "releases what they wait for",
           __builtin_ctzll(poll->lanes_through), adviser->model->test->threads[thread].name);
    advise(adviser, cited, "let one lane of a wave take the lock at a time%s",
           adviser->language ? "; a release inside the loop is no cure, as the compiler may move it out"
                             : "");
    return true;
}

static void advise_on_hang(const struct adviser *adviser)
{
    const struct hang *hang = &adviser->witness->exploration->hang;
    unsigned count = adviser->model->test->thread_count;
    uint32_t poll = adviser->witness->polls[hang->thread].statement;
    bool is_at_poll =
        poll == NO_STATEMENT ||
        action_accesses_memory(adviser->program->statements[hang->statement].instruction->opcode->action);
    uint32_t cited = witness_cited(adviser->witness, hang->thread, is_at_poll ? hang->statement : poll);
    place_set_origin(&adviser->finding->place, adviser->program, cited);
    for (unsigned i = 0; i < count && hang->kind == HANG_LOOP; i++)
        if (advise_on_lanes(adviser, (hang->thread + i) % count))
            return;
    if (adviser->language && hang->kind == HANG_STALE)
        advise(adviser, cited, "make this an atomic load at the device's scope");
    else if (adviser->language && hang->kind == HANG_LOOP && poll == NO_STATEMENT)
        advise(adviser, cited,
               "the loop reads no memory as it is compiled; if it is to poll, make that read atomic");
}

static void cite_caller(const struct adviser *adviser, struct place *place, unsigned thread)
{
    if (place->statement != NO_STATEMENT && thread != NO_THREAD)
        place_set_origin(place, adviser->program, witness_cited(adviser->witness, thread, place->statement));
}

void witness_advise(const struct witness *witness, struct finding *finding)
{
    const struct exploration *exploration = witness->exploration;
    const struct obstacle *fault = &exploration->obstacle;
    struct adviser adviser = {witness,
                              exploration->model,
                              exploration->test->threads[0].program,
                              fault,
                              litmus_language(exploration->test, finding->place.statement),
                              finding};
    /* A finding may stand at either of two accesses. */
    for (unsigned i = 0; i <= finding->notes->len; i++) {
        struct place *place = i ? &g_array_index(finding->notes, struct note, i - 1).place : &finding->place;
        bool is_other = fault->kind >= OBSTACLE_RACE && place->statement == fault->other_statement &&
                        (i || fault->statement != fault->other_statement);
        cite_caller(&adviser, place,
                    witness_hangs(witness) ? exploration->hang.thread
                    : is_other             ? fault->other_thread
                                           : fault->thread);
    }
    if (witness_hangs(witness))
        advise_on_hang(&adviser);
    else if (fault->level == CACHE_GL2 && adviser.language)
        advise_fence(&adviser, fault->other_statement, "a release", "after", false);
    else if (fault->kind == OBSTACLE_STALE_READ && adviser.language)
        advise_on_stale_read(&adviser);
    else if (fault->kind == OBSTACLE_RACE && fault->level != CACHE_GL2 &&
             fault->thread != fault->other_thread)
        advise_on_race(&adviser);
}
