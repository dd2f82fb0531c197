/* Findings about the host's calls, on their way to `wavesim exec`. */
#pragma once

#include "api/hip/runtime.h"

/* False from the second time on, for the same words. */
G_GNUC_PRINTF(1, 2) bool is_news(const char *format, ...);
/* Takes it over. */
void tell_host_finding(struct finding *finding);

/* The call, or the part of it that `what` names, is beyond wavesim. The result is then undecided. */
enum hip_error lacking(const char *what);

/* Takes over a finding that is told at exit, unless the program asks for the last error before that. */
void tell_unless_heeded(struct finding *finding);
void heed_errors(void);
