server_sources += files(
  'crashes.c',
  'endings.c',
  'follow_up.c',
  'import_child.c',
  'job_record.c',
  'places.c',
  'queue.c',
  'recovery.c',
  'runs.c',
  'submission.c',
)
