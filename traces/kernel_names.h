/* Names of kernels, which in a library can run to a thousand characters. */
#pragma once

#include "base/text.h"

/* A long name loses its parameters, and then its middle. The caller frees the result. */
char *kernel_name_shortened(const char *name);
/* "ns::scale" of "void ns::scale<int>(int*)". */
struct span kernel_name_bare(const char *name);
/* What the instances of a template or of a generator share: "ns::scale" of "void ns::scale<int>(int*)", and
 * "fmoe" of "fmoe_bf16_32x192". */
struct span kernel_name_family(const char *name);
