python = find_program('python3')

test_env = {
  'BACKDRAFT_CLI': backdraft_cli.full_path(),
  'GSETTINGS_BACKEND': 'memory',
  'G_DEBUG': 'fatal-warnings,gc-friendly',
  'G_SLICE': 'always-malloc',
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'LC_ALL': 'C.UTF-8',
  'PYTHONDONTWRITEBYTECODE': '1',
  'PYTHONPATH': meson.current_source_dir() / 'support',
}

subdir('support')
subdir('model')
subdir('paint')
subdir('cli')
subdir('fuzz')
subdir('bench')
if adwaita_dep.found()
  subdir('app')
  subdir('gui')
  subdir('install')
endif
