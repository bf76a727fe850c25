manifests = custom_target(
  input: files(
    'manifests/arabidopsis.json',
    'manifests/human-grch37.json',
    'manifests/human-grch38.json',
    'manifests/mouse.json',
    'manifests/yeast.json',
  ),
  output: 'manifests.c',
  command: [embed, 'lc_manifest_files', '/', '@INPUT@'],
  capture: true,
)
references_library = declare_dependency(
  link_with: static_library(
    'references',
    files('download.c', 'fetch.c', 'keep_rows.c', 'liftover.c', 'manifest.c', 'store.c', 'unzip.c'),
    manifests,
    dependencies: [client_library, curl_headers, dependency('minizip', include_type: 'system')],
  ),
  dependencies: client_library,
)
