/* Clang's wrappers for device code: offload bundles, plain and compressed, and offload binaries. The formats
 * are in Clang's "Clang Offload Bundler" and "Clang Offload Packager" manuals. */
#pragma once

#include "isa/binary/unpacking.h"

#define BUNDLE_MAGIC "__CLANG_OFFLOAD_BUNDLE__"
#define COMPRESSED_MAGIC "CCOB"

bool bundle_recognises(struct span bytes);

/* `bytes` hold wrappers end to end, with zeros between them. */
void bundles_unpack(struct unpacking *unpacking, struct span bytes, entry_taker take);

/* The size of the bundle at `start`, by its own word. 0 if it is none, or is of version 1, which does not
 * say. */
size_t bundle_extent(const char *start);

/* The "gfx90a:xnack+" of "hipv4-amdgcn-amd-amdhsa--gfx90a:xnack+"; NULL for an entry that is no AMD GPU's. */
const char *bundle_target_id(const char *entry_name);
