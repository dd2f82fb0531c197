core_sources += files('claims.c', 'effects.c', 'memory_system.c', 'scoreboard.c')
foreach part : ['findings', 'check', 'fix', 'exec', 'lower', 'run', 'litmus', 'launch_file', 'process', 'slack']
  subdir(part)
endforeach
