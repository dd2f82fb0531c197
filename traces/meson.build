core_sources += files('finding.c', 'finding_json.c', 'finding_text.c', 'status.c')
subdir('report')
subdir('timeline')
