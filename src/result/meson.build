library_sources += files('digits.c', 'gene_lists.c', 'memory_source.c', 'source.c', 'table_format.c')
