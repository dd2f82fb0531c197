core_sources += files(
  'faults.c', 'fences.c', 'loop_sources.c', 'order.c', 'polling.c', 'polls.c', 'report.c', 'unused_reads.c',
  'workgroup/addresses.c', 'workgroup/barriers.c', 'workgroup/conflicts.c', 'workgroup/byte_reach.c',
  'workgroup/facts.c', 'workgroup/frames.c', 'workgroup/guards.c', 'workgroup/merge.c', 'workgroup/slice.c', 'workgroup/state.c', 'workgroup/steps.c', 'workgroup/tensor.c',
  'workgroup/remainders.c', 'workgroup/rings.c', 'workgroup/variants.c', 'workgroup/walk.c', 'workgroup/work_items.c', 'workgroup/workgroup.c',
)
