benchmarks = run_command(list_sources, 'bench-*.c', check: true).stdout().split()

foreach source : benchmarks
  executable(source.split('.')[0], source, dependencies: [support_dep, paint_dep, probe_dep], build_by_default: false)
endforeach
