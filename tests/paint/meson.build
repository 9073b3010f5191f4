paint_tests = run_command(list_sources, 'test-*.c', check: true).stdout().split()

foreach source : paint_tests
  name = source.split('/')[-1].split('.')[0]
  program = executable(
    name,
    source,
    dependencies: [support_dep, paint_dep, jpeg_dep],
    build_by_default: false,
  )
  test(name, program, env: test_env, protocol: 'tap', suite: 'paint', timeout: 120)
endforeach
