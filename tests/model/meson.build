model_tests = run_command(list_sources, 'test-*.c', check: true).stdout().split()

foreach source : model_tests
  name = source.split('/')[-1].split('.')[0]
  program = executable(name, source, dependencies: support_dep, build_by_default: false)
  test(name, program, env: test_env, protocol: 'tap', suite: 'model', timeout: 120)
endforeach
