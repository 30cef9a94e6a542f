"""A unit's values are known unless they depend on the machine or the environment."""

from tests.harness import checkout, scan

SHARED = {
    "env.hcl": 'locals {\n  name = "prod"\n  region = get_env("REGION", "eu")\n}\n',
    "unit.hcl": "locals {\n  name = basename(get_original_terragrunt_dir())\n}\n",
    "outer.hcl": 'locals {\n  name = read_terragrunt_config("unit.hcl").locals.name\n}\n',
}
ENV = 'read_terragrunt_config(find_in_parent_folders("env.hcl"))'
OUTER = 'read_terragrunt_config("${get_repo_root()}/outer.hcl").locals.name'
DOUBLED = "".join(f'n{n + 1} = "${{local.n{n}}}${{local.n{n}}}"\n' for n in range(35))
# By unit: the expression for its state's key, and the key.
KEYS = {
    "tried": (f'try({ENV}, {{ locals = {{ name = "none" }} }}).locals.name', "prod"),
    "nested": (f"merge(try({ENV}.locals, {{}}), {{}}).name", "prod"),
    "absent": ('try(find_in_parent_folders("absent.hcl"), "none")', "none"),
    "found": ('basename(try(find_in_parent_folders("env.hcl"), "none"))', "env.hcl"),
    "looked": (f'lookup({ENV}.locals, "name", "none")', "prod"),
    "region": (f'lookup({ENV}.locals, "region", "none")', None),
    "first": (OUTER, "first"),
    "second": (OUTER, "second"),
    "parent": ("basename(dirname(get_terragrunt_dir()))", "live"),
    "trimmed": ('trimprefix(get_terragrunt_dir(), "${get_repo_root()}/")', "live/trimmed"),
    "replaced": ('replace(get_terragrunt_dir(), get_repo_root(), "x")', "x/live/replaced"),
    "formatted": ('basename(format("%s/a", get_repo_root()))', "a"),
    "joined": ('basename(join("/", [get_repo_root(), "a"]))', "a"),
    "whole": ("get_terragrunt_dir()", None),
    "above": ("dirname(get_repo_root())", None),
    "length": ("length(get_terragrunt_dir())", None),
    "hashed": ("md5(get_terragrunt_dir())", None),
    "cut": ('format("%.1s", get_terragrunt_dir())', None),
    "split": ('split("/", get_terragrunt_dir())[2]', None),
    "dashes": ('basename(replace(get_terragrunt_dir(), "/", "-"))', None),
    "compared": ('get_repo_root() == "/srv/live"', None),
    "doubled": ("basename(local.n35)", None),
}


def unit(key):
    state = f'remote_state {{\n  backend = "s3"\n  config = {{ key = {key} }}\n}}\n'
    return f"locals {{\nn0 = get_repo_root()\n{DOUBLED}}}\n{state}"


def test_keys(tmp_path):
    files = {f"live/{name}/terragrunt.hcl": unit(key) for name, (key, _) in KEYS.items()}
    units = scan(checkout(tmp_path, SHARED | files))["details"]["terragrunt_units"]
    keys = {each["path"]: each["state"].get("settings", {}).get("key") for each in units}
    assert keys == {f"live/{name}": key for name, (_, key) in KEYS.items()}
