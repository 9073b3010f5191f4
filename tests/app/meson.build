# Parts of the application that need no display.
app_env = test_env + {'GSETTINGS_SCHEMA_DIR': meson.project_build_root() / 'data' / 'desktop'}

foreach source : run_command(list_sources, 'test-*.c', check: true).stdout().split()
  name = source.split('.')[0]
  program = executable(name, source, dependencies: [support_dep, app_dep], build_by_default: false)
  test(name, program, env: app_env, protocol: 'tap', suite: 'app', timeout: 120)
endforeach
