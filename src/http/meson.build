server_sources += files(
  'admission.c',
  'body.c',
  'call.c',
  'dataset_handlers.c',
  'download.c',
  'job_handlers.c',
  'result_handlers.c',
  'routes.c',
  'server.c',
  'service_handlers.c',
  'upload.c',
)
