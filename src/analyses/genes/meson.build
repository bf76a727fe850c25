library_sources += files('panel_match.c', 'trait_files.c')
