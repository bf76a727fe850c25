# The job types, in the order in which users see them. Each is a folder that defines lc_NAME_job.
analyses = ['enrich', 'genes', 'scan', 'explain', 'rank']

foreach name : analyses
  subdir(name)
endforeach

list_job_types = find_program('list.sh')
library_sources += [
  files('list.c'),
  custom_target(output: 'job_types.c', command: [list_job_types, analyses], capture: true),
]
