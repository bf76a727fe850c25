unit_tests += {'graph': ['graph', 'rewire', 'sets']}
