#include "sim/check/hazards/passes.h"
#include "sim/check/passes.h"

void check_hazards(struct inspection *inspection)
{
    check_wait_states(inspection);
    check_allocation(inspection);
    check_unwritten_values(inspection);
    check_sgpr_hazards(inspection);
    check_gfx9_hazards(inspection);
    check_gfx10_hazards(inspection);
    check_transcendental_uses(inspection);
    check_partial_forwarding(inspection);
    check_parameter_loads(inspection);
    check_gfx125x_hazards(inspection);
}
