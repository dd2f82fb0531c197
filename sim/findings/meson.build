core_sources += files(
  'advice.c', 'hazard_findings.c', 'misplaced.c', 'policy.c', 'rules.c', 'source_language.c',
  'rules/counters.c', 'rules/exec.c', 'rules/hazards.c', 'rules/litmus.c', 'rules/optional.c', 'rules/order.c', 'rules/run.c',
)
