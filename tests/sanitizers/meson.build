# What the sanitizers need to know about the libraries.

# For each program that opens the window.
leak_rules = get_option('b_sanitize').contains('address') ? files('bd-gtk-leaks.c') : []

# Every program links the annotations along with GLib.
if get_option('b_sanitize') == 'thread'
  annotations = files('bd-glib-annotations.c')
  wrap_args = run_command(
    'sed',
    '-nE',
    's/^ *(WRAP \\([a-z]+, | )(g_[a-z_]+),.*/-Wl,--wrap=\\2/p',
    annotations,
    check: true,
  ).stdout().split()

  annotations_dep = declare_dependency(
    link_with: static_library(
      'annotations',
      annotations,
      c_args: '-fno-sanitize=thread',
      dependencies: gio_dep,
    ),
    link_args: wrap_args,
  )
  gio_dep = declare_dependency(dependencies: [gio_dep, annotations_dep])

  test(
    'test-annotations',
    executable('test-annotations', 'test-annotations.c', dependencies: gio_dep),
    env: {'G_SLICE': 'always-malloc'},
    protocol: 'tap',
    suite: 'sanitizers',
  )
endif
