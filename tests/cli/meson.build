cli_tests = run_command(list_sources, 'test_*.py', check: true).stdout().split()

foreach script : cli_tests
  test(
    script.split('.')[0],
    python,
    args: files(script),
    depends: [backdraft_cli, catalogues],
    env: test_env,
    protocol: 'tap',
    suite: 'cli',
    timeout: 120,
  )
endforeach
