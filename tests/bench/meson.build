# For check_faults.py. It is loaded ahead of any sanitizer, so it cannot use one.
shared_module(
  'faulty-disk',
  'faulty_disk.c',
  name_prefix: '',
  override_options: ['b_sanitize=none'],
)

executable('tile-peak', 'tile_peak.c', dependencies: locinet_library, build_by_default: false)
executable('frequencies', 'frequencies.c', dependencies: locinet_library)
