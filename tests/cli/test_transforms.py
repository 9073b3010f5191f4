"""Each transform on a small tree, and against a naive implementation on random ones."""

import collections
import random

import tap
from cli import EXAMPLES, ask, refusal, span, trace

TREE = "a;b;c 1\na;b;b;d 2\na;c;b;e;b 4\na 8\n"


def stacks(text, *options):
    """The self cost of each stack, read back from the call tree."""
    paths, found = [], {}
    for node in ask("tree", "-", "--depth", "99", "--min-share", "0", *options, stdin=text)["nodes"]:
        paths.append(([] if node["parent"] is None else paths[node["parent"]]) + [node["name"]])
        if node["self"]:
            found[";".join(paths[-1])] = node["self"]
    return found


def test_each_transform_on_a_small_tree():
    for option, operand, expected in [
        ("focus-subtree", "a;b", {"b;c": 1, "b;b;d": 2}),
        ("focus-callers", "b;e", {"a;c;b;e": 4}),
        ("merge-node", "a;b", {"a;c": 1, "a;b;d": 2, "a;c;b;e;b": 4, "a": 8}),
        ("focus", "b", {"b;c": 1, "b;b;d": 2, "b;e;b": 4}),
        ("focus-self", "b", {"b": 4}),
        ("merge", "b", {"a;c": 1, "a;d": 2, "a;c;e": 4, "a": 8}),
        ("drop", "c", {"a;b;b;d": 2, "a": 8}),
        ("collapse", "b", {"a;b": 3, "a;c;b": 4, "a": 8}),
        ("collapse-direct-recursion", "b", {"a;b;c": 1, "a;b;d": 2, "a;c;b;e;b": 4, "a": 8}),
        ("collapse-recursion", "b", {"a;b;c": 1, "a;b;d": 2, "a;c;b": 4, "a": 8}),
        ("fold", "/[b-d]/", {"a": 11, "a;e": 4}),
        ("only", "c", {"c": 5, "(hidden frames)": 10}),
    ]:
        assert stacks(TREE, f"--{option}", operand) == expected, option


def test_libraries_and_categories():
    text = "app`main;libc`puts;libc`write;sys_write_[k];vfs_write_[k] 3\napp`main 1\n"
    assert stacks(text, "--collapse-library", "libc") == {
        "main;puts;sys_write;vfs_write": 3,
        "main": 1,
    }
    assert stacks(text, "--focus-category", "Kernel") == {"sys_write;vfs_write": 3}


def test_the_stand_in_for_stacks_without_javascript():
    def costs(*words):
        rows = ask("top", *words, "--limit", 0)["functions"]
        return sorted((row["name"], row["self"], row["total"]) for row in rows)

    page, stand_in = EXAMPLES / "firefox-page.json.gz", "(no JavaScript)"
    whole = costs(page, "--frames", "js")
    rest = [row for row in whole if row[0] != stand_in]
    assert costs(page, "--frames", "js", "--drop", stand_in) == rest != whole
    for option in ("--focus", "--focus-self", "--focus-subtree"):
        assert costs(page, "--frames", "js", option, stand_in) == [row for row in whole if row not in rest]
    for option in ("--merge", "--collapse", "--collapse-recursion"):
        assert costs(page, "--frames", "js", option, stand_in) == whole


def test_markers_clip_and_intersect():
    text = trace(span("task", 0, 10), span("parse", 2, 3), span("draw", 6, 1), span("parse", 20, 2))
    inside = ["--within-markers", "parse"]
    assert stacks(text, *inside) == {"task;parse": 3e6, "parse": 2e6}
    assert stacks(text, *inside, "--within-markers", "task") == {"task;parse": 3e6}
    assert stacks(text, *inside, "--range", "4..21") == {"task;parse": 1e6, "parse": 1e6}


def test_unknown_names_are_refused_with_choices():
    assert "\n  parse_header" in refusal("top", "-", "--drop", "parse", stdin="a;parse_header 1\n")
    assert "go on with “d”" in refusal("top", "-", "--focus-subtree", "a;d", stdin=TREE)
    assert "--fold" in refusal("top", "-", "--fold", "/(/", stdin=TREE)


def naive(option, path, stack):
    """Returns the new stack, or None to drop it."""
    name, n = path[-1], len(path)
    first = stack.index(name) if name in stack else None
    if option == "focus-subtree":
        return stack[n - 1 :] if stack[:n] == path else None
    if option == "focus-callers":
        return stack[: len(stack) - n + 1] if stack[::-1][:n] == path else None
    if option == "merge-node":
        return stack[: n - 1] + stack[n:] if stack[:n] == path else stack
    if option == "focus":
        return None if first is None else stack[first:]
    if option == "focus-self":
        return [name] if stack[-1] == name else None
    if option == "drop":
        return stack if first is None else None
    if option in ("merge", "fold", "only"):
        return [frame for frame in stack if (frame == name) == (option == "only")]
    if first is None:
        return stack
    if option == "collapse":
        return stack[: first + 1]
    if option == "collapse-recursion":
        return stack[:first] + stack[len(stack) - 1 - stack[::-1].index(name) :]
    return [frame for i, frame in enumerate(stack) if i == 0 or stack[i - 1 : i + 1] != [name] * 2]


NODES = ["focus-subtree", "focus-callers", "merge-node"]
FUNCTIONS = ["focus", "focus-self", "merge", "drop", "collapse", "fold", "only"]
RECURSIONS = ["collapse-direct-recursion", "collapse-recursion"]


def test_chains_of_transforms_agree_with_a_naive_implementation():
    for seed in range(150):
        rand = random.Random(seed)
        samples = [rand.choices("wxyz", k=rand.randint(1, 7)) for _ in range(60)]
        text = "".join(";".join(stack) + " 1\n" for stack in samples)
        options = []
        for option in rand.choices(NODES + FUNCTIONS + RECURSIONS, k=3):
            named = [stack for stack in samples if stack != ["(hidden frames)"]]
            if not named:
                break
            stack = rand.choice(named)[:: -1 if option == "focus-callers" else 1]
            path = stack[: rand.randint(1, 3)] if option in NODES else [rand.choice(stack)]
            options += [f"--{option}", ";".join(path)]
            results = [naive(option, path, stack) for stack in samples]
            samples = [stack or ["(hidden frames)"] for stack in results if stack is not None]
        assert stacks(text, *options) == collections.Counter(map(";".join, samples)), options


tap.main()
