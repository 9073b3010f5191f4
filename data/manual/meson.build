doc_dir = get_option('datadir') / 'doc' / meson.project_name()
install_subdir(meson.project_source_root() / 'docs', install_dir: doc_dir)
install_data(meson.project_source_root() / 'README.md', install_dir: doc_dir)

generate = find_program('generate.py')
documented = {'backdraft-cli': backdraft_cli}
if adwaita_dep.found()
  documented += {'backdraft': backdraft}
endif

# The programs are asked for their help, which a cross build can only do through an emulator.
manuals = []
foreach name, program : meson.can_run_host_binaries() ? documented : {}
  foreach output, kind : {
    f'@name@.1': [['man', program, files(f'@name@.1.end')], get_option('mandir') / 'man1'],
    name: [['bash', program], get_option('datadir') / 'bash-completion/completions'],
    f'_@name@': [['zsh', program], get_option('datadir') / 'zsh/site-functions'],
  }
    manuals += custom_target(
      f'manual-@output@',
      output: output,
      command: [generate, kind[0]],
      capture: true,
      install: true,
      install_dir: kind[1],
    )
  endforeach
endforeach
