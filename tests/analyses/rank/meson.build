unit_tests += {'analyses/rank': ['circle', 'leaders', 'links']}
