core_sources += files('baseline.c', 'json.c', 'report.c', 'sarif.c', 'text.c', 'verdict.c')
