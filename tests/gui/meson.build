# Each test_*.py drives the real window through harness.py, on a display and a bus of its own.
drag_source = executable('drag-source', 'drag-source.c', dependencies: adwaita_dep)

gui_tests = run_command(list_sources, 'test_*.py', check: true).stdout().split()

# These start first, so that no run ends with one of them alone.
long_tests = ['test_accessibility.py', 'test_hostile_text.py', 'test_random_walk.py']

foreach script : gui_tests
  test(
    script.split('.')[0],
    python,
    args: files(script),
    depends: [backdraft, backdraft_cli, drag_source],
    env: test_env + {'BACKDRAFT_BUILD': meson.project_build_root()},
    priority: script in long_tests ? 1 : 0,
    protocol: 'tap',
    suite: 'gui',
    timeout: 600,
  )
endforeach

# Each test-*.c and bench-*.c holds widgets or whole windows itself, and runs under with-display.
with_display = find_program('with-display')

foreach source : run_command(list_sources, '*-*.c', check: true).stdout().split()
  name = source.split('.')[0]
  if name.startswith('test-') or name.startswith('bench-')
    tested = name.startswith('test-window') ? app_dep : widgets_dep
    program = executable(name, source, leak_rules, dependencies: [support_dep, tested], build_by_default: false)
  endif
  if name.startswith('test-')
    test(
      name,
      with_display,
      args: program,
      env: test_env + {'GSETTINGS_SCHEMA_DIR': meson.project_build_root() / 'data' / 'desktop'},
      protocol: 'tap',
      suite: 'gui',
      timeout: 300,
    )
  endif
endforeach
