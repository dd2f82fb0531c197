/* Starts a program with wavesim's HIP runtime in place of ROCm's, and waits for it. */
#pragma once

#include "sim/process/settings.h"

enum { STATUS_OF_SIGNAL = 128 };

/* Returns its status as a shell gives it, or -1 after printing why it could not be started. */
int child_run(char **command, const struct exec_settings *settings);
