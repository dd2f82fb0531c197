core_sources += files('finding.c', 'finding_json.c', 'finding_pack.c', 'finding_text.c', 'kernel_names.c', 'lds_names.c', 'status.c', 'user_source.c')
subdir('report')
subdir('timeline')
