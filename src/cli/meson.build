cli_sources = files(
  'flags.c',
  'help.c',
  'job_command.c',
  'local_run.c',
  'main.c',
  'output.c',
  'results.c',
  'summary.c',
  'wrap.c',
)
