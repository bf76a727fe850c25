daemon_sources = files('listener.c', 'main.c', 'settings.c')
