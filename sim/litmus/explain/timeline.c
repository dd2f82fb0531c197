#include "sim/litmus/explain/timeline.h"

#include "sim/litmus/explain/words.h"
#include "sim/litmus/log.h"
#include "traces/timeline/recorder.h"

struct timed_request {
    struct trace_operation operation;
    unsigned counter;     /* One of the model's. */
    bool is_acknowledged; /* It is a store that gfx1250 holds, and ended when it entered. */
};

/* A wait or barrier that a thread passed. */
struct timed_wait {
    const struct thread_event *event;
    uint64_t reached;
};

struct timed_thread {
    struct track *track;
    uint64_t free_at;    /* When it can issue again. */
    GArray *requests;    /* struct timed_request, in order of issue */
    GArray *outstanding; /* Indices into those, in the order of the model's requests. */
    GArray *waits;       /* struct timed_wait */
};

struct timeline {
    const struct witness *witness;
    const struct litmus_test *test;
    struct timed_thread threads[LITMUS_MAX_THREADS];
    uint64_t now;
    unsigned happenings_done;
};

static struct timed_request *outstanding(struct timed_thread *thread, unsigned request)
{
    return &g_array_index(thread->requests, struct timed_request,
                          g_array_index(thread->outstanding, unsigned, request));
}

static void finish(struct timed_request *request, uint64_t time)
{
    if (!request->is_acknowledged)
        request->operation.end = time;
}

static void issue(struct timed_thread *thread, const struct thread_event *event, uint64_t time)
{
    struct timed_request request = {{.statement = event->statement, .start = time}, event->requests->counter};
    trace_operation_stage(&request.operation, TRACE_QUEUED, TRACE_PASS, time);
    /* The parts of an access are one operation, which ends with the last of them. */
    for (unsigned part = 0; part < event->request_count; part++)
        g_array_append_val(thread->outstanding, thread->requests->len);
    g_array_append_val(thread->requests, request);
}

static unsigned stall_reason(const struct thread_event *event)
{
    for (unsigned counter = 0; event->kind == EVENT_WAIT && counter < MODEL_COUNTERS; counter++)
        if (event->wait[counter] != WAIT_NONE)
            return hardware_counter(counter);
    return event->kind == EVENT_BARRIER_WAIT ? STALL_BARRIER : STALL_OTHER;
}

/* Threads run on side by side, and the next step waits for them all. */
static void take_happenings(struct timeline *timeline, unsigned end)
{
    uint64_t start = timeline->now;
    for (; timeline->happenings_done < end; timeline->happenings_done++) {
        const struct happening *happening = witness_happening(timeline->witness, timeline->happenings_done);
        struct timed_thread *thread = &timeline->threads[happening->thread];
        if (happening->kind == HAPPENING_COMPUTE)
            continue;
        if (happening->kind == HAPPENING_RETIRE) {
            finish(outstanding(thread, happening->request), start);
            g_array_remove_index(thread->outstanding, happening->request);
            continue;
        }
        if (happening->kind == HAPPENING_COPY_ON) {
            unsigned same = g_array_index(thread->outstanding, unsigned, happening->request);
            g_array_insert_val(thread->outstanding, happening->request, same);
            continue;
        }
        const struct thread_event *event = happening->event;
        uint64_t time = MAX(event->kind == EVENT_BARRIER_WAIT ? timeline->now : start, thread->free_at);
        if (event->kind == EVENT_WAIT || event->kind == EVENT_BARRIER_WAIT)
            track_stall(thread->track, event->statement, stall_reason(event), thread->free_at, time);
        track_instruction(thread->track, event->statement, time, time + 1);
        if (happening->kind == HAPPENING_ISSUE)
            issue(thread, event, time);
        else if (event->kind == EVENT_WAIT)
            g_array_append_val(thread->waits, ((struct timed_wait){event, thread->free_at}));
        thread->free_at = time + 1;
        timeline->now = MAX(timeline->now, thread->free_at);
    }
}

static enum trace_level level_of(const struct witness_step *step)
{
    static const enum trace_level by_cache[] = {[CACHE_SCALAR] = TRACE_SCALAR_CACHE,
                                                [CACHE_GL0] = TRACE_GL0,
                                                [CACHE_GL1] = TRACE_GL1,
                                                [CACHE_GL2] = TRACE_GL2};
    const struct request *request = &step->request;
    if (step->read.kind == WEAK_STALE)
        return by_cache[step->read.level];
    if (request->path != PATH_VECTOR)
        return request->path == PATH_LDS    ? TRACE_LDS
               : request->path == PATH_HOST ? TRACE_MEMORY
                                            : TRACE_SCALAR_CACHE;
    if (step->is_near && step->move.kind != MOVE_PERFORM && !request_uses(request, CACHE_GL0))
        return TRACE_GL1;
    if (step->move.kind == MOVE_PERFORM || step->move.kind == MOVE_COMPLETE)
        return step->is_far && request_reads(request) ? TRACE_MEMORY : TRACE_GL2;
    return step->move.kind == MOVE_FLUSH ? TRACE_GL2 : TRACE_GL0;
}

/* A drain or refresh is told beside the wave that last wrote the location, or failing that the first. */
static unsigned teller_of(const struct witness *witness, unsigned index)
{
    const struct witness_step *step = witness_step(witness, index);
    for (unsigned i = index; step->move.kind >= MOVE_DRAIN && i-- > 0;) {
        const struct witness_step *earlier = witness_step(witness, i);
        if (request_writes(&earlier->request) && earlier->request.location == step->request.location)
            return earlier->move.thread;
    }
    return step->move.thread;
}

static void take_step(struct timeline *timeline, unsigned index)
{
    const struct witness_step *step = witness_step(timeline->witness, index);
    struct timed_thread *thread = &timeline->threads[teller_of(timeline->witness, index)];
    bool has_request = step->move.kind < MOVE_DRAIN;
    if (step_is_told(step)) {
        enum trace_outcome outcome = step->read.kind == WEAK_STALE ? TRACE_STALE_HIT
                                     : step->move.kind == MOVE_HIT || step->move.kind == MOVE_FORWARD
                                         ? TRACE_HIT
                                         : TRACE_PASS;
        if (has_request && step->request.part == 0 && step->request.counter != UNCOUNTED)
            trace_operation_stage(&outstanding(thread, step->move.request)->operation, level_of(step),
                                  outcome, timeline->now);
        g_autoptr(GString) words = g_string_new(NULL);
        step_write(timeline->test, step, words);
        if (step->is_near && request_writes(&step->request) && step->move.kind < MOVE_PERFORM) {
            outstanding(thread, step->move.request)->operation.end = timeline->now + 1;
            outstanding(thread, step->move.request)->is_acknowledged = true;
        }
        track_note(thread->track, has_request ? step->request.statement : NO_STATEMENT, timeline->now,
                   step_is_weak(step), "%s", words->str);
        timeline->now++;
    }
    take_happenings(timeline, step->happenings_end);
}

/* A counter drops in order of issue, KMcnt excepted. */
static void record_requests(struct timed_thread *thread, bool is_host)
{
    uint64_t dropped[MODEL_COUNTERS] = {0};
    for (unsigned i = 0; i < thread->requests->len; i++) {
        struct timed_request *request = &g_array_index(thread->requests, struct timed_request, i);
        if (request->counter == UNCOUNTED)
            continue;
        uint64_t *end = &dropped[request->counter];
        *end = MAX(request->operation.end, request->counter == COUNTER_KM ? 0 : *end);
        if (*end > request->operation.end)
            trace_operation_stage(&request->operation, TRACE_QUEUED, TRACE_PASS, request->operation.end);
        if (!is_host)
            trace_operation_count(&request->operation, hardware_counter(request->counter), 1, *end);
        track_operation(thread->track, &request->operation);
    }
}

static unsigned counter_value(const struct timed_thread *thread, enum counter counter, uint64_t time)
{
    unsigned value = 0;
    for (unsigned i = 0; i < thread->requests->len; i++) {
        const struct timed_request *request = &g_array_index(thread->requests, struct timed_request, i);
        value += request->counter != UNCOUNTED && hardware_counter(request->counter) == counter &&
                 request->operation.start < time && request->operation.counts[0].end > time;
    }
    return value;
}

static void record_waits(const struct timed_thread *thread)
{
    for (unsigned i = 0; i < thread->waits->len; i++) {
        const struct timed_wait *wait = &g_array_index(thread->waits, struct timed_wait, i);
        for (unsigned counter = 0; counter < MODEL_COUNTERS; counter++)
            if (wait->event->wait[counter] != WAIT_NONE && counter != MODEL_ASYNC_STORE)
                track_wait(thread->track, wait->event->statement, hardware_counter(counter),
                           wait->event->wait[counter],
                           counter_value(thread, hardware_counter(counter), wait->reached), wait->reached);
    }
}

static char *describe_ending(const struct witness *witness)
{
    const struct exploration *exploration = witness->exploration;
    if (witness->ends_in_fault || exploration->test->launch)
        return g_strdup(witness->ends_in_fault ? "ends in a fault"
                                               : "no fault was found; this is one execution");
    GString *words = g_string_new(
        exploration->sought_count ? "ends in " : "no witness was found; this execution ends in ");
    log_write_state(exploration->test, witness->final, words);
    return g_string_free(words, FALSE);
}

/* The instruction at which a fault is met never issues. It is drawn, so that the finding has a place. */
static void add_fault(struct timeline *timeline)
{
    const struct obstacle *fault = &timeline->witness->exploration->obstacle;
    if (timeline->witness->ends_in_fault && fault->kind > OBSTACLE_UNDECIDED &&
        fault->kind != OBSTACLE_WRONG_RESULT)
        track_instruction(timeline->threads[fault->thread].track, fault->statement, timeline->now,
                          timeline->now + 1);
}

struct trace *witness_trace(const struct witness *witness)
{
    const struct litmus_test *test = witness->exploration->test;
    struct timeline timeline = {witness, test};
    struct recorder *recorder = recorder_new(NULL, TRACE_STEPS);
    G_STATIC_ASSERT((int)LITMUS_MAX_THREADS <= (int)TRACE_DEFAULT_WAVES);
    for (unsigned t = 0; t < test->thread_count; t++) {
        const struct litmus_thread *thread = &test->threads[t];
        struct trace_placement placement = {t, thread->workgroup, thread->is_host ? TRACE_HOST : thread->cu};
        timeline.threads[t] = (struct timed_thread){
            recorder_add_wave(recorder, thread->program, placement, thread->label),
            .requests = g_array_new(FALSE, FALSE, sizeof(struct timed_request)),
            .outstanding = g_array_new(FALSE, FALSE, sizeof(unsigned)),
            .waits = g_array_new(FALSE, FALSE, sizeof(struct timed_wait)),
        };
    }
    take_happenings(&timeline, witness->first_happenings);
    for (unsigned i = 0; i < witness->steps->len; i++)
        take_step(&timeline, i);
    add_fault(&timeline);
    for (unsigned t = 0; t < test->thread_count; t++) {
        struct timed_thread *thread = &timeline.threads[t];
        for (unsigned i = 0; i < thread->outstanding->len; i++)
            finish(outstanding(thread, i), timeline.now + 1);
        record_requests(thread, test->threads[t].is_host);
        record_waits(thread);
        g_array_unref(thread->requests);
        g_array_unref(thread->outstanding);
        g_array_unref(thread->waits);
    }
    g_autofree char *subtitle = describe_ending(witness);
    return recorder_finish(recorder, test->name, subtitle, timeline.now + witness->ends_in_fault,
                           witness->ends_in_fault ? witness->exploration->findings : NULL);
}
