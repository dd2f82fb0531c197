/* Workgroups whose waves all wait at a barrier that can never open. */
#pragma once

#include "sim/run/observers/log.h"

/* Reports the first, and returns whether there is one. */
bool deadlock_report(const struct gpu *gpu, struct run_log *log);
