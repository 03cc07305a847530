"""Holds src/ to the table of folders in docs/architecture.md. Run it from the top of the source tree."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

TABLE = Path("docs/architecture.md")
SOURCES = Path("src")


def folders_in_order() -> list[str]:
    table = TABLE.read_text(encoding="utf-8").split("| Folder in `src/` |")[1].split("\n\n")[0]
    return [name for row in table.splitlines()[2:] for name in re.findall(r"`(\w+)`", row.split("|")[1])]


def matches(pattern: str) -> Iterator[tuple[Path, str, str]]:
    """Gives the file, the place and the pattern's group for each line of code that it matches."""
    for path in sorted(SOURCES.rglob("*")):
        if path.suffix in (".c", ".cpp", ".h", ".l", ".y") and not path.name.endswith(".gen.c"):
            for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
                if found := re.match(pattern, line):
                    yield path, f"{path}:{number}", found[1]


def unlisted_folders(order: list[str]) -> Iterator[str]:
    present = {path.name for path in SOURCES.iterdir() if (path / "Module.am").exists()}
    for name in sorted(present ^ set(order)):
        yield f"{TABLE}: " + (f"the table lacks src/{name}" if name in present else f"there is no src/{name}")


def includes_against(order: list[str]) -> Iterator[str]:
    for path, place, included in matches(r'\s*#\s*include "([\w.]+)/'):
        own = path.parts[1]
        if included == "..":
            yield f"{place}: an include names its folder from src/"
        elif own in order and included in order and order.index(included) > order.index(own):
            yield f"{place}: {own} includes {included}, which comes after it in {TABLE}"


def names_used_twice() -> Iterator[str]:
    first_seen: dict[str, Path] = {}
    for path, place, name in matches(r"typedef (?:struct|union|enum) (\w+)"):
        if (
            path.suffix == ".h"
            and path.parts[1] != "shaders"
            and first_seen.setdefault(name, path).parent != path.parent
        ):
            yield f"{place}: {first_seen[name]} has another type called {name}"


def main() -> int:
    order = folders_in_order()
    faults = [*unlisted_folders(order), *includes_against(order), *names_used_twice()]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


sys.exit(main())
