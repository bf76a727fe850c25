server_sources += files('endings.c', 'queue.c', 'submission.c')
