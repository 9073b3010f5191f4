#!/usr/bin/env python3
"""Writes a program's man page or shell completion from its --help, so that none can fall behind.

Usage: generate.py man|bash|zsh PROGRAM [END]

END is a file with the rest of the man page.
"""

import os
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Option:
    names: list
    value: str  # as the help shows it; empty for a flag
    is_value_optional: bool
    meaning: str

    def words(self):
        """The choices of a value such as `process|marker:NAME`, as far as they are fixed."""
        choices = self.value.split("|") if "|" in self.value else []
        return [re.sub("[A-Z]+$", "", choice) for choice in choices]

    def takes_folder(self):
        return self.value in ("FOLDER", "DIR")

    def takes_file(self):
        # The PATH of a transform is one of calls.
        return self.value.startswith("FILE") or (self.value == "PATH" and "file" in self.meaning)


@dataclass
class Command:
    name: str  # empty for a program that has no commands
    operands: str
    summary: str
    options: list
    examples: list  # of (purpose, command line)


def ask(program, *arguments):
    env = {**os.environ, "LC_ALL": "C.UTF-8", "LANGUAGE": ""}
    done = subprocess.run([program, *arguments], env=env, capture_output=True, encoding="utf-8")
    return done.stdout + done.stderr


def read_list(text, title):
    """The lines under a title of the help."""
    found = re.search(rf"^{title}:\n((?:  .*\n)+)", text, re.MULTILINE)
    return [line.strip() for line in found[1].splitlines()] if found else []


def read_terms(text, title):
    return [re.split(" {2,}", line, maxsplit=1) for line in read_list(text, title)]


def read_option(term, meaning):
    short, long, optional, value = re.fullmatch(
        r"(?:(-\w), )?(--[\w-]+)(?:\[=(.+)\]|[ =](.+))?", term
    ).groups()
    names = [short, long] if short else [long]
    return Option(names, optional or value or "", bool(optional), meaning)


def read_command(name, text):
    usage, summary = text.split("\n\n")[:2]
    terms = read_terms(text, "Options") + read_terms(text, "Application Options")
    lines = read_list(text, "Examples")
    if not terms:
        sys.exit(f"found no options in this help:\n{text}")
    return Command(
        name,
        usage.partition("[OPTION…]")[2].strip(),
        summary,
        [read_option(*term) for term in terms],
        [(purpose.removeprefix("# "), line) for purpose, line in zip(lines[::2], lines[1::2])],
    )


def read_commands(program):
    overview = ask(program, "--help")
    names = [name for name, _ in read_terms(overview, "Commands")]
    if names:
        return [read_command(name, ask(program, name, "--help")) for name in names]

    # The window's help has no room for its views, but the complaint about a wrong one lists them.
    window = read_command("", overview)
    views = re.search(r": (.*)\.", ask(program, "--view="))[1]
    for option in window.options:
        if "--view" in option.names:
            option.value = views.replace(", ", "|")
    window.options.append(read_option("-h, --help", "Show the options"))
    return [window]


def roff(text):
    text = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq").replace("…", "...")
    return r"\&" + re.sub(r"[^ -~]", lambda found: rf"\[u{ord(found[0]):04X}]", text)


def man_options(options):
    for option in options:
        term = ", ".join(rf"\fB{roff(name)}\fR" for name in option.names)
        value = rf"\fI{roff(option.value)}\fR"
        if option.value:
            term += f"[={value}]" if option.is_value_optional else f" {value}"
        yield from (".TP", term, roff(option.meaning))


def man_commands(commands):
    """Options that several commands have are explained once, below the commands."""
    every = [option for command in commands for option in command.options]
    spellings = {option.names[-1] for option in every}
    shared = []
    for spelling in sorted(spellings):
        uses = [option for option in every if option.names[-1] == spelling]
        if len(uses) > 2 and all(use == uses[0] for use in uses):
            shared.append(uses[0])

    yield ".SH COMMANDS"
    for command in commands:
        yield f'.SS "{roff(command.name)} {roff(command.operands)}"'
        yield roff(command.summary) + "."
        yield from man_options(option for option in command.options if option not in shared)
        names = [option.names[-1] for option in command.options if option in shared]
        yield from (".PP", f"Shared options: {roff(', '.join(names))}.")
        for purpose, line in command.examples:
            yield from (".PP", roff(purpose), ".RS", ".B", roff(line), ".RE")
    yield '.SH "SHARED OPTIONS"'
    yield from man_options(shared)


def write_man(program, commands, end):
    name, version = ask(program, "--version").split()
    purpose = "on the command line" if commands[0].name else "in a window"
    yield f'.TH {name.upper()} 1 "" "Backdraft {version}" "User Commands"'
    yield from (".nh", ".ad l", ".SH NAME", rf"{name} \- analyze profiles {purpose}")
    yield from (".SH SYNOPSIS", f".B {roff(name)}")

    if commands[0].name:
        overview = ask(program, "--help")
        yield roff("COMMAND [OPTION…] FILE…")
        yield from (".SH DESCRIPTION", roff(overview.split("\n\n")[1].replace("\n", " ")))
        yield from man_commands(commands)
        yield '.SH "EXIT STATUS"'
        for status, meaning in read_terms(overview, "Exit status"):
            yield from (".TP", status, roff(meaning))
    else:
        yield roff(f"[OPTION…] {commands[0].operands}")
        yield from (".SH DESCRIPTION", roff(commands[0].summary), ".SH OPTIONS")
        yield from man_options(commands[0].options)
    yield Path(end).read_text().rstrip()


def bash_case(command):
    yield f"    {command.name or '*'})"
    yield "      case $previous in"
    for option in command.options:
        if option.value and not option.is_value_optional and not option.takes_file():
            source = "-d" if option.takes_folder() else f"-W '{' '.join(option.words())}'"
            yield f"        {'|'.join(option.names)}) source=({source}) ;;"
    yield "      esac"
    yield f"      options='{' '.join(option.names[-1] for option in command.options)}'"
    yield "      ;;"


def write_bash(program, commands):
    name = Path(program).name
    function = "_" + name.replace("-", "_")
    yield f"{function}() {{"
    yield "  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}"
    yield "  local options='--help --version' source=(-f)"
    yield "  # Bash splits --option=value into three words."
    yield "  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}"
    yield "  [[ $word == = ]] && word="
    yield "  case ${COMP_WORDS[1]} in"
    for command in commands:
        yield from bash_case(command)
    yield "  esac"
    if commands[0].name:
        yield "  if ((COMP_CWORD == 1)) || [[ $previous == help ]]; then"
        yield f"    options='--help --version' source=(-W 'help {' '.join(c.name for c in commands)}')"
        yield "  fi"
    yield '  [[ $word == -* ]] && source=(-W "$options")'
    yield "  [[ ${source[0]} == -W ]] || compopt -o filenames 2>/dev/null"
    yield '  mapfile -t COMPREPLY < <(compgen "${source[@]}" -- "$word")'
    yield "}"
    yield f"complete -F {function} {name}"


def zsh_arguments(command):
    specs = []
    for option in command.options:
        meaning = re.sub(r"([][:\\])", r"\\\1", option.meaning)
        label = option.value.replace(":", r"\:")
        action = f"({' '.join(option.words())})" if option.words() else " "
        action = "_files -/" if option.takes_folder() else "_files" if option.takes_file() else action
        for name in option.names:
            if not option.value:
                specs.append(f"{name}[{meaning}]")
            elif option.is_value_optional:
                specs.append(f"{name}=-[{meaning}]::{label}:{action}")
            else:
                specs.append(f"*{name}{'=' if name[1] == '-' else '+'}[{meaning}]:{label}:{action}")
    return " \\\n      ".join(["_arguments -S", *map(shlex.quote, specs), "'*:profile:_files'"])


def write_zsh(program, commands):
    yield f"#compdef {Path(program).name}"
    if not commands[0].name:
        yield zsh_arguments(commands[0])
        return

    yield "local -a subcommands=("
    yield from (f"  {shlex.quote(f'{command.name}:{command.summary}')}" for command in commands)
    yield ")"
    yield "if ((CURRENT == 2)) || [[ $words[2] == help ]]; then"
    yield from ("  _describe command subcommands", "  return", "fi")
    yield from ("shift words", "((CURRENT--))", "case $words[1] in")
    for command in commands:
        yield from (f"  {command.name})", f"    {zsh_arguments(command)}", "    ;;")
    yield "esac"


def main(kind, program, *rest):
    write = {"man": write_man, "bash": write_bash, "zsh": write_zsh}[kind]
    sys.stdout.reconfigure(encoding="utf-8")
    print(*write(program, read_commands(program), *rest), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
