library_sources += files(
  'axes.c',
  'figure.c',
  'graphml.c',
  'labels.c',
  'node_placement.c',
  'row_chart.c',
  'text.c',
)
