library_sources += files('adjustment.c')
