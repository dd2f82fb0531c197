core_sources += files(
  'baseline.c', 'github.c', 'groups.c', 'identity.c', 'json.c', 'omissions.c', 'report.c', 'sarif.c', 'text.c', 'verdict.c',
)
