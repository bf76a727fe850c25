server_sources += files(
  'crashes.c',
  'follow_up.c',
  'import_child.c',
  'job_record.c',
  'outcomes.c',
  'queue.c',
  'recovery.c',
  'runs.c',
  'slots.c',
  'submission.c',
)
