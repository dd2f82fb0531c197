/* What every dialect of litmus file shares: all but the threads' code. The parts are read in this order. */
#pragma once

#include "sim/litmus/frame/scanner.h"
#include "sim/litmus/options.h"
#include "sim/litmus/test.h"

enum dialect { DIALECT_GFX12, DIALECT_C, DIALECT_OPENCL, DIALECT_NONE };

struct test_frame {
    struct scanner scanner;
    struct litmus_test *test;
    const struct litmus_options *options;
    enum dialect dialect;
    struct span description;                      /* With its quotes; empty if there is none. */
    GArray *assignments;                          /* Private to initial.c. */
    int64_t workgroup_labels[LITMUS_MAX_THREADS]; /* As written after "wg"; -1 for a wave's own. */
    int64_t cluster_labels[LITMUS_MAX_THREADS];   /* Likewise, by workgroup. */
};

/* The first word of the file. */
enum dialect frame_read_dialect(struct scanner *scanner);
/* The name, description and `Key=value` lines. */
void frame_read_header(struct test_frame *frame);
/* The initial state, up to its closing brace. */
void frame_read_initial_state(struct test_frame *frame);
/* Starts the next thread from its "P1@wg 0". NULL if there is no further thread. */
struct litmus_thread *frame_read_thread_head(struct test_frame *frame);
/* Gives the threads their part of the initial state. */
void frame_assign_registers(struct test_frame *frame);
/* `locations`, `filter` and the condition, up to the end of the file. */
void frame_read_question(struct test_frame *frame);

/* The location of this name, which is added if it is new. NULL if there are too many. */
struct location *frame_location(struct test_frame *frame, struct span name);
/* After an array's name: the element that any "[2]" selects. NULL if the scanner fails. */
struct location *frame_read_element(struct test_frame *frame, struct location *location);
/* "v3", "s[0:1]", "vcc_lo". */
struct register_range frame_read_register(struct test_frame *frame);
/* A thread's number and its colon, as in "1:" or "P1:". NO_THREAD, with nothing read, if they are not next.
 */
uint32_t frame_read_thread_prefix(struct test_frame *frame);
/* A number as a location or register of this width holds it. */
uint64_t frame_fit_number(struct test_frame *frame, struct span written, int64_t number, bool is_wide);
/* The address that a pointer to the location holds: 32 bits of it are an offset for one in LDS. */
uint64_t location_pointer(const struct location *location, bool is_wide);

extern const char *const memory_kind_names[MEMORY_KIND_COUNT];
