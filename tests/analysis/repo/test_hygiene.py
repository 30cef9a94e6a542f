"""The score's arithmetic, and the relations that it rests on."""

import msgspec
import pytest

from scanner.analysis.repo.hygiene import Tally, grade, tally
from scanner.analysis.repo.view import RepoView
from scanner.config.model import DEFAULT_WEIGHTS
from scanner.facts.model import Repo
from tests.builders import call, module, provider, repo, resource, variable


def view(*modules):
    return RepoView(msgspec.convert(repo("acme/infra", *modules), Repo), DEFAULT_WEIGHTS)


def graded(rates, weights=DEFAULT_WEIGHTS):
    return grade({name: Tally(*rate) for name, rate in zip(weights, rates, strict=True)}, weights)


def test_the_score_is_the_weighted_mean_rounded_half_up():
    hygiene = graded([(5, 6), (1, 2), (2, 5), (3, 4), (4, 8), (4, 5)])
    assert hygiene.score == 65.3  # Exactly 65.25.
    assert [check.gain for check in hygiene.checks] == [5, 7.5, 9, 3.8, 7.5, 2]


def test_nothing_to_check_passes():
    hygiene = graded([(0, 0)] * 6)
    assert (hygiene.score, {check.status for check in hygiene.checks}) == (100, {"pass"})


def test_decimal_weights_are_exact():
    assert graded([(1, 1), (0, 1)], {"a": 0.3, "b": 1.3}).score == 18.8  # Exactly 18.75.


def test_required_version_counts_roots_or_else_every_module():
    child = module("child", required_version=">= 1")
    assert view(child, module("live", "root")).hygiene.checks[1].passed == 0
    assert view(child, module("other")).hygiene.score == 92.5


def test_tallies_add_across_directories():
    modules = view(
        module("a", "root", variables=[variable("x", typed=False)], module_calls=[call("m")]),
        module("b", variables=[variable("y")], providers=[provider("aws")]),
    ).modules
    first, second = (tally([each], has_roots=True) for each in modules)
    assert {name: first[name] + second[name] for name in first} == tally(modules, has_roots=True)


def test_a_library_is_a_called_root_with_no_backend():
    calls = [call(path, "local", pinned="") for path in ("lib", "kept", "live", "missing")]
    found = view(
        module("kept", "root", backend="s3"),
        module("lib", "root"),
        module("live", "root", module_calls=calls),
    )
    assert found.libraries == {"lib"}
    assert found.callers == {"lib": ["live"], "kept": ["live"]}


@pytest.mark.parametrize(
    ("name", "declared", "source"),
    [
        ("aws", "", "hashicorp/aws"),
        ("cloud", "aws", "hashicorp/aws"),
        ("dd", "DataDog/datadog", "datadog/datadog"),
        ("aws", "Registry.Terraform.io/hashicorp/aws", "hashicorp/aws"),
        ("aws", "registry.opentofu.org/hashicorp/aws", "hashicorp/aws"),
        ("aws", "tf.example.com/acme/aws", "tf.example.com/acme/aws"),
        ("terraform", "", "terraform.io/builtin/terraform"),
    ],
)
def test_provider_source(name, declared, source):
    uses = {"providers": [provider(name, declared)], "resources": [resource("a", provider=name)]}
    found = view(module(".", **uses), module("other", providers=[provider(name, "a/b")]))
    assert found.provider_of(found.modules[0], found.modules[0].resources[0]) == source
