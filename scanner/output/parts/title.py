"""The title of a report on one org or several."""

from scanner.analysis.org.model import OrgReport

_MOST_ORGS = 3


def org_title(report: OrgReport) -> str:
    orgs = sorted({each.repo.rpartition("/")[0] or each.repo for each in report.repos})
    if len(orgs) > _MOST_ORGS:
        return f"Terraform in {len(orgs):,} orgs"
    return f"Terraform in {', '.join(orgs)}" if orgs else "Terraform"
