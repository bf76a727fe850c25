# Only its headers: libcurl.c loads it.
curl_headers = dependency('libcurl', version: '>= 7.84').partial_dependency(compile_args: true)
client_library = declare_dependency(
  link_with: static_library(
    'client',
    files('address.c', 'client.c', 'exchange.c', 'fetched_job.c', 'libcurl.c', 'records.c', 'uploads.c'),
    dependencies: [
      locinet_library,
      curl_headers,
      dependency('dl'),
    ],
  ),
  dependencies: locinet_library,
)
