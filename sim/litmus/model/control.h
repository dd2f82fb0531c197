/* Builds a thread's automaton, and answers questions about its nodes. */
#pragma once

#include "sim/litmus/model/automaton.h"

void control_init(struct control *control, const struct litmus_test *test, unsigned thread,
                  bool forget_dead_registers);
void control_clear(struct control *control);

/* The event lives as long as the control. */
const struct thread_event *control_event(struct control *control, uint32_t node);
/* The node in which the load or atomic at `statement` has returned `value`. */
uint32_t control_deliver(struct control *control, uint32_t node, uint32_t statement, uint64_t value);
/* What an atomic makes of `old`. */
uint64_t control_atomic(struct control *control, const struct request *request, uint64_t old);
/* The statement that the node is at; one past the last when the thread has ended. */
uint32_t control_statement(const struct control *control, uint32_t node);
uint64_t control_register(const struct control *control, uint32_t node, struct register_range range);
/* Whether the initial state or any instruction gives the register a value. */
bool control_sets(const struct control *control, unsigned reg);
size_t control_bytes(const struct control *control);
