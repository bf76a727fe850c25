embed = find_program('embed.sh')
library_sources += files(
  'allowance.c',
  'embedded.c',
  'error.c',
  'loopback.c',
  'memory.c',
  'names.c',
  'phase.c',
  'random.c',
  'report.c',
  'sorting.c',
  'spelling.c',
  'table.c',
  'threads.c',
)
