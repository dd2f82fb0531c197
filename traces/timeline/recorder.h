/* How an engine records a trace.
 *
 *     struct recorder *recorder = recorder_new(&selection, TRACE_CYCLES);         // or NULL: no trace
 *     struct track *track = recorder_add_wave(recorder, program, placement, NULL); // NULL: not selected
 *     if (track)
 *         track_instruction(track, statement, now, now + 1);
 *     struct trace *trace = recorder_finish(recorder, "saxpy", "rx9070xt", cycles, findings);
 *
 * The track_ functions need a track, so a wave that is not recorded costs one test of a pointer. Statements
 * are indices into the wave's program. Apart from a wave's stalls and instructions, which come in order,
 * calls may come at any time, before or after what they describe.
 *
 * The recorder works out the rest: counter values from the operations, the operation that released each wait,
 * scopes and barriers from the instructions, and the source text, or a listing where there is none. */
#pragma once

#include "traces/timeline/selection.h"
#include "traces/timeline/trace.h"

struct recorder;
struct track;

/* A NULL selection is the default one. */
struct recorder *recorder_new(const struct trace_selection *selection, enum trace_unit unit);

/* Call it for every wave. Returns NULL if `recorder` is NULL or the wave is not selected. The track and the
 * program must be left to the recorder until it finishes. A NULL name gives one like "wg 3 wave 1". */
struct track *recorder_add_wave(struct recorder *recorder, const struct program *program,
                                struct trace_placement placement, const char *name);

/* These workgroups start only when others have ended. By default a few of them are recorded too. */
void recorder_expect_later(struct recorder *recorder, uint32_t first, uint32_t count);
/* A gauge that has each of `values` for `step` cycles in turn, from 0 until `end`. */
void recorder_add_gauge(struct recorder *recorder, struct trace_row row, const double *values, uint64_t step,
                        uint64_t end);

/* The wave is held before `statement`; `reason` is an enum counter or a STALL_ value. There may be several
 * stalls before one instruction, or one that no instruction follows. An empty one is ignored. */
void track_stall(struct track *track, uint32_t statement, unsigned reason, uint64_t start, uint64_t end);
/* The wave issues `statement`. Waits and barriers too: they issue when their stall ends. */
void track_instruction(struct track *track, uint32_t statement, uint64_t start, uint64_t end);
/* The wave reaches a wait for `counter` to be at most `threshold`, and it stands at `value`. Call it for each
 * counter of the wait, whether or not that stalls. */
void track_wait(struct track *track, uint32_t statement, enum counter counter, unsigned threshold,
                unsigned value, uint64_t time);

/* Anything that is in flight or counted. Start with `{.statement = s, .start = issue}`, add stages and counts
 * (trace_operation_stage and trace_operation_count), and hand it over once, when all is known. It ends with
 * the last of `end`, its stages and its counts. */
void track_operation(struct track *track, const struct trace_operation *operation);

/* Words for one step of a witness. The statement may be NO_STATEMENT. */
G_GNUC_PRINTF(5, 6)
void track_note(struct track *track, uint32_t statement, uint64_t time, bool is_weak, const char *format,
                ...);

/* Says where a finding was met; only the first call for a pair of statements counts. The recorder may be
 * NULL, and the waves need not be selected. A cause whose time is TRACE_FOREVER is that wave's latest
 * execution of the statement; one whose statement is NO_STATEMENT is none. */
void recorder_violation(struct recorder *recorder, struct trace_point use, struct trace_point cause);

/* The same for a finding that is reported at another statement, of either wave, between the cause and the
 * use. */
void recorder_violation_at(struct recorder *recorder, uint32_t statement, struct trace_point use,
                           struct trace_point cause);

/* Frees the recorder. `end` is when the run ended. Each of `findings` (which may be NULL) is joined to the
 * violation at its statement; failing that, to the statement's first execution. */
struct trace *recorder_finish(struct recorder *recorder, const char *title, const char *subtitle,
                              uint64_t end, const GPtrArray *findings);

/* If the user left the choice open and `trace` misses its first violation, changes `selection` to one that
 * shows it and returns true: the same run, made again, then gives a better trace. */
bool trace_selection_refocus(struct trace_selection *selection, const struct trace *trace);
