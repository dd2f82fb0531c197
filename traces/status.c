#include "traces/status.h"

enum exit_status status_combine(enum exit_status a, enum exit_status b)
{
    static const int gravity[] = {[STATUS_UNDECIDED] = 1, [STATUS_ERRORS] = 2, [STATUS_BAD_INPUT] = 3};
    return gravity[a] >= gravity[b] ? a : b;
}

enum exit_status status_of_findings(const GPtrArray *findings, bool strict)
{
    if (findings_count(findings, SEVERITY_ERROR) || (strict && findings_count(findings, SEVERITY_WARNING)))
        return STATUS_ERRORS;
    return findings_count(findings, SEVERITY_UNDECIDED) ? STATUS_UNDECIDED : STATUS_CLEAN;
}
