"""A name that was released is never removed or renamed."""

from tests.compatibility.surface import current, recorded


def test_every_recorded_name_still_exists():
    names = recorded()
    kinds = {name.split()[0] for name in names}
    assert kinds == {"command", "config", "exit", "json", "metric", "rule", "sink"}
    gone = sorted(names - current())
    assert not gone, (
        "Users depend on these names, so keep each one working beside its successor:\n  "
        + "\n  ".join(gone)
        + "\nTo record an addition, run: python -m tests.compatibility.surface"
    )
