"""Which of a root's environments decide its state, and whether that state is locked."""

from scanner.facts.model import Environment, Locking, Module

DEFAULT_WORKSPACE = "default"


def environments_of(root: Module) -> list[Environment]:
    return root.details.environments if root.details else []


def has_environment_states(root: Module) -> bool:
    """Whether config or a .tfbackend file says how its backend is set up."""
    return any(each.state for each in environments_of(root))


def as_written(root: Module) -> Environment:
    """Stand in for the root when it is run with nothing but its backend block."""
    return Environment(None, "config", state=root.details.state if root.details else None)


def state_deciders(root: Module) -> list[Environment]:
    """Variable files alone say nothing of the state, so they leave it to the backend block."""
    return environments_of(root) if has_environment_states(root) else [as_written(root)]


def locking_in(environment: Environment) -> Locking:
    return environment.state.locking if environment.state else "unknown"


def locking(root: Module) -> Locking:
    """It is off if it is off in any environment, and on if it is on in all."""
    found = set(map(locking_in, state_deciders(root)))
    return "off" if "off" in found else "on" if found == {"on"} else "unknown"
