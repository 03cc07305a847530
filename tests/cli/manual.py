"""The program's --help, the man page, the completion and the manual all agree."""

import os
import re
import subprocess
import tempfile
import traceback
from collections.abc import Iterator
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
PAGES = {page: page.read_text(encoding="utf-8") for page in [*SOURCE.glob("*.md"), *SOURCE.glob("docs/*.md")]}
ENVIRONMENT = os.environ | {"LC_ALL": "C.UTF-8"}


def output_of(*command: str) -> str:
    return subprocess.check_output(command, env=ENVIRONMENT, stdin=subprocess.DEVNULL, encoding="utf-8")


def block(text: str, title: str) -> list[str]:
    return [line.strip() for line in text.partition(f"\n{title}:\n")[2].partition("\n\n")[0].splitlines()]


def helps(command: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], str]]:
    text = output_of("./ribtide", *command, "--help")
    yield command, text
    for line in block(text, "Commands"):
        yield from helps((*command, line.split()[0]))


HELPS = dict(helps())


def flags_of(command: tuple[str, ...]) -> set[str]:
    return {flag for pair in re.findall(r"^  (?:(-\w), )?(--[\w-]+)", HELPS[command], re.M) for flag in pair if flag}


def long_flags_of(command: tuple[str, ...]) -> set[str]:
    return {flag for flag in flags_of(command) if flag.startswith("--")} - {"--help"}


def unknown_flags(call: str) -> set[str]:
    words = re.split(r" (?:--|[|&>#]+) ", call + " ")[0].split()[1:]
    command = max((command for command in HELPS if tuple(words[: len(command)]) == command), key=len) or ("render",)
    given = {word.partition("=")[0] for word in words if re.match(r"--?[a-zA-Z]", word)}
    return given - flags_of(command) - {"--help", "--version"}


def calls_in(text: str) -> list[str]:
    return re.findall(r"(?:^ *(?:\$ )?|\| |`)(?:build/)?(ribtide [^`\n]*)", text.replace("\\\n", " "), re.M)


def completions(line: str) -> set[str]:
    script = """source "$1"; shift; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _ribtide ./ribtide "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    words = line.replace("=", " = ").split(" ")
    return set(output_of("bash", "-c", script, "bash", f"{SOURCE}/src/cli/completion.bash", *words).split())


def each_command_has_examples_that_use_its_flags() -> None:
    assert {(), ("render",), ("farm", "submit")} <= HELPS.keys()
    for command, text in HELPS.items():
        examples = calls_in("\n".join(block(text, "Examples")))
        assert any(example.startswith(" ".join(("ribtide", *command))) for example in examples), command
        assert not [example for example in examples if unknown_flags(example)], command


def man_page_has_every_command_flag_and_example() -> None:
    page = Path("ribtide.1").read_text(encoding="ascii").replace("\\-", "-").replace("\\(aq", "'").replace("\\&", "")
    sections = {tuple(part.partition("\n")[0].split()): part for part in page.split(".SS ribtide ")[1:]}
    assert sections.keys() == HELPS.keys() - {()}
    for command, section in sections.items():
        assert set(re.findall(r"^\.B (?:-\w, )?(--[\w-]+)", section, re.M)) == long_flags_of(command), command
        assert set(block(HELPS[command], "Examples")) <= set(section.splitlines()), command


def completion_offers_commands_flags_and_choices() -> None:
    for command in HELPS:
        call = " ".join(("ribtide", *command))
        assert completions(f"{call} ") == {verb[-1] for verb in HELPS if verb and verb[:-1] == command}, command
        assert completions(f"{call} --") >= long_flags_of(command), command
    assert completions("ribtide sea.rib --sh") == {"--shading-rate"}
    assert completions("ribtide render --device ") == {"cpu", "gl"}
    assert completions("ribtide diff --metric=m") == {"max", "mean"}
    assert not completions("ribtide render -o ")
    assert not completions("ribtide farm submit sea.key -- --c")


def manual_uses_only_flags_that_exist() -> None:
    assert unknown_flags("ribtide diff a b --size 4x4 -o c") == {"--size"}
    wrong = [(page.name, call) for page, text in PAGES.items() for call in calls_in(text) if unknown_flags(call)]
    assert not wrong, wrong


def manual_mentions_every_flag() -> None:
    words = set(re.findall(r"-[\w-]+", "".join(PAGES.values())))
    for command, text in HELPS.items():
        for short, long in re.findall(r"^  (?:(-\w), )?(--[\w-]+)", text, re.M):
            assert long == "--help" or {short, long} & words, (command, long)


def anchors(page: Path) -> set[str]:
    titles = re.findall(r"^#+ (.*)", PAGES[page], re.M)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def links_lead_somewhere() -> None:
    broken = []
    for page, text in PAGES.items():
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", text):
            target = (page.parent / path).resolve() if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, path, anchor))
    assert not broken, broken


def readme_scene_and_shader_render_a_moving_shape() -> None:
    blocks = dict(re.findall(r"^```(\w*)\n(.*?)^```$", PAGES[SOURCE / "README.md"], re.M | re.S))
    with tempfile.TemporaryDirectory(prefix="ribtide-test-") as folder:
        Path(folder, "lumps.c").write_text(blocks["c"], encoding="utf-8")
        Path(folder, "rock.key").write_text(blocks[""], encoding="utf-8")
        call = [str(Path("ribtide").absolute()), "rock.key", "--frames", "1,24"]
        run = subprocess.run(call, cwd=folder, env=ENVIRONMENT | {"XDG_CACHE_HOME": folder}, capture_output=True)
        assert (run.returncode, run.stderr) == (0, b""), run
        assert Path(folder, "rock.0001.tif").read_bytes() != Path(folder, "rock.0024.tif").read_bytes()


CASES = [
    each_command_has_examples_that_use_its_flags,
    man_page_has_every_command_flag_and_example,
    completion_offers_commands_flags_and_choices,
    manual_uses_only_flags_that_exist,
    manual_mentions_every_flag,
    links_lead_somewhere,
    readme_scene_and_shader_render_a_moving_shape,
]

print(f"1..{len(CASES)}")
for number, case in enumerate(CASES, 1):
    try:
        case()
        print(f"ok {number} {case.__name__}")
    except AssertionError:
        print(f"not ok {number} {case.__name__}")
        print("\n".join(f"# {line}" for line in traceback.format_exc().splitlines()))
