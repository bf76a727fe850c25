server_sources += files(
  'admission.c',
  'body.c',
  'call.c',
  'cors.c',
  'dataset_handlers.c',
  'download.c',
  'embedded.c',
  'example_handler.c',
  'job_handlers.c',
  'metrics_handler.c',
  'openapi.c',
  'page_handlers.c',
  'result_handlers.c',
  'routes.c',
  'schemas.c',
  'server.c',
  'service_handlers.c',
  'sharing_handlers.c',
  'tls.c',
  'traffic.c',
  'upload.c',
  'user_handlers.c',
)

schemas = import('fs').read('schemas.json')
server_sources += configure_file(
  input: 'schemas_json.c.in',
  output: 'schemas_json.c',
  configuration: {'TEXT': schemas.replace('"', '\\"').replace('\n', '')},
)
