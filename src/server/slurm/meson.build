server_sources += files('array.c', 'commands.c', 'folder.c', 'home.c', 'slurm.c', 'task.c')
