server_sources += files('array.c', 'commands.c', 'folder.c', 'slurm.c', 'task.c')
