unit_tests += {'graph': ['graph', 'neighbor_search', 'rewire', 'sets']}
