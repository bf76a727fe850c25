library_sources += files(
  'ancestry.c',
  'group_fit.c',
  'kinship.c',
  'leave_out.c',
  'null_fit.c',
  'null_model.c',
  'reml.c',
  'solver.c',
  'variant_scores.c',
  'working_model.c',
)
