daemon_sources = files('backup_command.c', 'listener.c', 'main.c', 'settings.c', 'supervision.c')
