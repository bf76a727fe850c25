configure_file(
  input: 'locinetd.service.in',
  output: 'locinetd.service',
  configuration: {
    'BINDIR': get_option('prefix') / get_option('bindir'),
    'SYSCONFDIR': get_option('prefix') / get_option('sysconfdir'),
  },
  install_dir: 'lib/systemd/system',
)
install_data('locinet.sysusers', rename: 'locinet.conf', install_dir: 'lib/sysusers.d')
