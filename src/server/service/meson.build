server_sources += files(
  'alarms.c',
  'child.c',
  'executor.c',
  'fields.c',
  'labels.c',
  'limits.c',
  'log.c',
  'meters.c',
  'problem.c',
)
