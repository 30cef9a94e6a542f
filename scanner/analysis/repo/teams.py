"""Tell whether what the user gave as `--owner` names an owner."""


def names_owner(team: str, owner: str) -> bool:
    """`platform` and `@Acme/platform` both name `acme/platform`."""
    owner = owner.lower().removeprefix("@")
    return team.lower().removeprefix("@") in (owner, owner.rpartition("/")[2])
