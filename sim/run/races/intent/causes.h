/* One finding for each cause, however many conflicts it leads to. */
#pragma once

#include "sim/run/observers/log.h"
#include "sim/run/races/intent/verdicts.h"

void report_causes(const struct race_evidence *evidence, struct run_log *log);
