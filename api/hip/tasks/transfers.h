/* Copies, fills and frees, as they are performed. */
#pragma once

#include "api/hip/tasks/task.h"

/* Whether the bytes can be copied or filled. A use of freed memory is a finding too. */
enum hip_error box_check(struct box_place place, struct box_shape extent);

enum hip_error transfer_perform(const struct task_run *run);
