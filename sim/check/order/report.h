/* Makes findings of faults. */
#pragma once

#include "sim/check/inspection.h"

/* `faults` is from order_faults_new. */
void report_order_faults(struct inspection *inspection, GHashTable *faults);
