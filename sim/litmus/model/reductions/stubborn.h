/* Partial-order reduction by stubborn sets (Valmari, "Stubborn sets for reduced state space generation").
 *
 * A set of agents is stubborn if it holds, with each enabled agent, all that could ever conflict with its
 * next step, and with each blocked one, an agent that must go first. Nothing outside the set can then affect
 * its steps, so taking only those steps still reaches every final state. */
#pragma once

#include "sim/litmus/model/moves.h"

/* Gives the agenda the moves of a small stubborn set. If there are none, it has been filled, and no agent is
 * enabled. */
void agenda_take_reduced(struct agenda *agenda, struct model *model);
