/* Plays the host for a kernel that calls it: for printf, for a failed assert's message, and for malloc. */
#pragma once

#include <glib.h>

struct gpu;
struct run_log;

/* What kernels have printed, as it is: the text may hold any bytes. */
struct device_output {
    GString *standard, *error;
};

/* It does nothing unless the memory has a mailbox (launch/service_areas.h). */
void serve_host_calls(struct gpu *gpu, struct run_log *log, const struct device_output *output);
