library_sources += files('source.c', 'table_format.c')
