library_sources += files(
  'error.c',
  'loopback.c',
  'memory.c',
  'names.c',
  'phase.c',
  'random.c',
  'report.c',
  'spelling.c',
  'table.c',
  'threads.c',
)
