"""The package's names and signatures are those of surface.txt, which may only grow.

To add what is new, run this file as a script.
"""

import inspect
from pathlib import Path

import glcluster

PINNED = Path(__file__).with_name("surface.txt")


def parameters(name, function):
    """A line for each parameter, with its place if it has one, so that others may be added."""
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        if each.name != "self":
            where = "keyword" if each.kind >= each.KEYWORD_ONLY else place
            yield f"{name}({each.replace(annotation=each.empty)}): {where}"


def is_ours(thing):
    return getattr(thing, "__module__", "").startswith("glcluster")


def surface():
    for name, thing in sorted(vars(glcluster).items()):
        if name.startswith("_"):
            continue
        yield name
        yield from parameters(name, thing)
        for member_name, member in inspect.getmembers(thing):
            if not member_name.startswith("_") and is_ours(getattr(member, "fget", member)):
                yield f"{name}.{member_name}"
                if callable(member):
                    yield from parameters(f"{name}.{member_name}", member)


def gone():
    return set(PINNED.read_text().splitlines()) - set(surface())


def test_nothing_is_gone_or_changed():
    assert not gone()


def test_all_is_pinned():
    assert set(surface()) <= set(PINNED.read_text().splitlines())


if __name__ == "__main__":
    assert not gone(), gone()
    PINNED.write_text("".join(f"{line}\n" for line in surface()))
