cli_sources = files(
  'flags.c',
  'help.c',
  'inspect_command.c',
  'job_command.c',
  'local_run.c',
  'main.c',
  'output.c',
  'results.c',
  'summary.c',
  'wrap.c',
)
