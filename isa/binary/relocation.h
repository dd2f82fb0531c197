/* AMDGPU relocations, as LLVM's "User Guide for AMDGPU Backend" lists them under "Relocation Records". */
#pragma once

#include "isa/binary/image.h"

/* The image's sections must have their addresses. False after adding a problem. */
bool relocations_apply(struct image *image, const struct reading *reading);
