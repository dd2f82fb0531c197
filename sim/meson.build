core_sources += files('claims.c', 'effects.c', 'hazard_findings.c', 'rules.c', 'scopes.c', 'scoreboard.c')
foreach part : ['check', 'fix', 'exec', 'lower', 'run', 'litmus']
  subdir(part)
endforeach
