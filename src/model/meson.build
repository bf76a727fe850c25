library_sources += files('null_model.c')
