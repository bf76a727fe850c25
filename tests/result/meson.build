unit_tests += {'result': ['digits', 'gene_lists', 'table_format']}
