/* Makes models, and sets them up anew between searches. */
#pragma once

#include "sim/litmus/model/model.h"

/* The test and the options must outlive it. */
struct model *model_new(const struct litmus_test *test, const struct litmus_options *options);
void model_free(struct model *model);
size_t model_bytes(const struct model *model);

/* A model for another thread of the search, which is good until this one is set up anew. While there are any,
 * the model must be shared. */
struct model *model_fork(const struct model *model);
void model_free_fork(struct model *fork);
void model_share(struct model *model, bool is_shared);

/* Lays a kernel's memory out by what has been seen, which ends the life of every event and request. False if
 * it needs too many locations. */
bool model_lay_out(struct model *model);

/* Placements are numbered from 0. False if there is no such one. */
bool model_place(struct model *model, uint64_t placement);
/* Whether the placement can do nothing that some other cannot. */
bool model_placement_is_covered(const struct model *model);

void model_drop_symmetry(struct model *model);
