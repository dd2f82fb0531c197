/* A kernel's races and stale reads. Since every order is explored, no clocks are needed: two accesses race if
 * some state has both in flight, and a read is stale if some state lets it hit a stale line. As in `run`, a
 * conflict is no fault if both accesses are atomic or the code shows that it is meant. Its words then become
 * a location. */
#pragma once

#include "sim/litmus/model/model.h"

/* The thread is about to issue the access. */
void races_check_issue(struct model *model, unsigned thread, const struct request *request);

/* The access can meet a line at `level` that has missed a write to the `missed` bytes, by the statement
 * `writer` if that is known. Data words with no one writer are only made a location. */
void races_check_stale(struct model *model, unsigned thread, const struct request *request,
                       enum cache_level level, const struct byte_set *missed, uint32_t writer);

/* After a complete search: whether stores conflicted on a word that nothing proved to poll. */
bool races_have_doubts(const struct model *model);
