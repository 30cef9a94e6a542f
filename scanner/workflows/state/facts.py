"""Read a state and a root's facts, and compare them."""

from pathlib import Path

from scanner.analysis.changes.reporter import RootReporter, reporter_for
from scanner.analysis.changes.state.by_blocks import StateComparison, compare_state
from scanner.analysis.changes.state.report import STATE_REPORT_VERSION, StateReport, StateSummary
from scanner.analysis.explain.selection import DirectoryFilter
from scanner.analysis.repo.view import RepoView
from scanner.config.model import Config
from scanner.facts.store import find_repo, read_repo
from scanner.state.any_file import locate_state, read_state
from scanner.state.model import StateContents


def check_state(file: Path, facts: Path, repo: str, module: str, config: Config) -> StateReport:
    view = RepoView(read_repo(find_repo(facts, repo)), config.hygiene.weights)
    selection = DirectoryFilter(module, None)
    if not selection.admits(view):
        raise selection.miss()
    path = selection.modules(view)[0].path
    root = reporter_for(config.diff, view.facts.repo, path)
    file = locate_state(file)
    state = read_state(file)
    return state_report(root, file, state, compare_state(root, view, state.objects))


def state_report(
    root: RootReporter, file: Path, state: StateContents, comparison: StateComparison
) -> StateReport:
    return StateReport(
        schema_version=STATE_REPORT_VERSION,
        repo=root.repo,
        module=root.path,
        state=_summary(file, state),
        shares_nothing=comparison.shares_nothing,
        changes=comparison.changes,
        environment=root.environment,
    )


def _summary(file: Path, state: StateContents) -> StateSummary:
    return StateSummary(
        file=file.as_posix().encode(errors="backslashreplace").decode(),
        version=state.version,
        serial=state.serial,
        lineage=state.lineage,
        terraform_version=state.terraform_version,
        objects=len(state.objects),
        deposed=sum(each.is_deposed for each in state.objects),
        tainted=sum(each.is_tainted for each in state.objects),
    )
