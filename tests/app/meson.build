# Parts of the application that need no display.
foreach source : run_command(list_sources, 'test-*.c', check: true).stdout().split()
  name = source.split('.')[0]
  program = executable(name, source, dependencies: [support_dep, app_dep], build_by_default: false)
  test(name, program, env: test_env, protocol: 'tap', suite: 'app', timeout: 120)
endforeach
