library_sources += files('graph.c', 'rewire.c', 'sets.c')
