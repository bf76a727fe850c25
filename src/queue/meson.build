server_sources += files('endings.c', 'follow_up.c', 'queue.c', 'submission.c')
