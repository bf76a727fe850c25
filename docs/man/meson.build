foreach page, section : {'locinet': '1', 'locinetd': '8', 'locinetd.conf': '5'}
  custom_target(
    input: [page + '.' + section + '.in', '../../etc/locinetd.conf'],
    output: page + '.' + section,
    command: [make_manual, '@INPUT@'],
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man' + section,
  )
endforeach
