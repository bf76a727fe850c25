unit_tests += {'analyses/rank': ['links', 'sampling_frame', 'top_k']}
