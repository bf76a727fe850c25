# locinet and locinetd with one more job type. The linker takes the lists that are made here,
# and so has no need of the libraries' own.
toy_sources = [
  files('job.c'),
  custom_target(output: 'job_types.c', command: [list_job_types, analyses, 'toy'], capture: true),
]
toy_schemas = custom_target(
  input: [schema_files, 'schemas.json'],
  output: 'schema_files.c',
  command: [embed, 'lc_schema_files', '/', '@INPUT@'],
  capture: true,
)

executable('locinet', cli_main, program_sources, toy_sources, dependencies: cli_library)
executable(
  'locinetd',
  [daemon_sources, program_sources, toy_sources, toy_schemas],
  dependencies: server_library,
)
