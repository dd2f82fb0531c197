core_sources += files(
  'addresses.c', 'barriers.c', 'copies.c', 'exposures.c', 'fences.c', 'meetings.c', 'order.c', 'polling.c',
)
