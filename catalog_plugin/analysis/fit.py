"""Chooses among the three sources of a verdict: the author, a review and the estimate."""

from dataclasses import replace

from catalog_plugin.analysis.advice import plan_for
from catalog_plugin.analysis.assessment import Assessment
from catalog_plugin.analysis.name_lookup import NameLookup
from catalog_plugin.analysis.reviewed import reviewed
from catalog_plugin.client.placeholders import takes_arguments
from catalog_plugin.fork.verdict import with_needs
from catalog_plugin.model import VERDICTS, Execution, Fit, ForkVerdict, Source
from catalog_plugin.scan.naming import Named


def fit_of(file: Named, execution: Execution, assessment: Assessment, lookup: NameLookup) -> Fit:
    source, needs, review = file.source, assessment.needs, assessment.review
    if needs.request and takes_arguments(source):
        needs = replace(needs, request=None)
    if review:
        needs, verdict = reviewed(review, needs, source)
        verdict = replace(verdict, is_role=assessment.estimate.is_role)
    else:
        verdict = with_needs(assessment.estimate, needs)
    verdict = _with_override(verdict, source)
    passed = review.argument_hint if review else ""
    return Fit(needs, verdict, plan_for(file, verdict, needs, passed, execution, lookup), review)


def _with_override(verdict: ForkVerdict, source: Source) -> ForkVerdict:
    reason = source.effect.fork_reason
    for chosen in VERDICTS:
        if reason and source.effect.fork_verdict == chosen:
            return ForkVerdict(
                chosen,
                verdict.reason if chosen == "unsuitable" else None,
                reason,
                clear=chosen == "unsuitable",
                edits_files=verdict.edits_files,
                basis="author",
                overruled=verdict.verdict,
            )
    return verdict
