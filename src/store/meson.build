server_sources += files(
  'database.c',
  'datasets.c',
  'jobs.c',
  'reserve.c',
  'result_reader.c',
  'result_writer.c',
  'selection.c',
  'sql.c',
  'staging.c',
  'store.c',
  'users.c',
)
