fuzz_dep = declare_dependency(
  sources: files(run_command(list_sources, 'bd-*.c', check: true).stdout().split()),
  dependencies: paint_dep,
  # See bd-fuzz-symbols.c.
  link_args: [
    '-Wl,--wrap=bd_symbol_file_map',
    '-Wl,--wrap=bd_symbol_file_open',
    '-Wl,--wrap=bd_symbol_file_read',
  ],
)

replay = executable('test-replay', 'test-replay.c', dependencies: fuzz_dep, build_by_default: false)
test('test-replay', replay, env: test_env, protocol: 'tap', suite: 'model', timeout: 120)

# `./dev fuzz` builds this one.
if cc.get_id() == 'clang'
  executable(
    'fuzzer',
    'main.c',
    dependencies: fuzz_dep,
    link_args: '-fsanitize=fuzzer',
    build_by_default: false,
  )
endif
