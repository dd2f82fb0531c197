#include "sim/check/passes.h"

void check_hazards(struct inspection *inspection)
{
    check_sgpr_hazards(inspection);
    check_gfx9_hazards(inspection);
    check_gfx10_hazards(inspection);
    check_vgpr_hazards(inspection);
    check_gfx125x_hazards(inspection);
}
