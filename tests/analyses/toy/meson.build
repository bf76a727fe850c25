# locinet and locinetd with one more job type. The linker takes this list of types, and so has no
# need of the library's.
toy_sources = [
  files('job.c'),
  custom_target(output: 'job_types.c', command: [list_job_types, analyses, 'toy'], capture: true),
]

executable('locinet', cli_main, program_sources, toy_sources, dependencies: cli_library)
executable('locinetd', daemon_sources, program_sources, toy_sources, dependencies: server_library)
