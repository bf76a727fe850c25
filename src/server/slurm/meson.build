server_sources += files(
  'array.c', 'commands.c', 'folder.c', 'home.c', 'probes.c', 'reasons.c', 'slurm.c', 'task.c',
)
