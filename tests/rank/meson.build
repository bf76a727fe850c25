unit_tests += {'rank': ['circle', 'leaders', 'links']}
