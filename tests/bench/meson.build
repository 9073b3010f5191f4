benchmarks = []

foreach source : run_command(list_sources, 'bench-*.c', check: true).stdout().split()
  benchmarks += executable(source.split('.')[0], source, dependencies: [support_dep, paint_dep, probe_dep], build_by_default: false)
endforeach

if adwaita_dep.found()
  benchmarks += executable(
    'bench-window',
    'window/main.c',
    run_command(list_sources, '*.c', '-path', './window/bd-*', check: true).stdout().split(),
    dependencies: app_dep,
    build_by_default: false,
  )
  benchmarks += executable('bench-empty-window', 'window/empty-window.c', dependencies: adwaita_dep, build_by_default: false)
endif

alias_target('benchmarks', benchmarks)
