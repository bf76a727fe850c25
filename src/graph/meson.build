library_sources += files('graph.c', 'neighbor_search.c', 'rewire.c', 'sets.c')
