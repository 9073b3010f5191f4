probe_dep = declare_dependency(
  include_directories: include_directories('.'),
  dependencies: dependency('threads'),
)

probe_example = executable(
  'thread-pool',
  'thread-pool.c',
  c_args: strict_args,
  dependencies: probe_dep,
  build_by_default: false,
)

install_headers('backdraft-probe.h')
install_data('thread-pool.c', install_dir: get_option('datadir') / 'doc' / meson.project_name())

import('pkgconfig').generate(
  name: 'Backdraft probe',
  filebase: 'backdraft-probe',
  description: 'Records what caused what in a program, for Backdraft',
  version: meson.project_version(),
  libraries: '-pthread',
  install_dir: get_option('datadir') / 'pkgconfig',
)
