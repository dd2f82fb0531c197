core_sources += files(
  'aco_listing.c', 'listing.c', 'objdump_listing.c',
)
