core_sources += files('baseline.c', 'json.c', 'sarif.c', 'text.c', 'verdict.c')
