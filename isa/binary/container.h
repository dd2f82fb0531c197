/* Finds the code objects in bundles, host binaries and archives, however they are nested. */
#pragma once

#include "isa/binary/unpacking.h"

/* Whether `bytes` start as a code object or a container does. */
bool container_recognises(struct span bytes);

/* Walks `bytes`, which are called `name` within their container; NULL adds nothing to the member's name. */
void container_unpack(struct unpacking *unpacking, const char *name, struct span bytes);
