"""What a file's name means to Terraform and OpenTofu."""

LOCK_FILE = ".terraform.lock.hcl"
TERRAFORM_SUFFIXES = (".tf", ".tf.json")
OPENTOFU_SUFFIXES = (".tofu", ".tofu.json")
CONFIG_SUFFIXES = TERRAFORM_SUFFIXES + OPENTOFU_SUFFIXES
UNIT_FILES = ("terragrunt.hcl.json", "terragrunt.hcl")
"""In the order that Terragrunt prefers them."""
STACK_FILE = "terragrunt.stack.hcl"
RUN_FILES = (*UNIT_FILES, STACK_FILE)
"""Each makes a directory one that Terragrunt can be run in."""
HCL_SUFFIXES = (".hcl", ".hcl.json")


def is_override(path: str) -> bool:
    stem = path.rpartition("/")[2].removesuffix(".json").rpartition(".")[0]
    return stem == "override" or stem.endswith("_override")


def opentofu_twin(name: str) -> str | None:
    """OpenTofu reads `x.tofu` in place of `x.tf`, and `x.tofu.json` in place of `x.tf.json`."""
    return ".tofu".join(name.rsplit(".tf", 1)) if name.endswith(TERRAFORM_SUFFIXES) else None
