# Each test_*.py drives the real window through harness.py, on a display and a bus of its own.
drag_source = executable('drag-source', 'drag-source.c', dependencies: adwaita_dep)

gui_tests = run_command(list_sources, 'test_*.py', check: true).stdout().split()

foreach script : gui_tests
  test(
    script.split('.')[0],
    python,
    args: files(script),
    depends: [backdraft, backdraft_cli, drag_source],
    env: test_env + {'BACKDRAFT_BUILD': meson.project_build_root()},
    protocol: 'tap',
    suite: 'gui',
    timeout: 300,
  )
endforeach
