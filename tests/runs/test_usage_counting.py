"""What counts as a run, whose it is, and what having none means."""

import json

import pytest

from tests.sources.company import company
from tests.support.catalogs import Listed
from tests.support.repositories import agent, commit, run, skill, write
from tests.support.sites import build, read
from tests.support.telemetry import Counted, activated, completed, event, line
from tests.support.transcripts import Transcript

FOUR_WEEKS = line(event("user_prompt", "2026-03-01"), event("user_prompt", "2026-03-28"))


def test_the_figures_and_the_period(repo, log):
    account = {"user.account_uuid": "account-1", "user.email": "someone@example.invalid"}
    counted = Counted(
        repo,
        log(
            line(
                event("user_prompt", "2026-02-20", {"prompt": "PRIVATE"}),
                activated("tidy", "2026-03-01T23:59:59", said=account),
                activated("sweep", "2026-03-02", "claude-proactive", account | {"user.id": "installation-2"}),
                activated("tidy", "2026-03-08", "nested-skill"),
                activated("tidy", "2026-03-03", "some-new-trigger"),
                activated("PRIVATE-skill", "2026-03-10"),
            )
            + line(event("login", "2026-09-01") | {"body": {"stringValue": "Hello"}}, service="shop")
        ),
    )
    usage = counted.usage("tidy")
    assert (usage.period.start, usage.period.end) == ("2026-02-20", "2026-03-10")
    assert (usage.runs, usage.typed, usage.chosen, usage.people) == (4, 1, 2, 2)
    assert [*usage.weeks.values()] == [0, 1, 3, 0]
    assert (min(usage.weeks), usage.last_used) == ("2026-02-16", "2026-03-08")
    assert "Left out 1 run of names that are not in the catalog: PRIVATE-skill." in counted.notes
    saved = counted.file.read_text()
    assert [
        word for word in ("PRIVATE", "account", "@", "installation", "session", "/") if word in saved
    ] == []


def test_a_name_means_what_claude_code_means_by_it(repo, log):
    write(repo, {".claude/agents/tidy.md": agent("tidy"), "skills/spare/SKILL.md": skill()})
    events = line(
        activated("kit:sum"),
        activated("total", said={"plugin.name": "kit"}),
        activated("total"),
        activated("idle", said={"skill.source": "bundled"}),
        activated("spare", said={"skill.source": "userSettings"}),
        completed("tidy"),
    )
    counted = Counted(repo, log(events))
    assert counted.runs == {"kit:total": 2, "spare": 1, "tidy": 1}
    assert (counted.usage("tidy").runs, counted.usage("tidy", "agent").runs) == (0, 1)


def test_overlapping_logs_count_once_and_a_resumed_session_anew(repo, log):
    same = {"session.id": "s", "prompt.id": None, "event.sequence": 9}
    first, resumed = activated("tidy", said=same), activated("tidy", "2026-03-05", said=same)
    in_parallel = activated("tidy", said=same | {"event.sequence": 10})
    from_collector = line(first, resumed).replace('"intValue": 9', '"intValue": "9"')
    assert Counted(repo, log(line(first, in_parallel)), log(from_collector, "copy.json")).runs == {"tidy": 3}


def test_a_transcript_adds_only_the_runs_that_the_log_lacks(repo, log, tmp_path):
    talk = Transcript("2026-03-04").typed("tidy").say()
    logged = activated("tidy", said={"prompt.id": talk.prompt_id})
    talk.typed("tidy").say().typed("idle").say()
    for record in talk.records:
        record["sessionId"] = "s"
    under_a_later_prompt = activated(
        "idle", talk.records[-1]["timestamp"].removesuffix("Z"), said={"session.id": "s"}
    )
    later = activated("tidy", "2026-03-04T09:00", said={"session.id": "s"})
    counted = Counted(repo, log(line(later, logged, under_a_later_prompt)), talk.save(tmp_path / "talk"))
    assert counted.runs == {"tidy": 3, "idle": 1}
    assert (counted.usage("tidy").people, counted.usage("idle").people) == (None, 1)


def test_some_hidden_names_put_every_zero_of_their_kind_in_doubt(repo, log):
    counted = Counted(repo, log(FOUR_WEEKS + line(activated("tidy"), activated("custom_skill"))))
    assert (counted.usage("tidy").runs, counted.usage("tidy").hidden_runs) == (1, 1)
    assert counted.usage("idle").unknown_because == "names-hidden"
    assert counted.usage("kit:helper", "agent").is_unused
    counted = Counted(repo, log(FOUR_WEEKS + line(activated("tidy"), completed("custom"))))
    assert counted.usage("kit:helper", "agent").unknown_because == "names-hidden"
    assert counted.usage("idle").is_unused


def test_what_is_preloaded_or_forked_into_is_not_called_unused(repo, log):
    write(repo, {".claude/agents/sage.md": agent("sage", "skills: [idle]")})
    counted = Counted(repo, log(FOUR_WEEKS + line(activated("scout"), completed("sage"))))
    assert counted.usage("idle").unknown_because == "indirect"
    assert counted.usage("collie", "agent").unknown_because == "indirect"
    assert counted.usage("tidy").is_unused


def test_a_skill_that_had_no_fair_chance_is_not_called_unused(repo, log):
    commit(repo, date="2025-12-01T12:00:00")
    for name, day in {"early": "2026-01-10", "late": "2026-03-01", "after": "2026-04-01"}.items():
        commit(write(repo, {f".claude/skills/{name}/SKILL.md": skill()}), date=f"{day}T12:00:00")
    edited = {".claude/skills/idle/SKILL.md": skill(body="Edited.")}
    write(commit(write(repo, edited)), {".claude/skills/draft/SKILL.md": skill()})
    counted = Counted(repo, log(line(activated("tidy", "2026-01-01"), activated("tidy", "2026-03-04"))))
    expected = {
        "idle": None,
        "early": None,
        "late": "new",
        "after": "new",
        "draft": "new",
        "next": "not-counted",
    }
    assert {name: counted.usage(name).unknown_because for name in expected} == expected


@pytest.mark.slow
def test_a_short_period_gives_no_verdict_and_no_remedy(repo, log):
    counted = Counted(repo, log(line(activated("tidy", "2026-03-01"), activated("tidy", "2026-03-27"))))
    assert "under four weeks of data" in counted.table
    assert "unused" not in counted.table
    usage = Listed(repo).named("idle")["usage"]
    assert (usage["runs"], usage["weeks"], usage["unknown_because"]) == (None, None, "short-period")
    site = build(repo)
    text = " ".join(read(site, page).text for page in ("", "budget/usage", "dot-claude/skills/idle"))
    assert "The period is shorter than four weeks" in text
    assert [words for words in ("Remove it", "Reword it", "Nobody ran", "· unused") if words in text] == []


def test_an_uncommitted_skill_is_new_whatever_wrote_the_file(repo):
    period = {"start": "2026-01-01", "end": "2026-03-31"}
    counts = {"version": 1, "period": period, "skills": [{"name": n, "runs": 0} for n in ("idle", "draft")]}
    commit(repo, date="2025-12-01T12:00:00")
    listed = Listed(write(repo, {".claude/skills/draft/SKILL.md": skill(), "skills-usage.json": counts}))
    assert [listed.named(name)["usage"]["unknown_because"] for name in ("idle", "draft")] == [None, "new"]


def test_namesakes_share_their_figures_unless_only_one_loads(repo, log):
    write(
        repo, {f"{folder}/SKILL.md": skill() for folder in ("a/skills/twin", "b/skills/twin", "skills/tidy")}
    )
    counted = Counted(repo, log(line(activated("twin"), activated("tidy"))))
    assert (counted.usage("twin").shared, counted.usage("tidy").shared) == (True, False)
    assert "shared name" in counted.table


def test_a_library_skill_loses_its_name_to_a_skill_but_not_to_an_agent(repo, log):
    write(repo, {f"skills/{name}/SKILL.md": skill() for name in ("idle", "collie")})
    Counted(repo, log(line(activated("idle"), activated("collie"))))
    skills = Listed(repo).skills
    assert skills["skills/idle/SKILL.md"]["usage"] is None
    assert skills["skills/collie/SKILL.md"]["usage"]["runs"] == 1


def test_each_source_gets_a_file_of_its_own_names(tmp_path, log):
    root, events = company(tmp_path), log(line(activated("release"), activated("kit:lint")))
    shop, market = root / "checkouts/shop/skills-usage.json", tmp_path / "market/skills-usage.json"
    refused = run("usage", events, "-o", "skills-usage.json", cwd=root, expect=2)
    assert "No source reads skills-usage.json" in refused.stderr
    run("usage", events, "-o", shop, "-o", market, cwd=root)

    def skills(file):
        return {row["name"]: (row["runs"], "shared" in row) for row in json.loads(file.read_text())["skills"]}

    assert skills(shop) == {"audit": (0, False), "release": (1, True)}
    assert skills(market) == {"extra:tidy": (0, False), "kit:lint": (1, False)}


def test_a_run_counts_where_the_log_says_that_it_happened(tmp_path):
    own = {".claude/skills/release/SKILL.md": skill()}
    kit = {"kit/.claude-plugin/plugin.json": {"name": "kit"}, "kit/skills/total/SKILL.md": skill()}
    sources = [
        {"name": name, "root": name, "repo_url": f"https://example.com/Team/{name}.git"} for name in "ab"
    ]
    places = [("release", "a"), ("release", "a"), ("release", "c"), ("kit:total", "c")]
    events = [
        activated(name, said={"vcs.repository.url.full": f"https://example.com/team/{place}"})
        for name, place in places
    ]
    config = {"site_name": "T", "plugins": [{"skills-catalog": {"sources": sources}}]}
    write(tmp_path / "a", own)
    write(tmp_path / "b", own | kit)
    write(tmp_path, {"mkdocs.yml": config, "events.json": line(*events)})
    done = run("usage", "events.json", "-o", "a/skills-usage.json", "-o", "b/skills-usage.json", cwd=tmp_path)
    assert "Left out 1 run in other repositories, which have their own of these names: team/c." in done.stderr
    skills = json.loads(run("list", "--format", "json", cwd=tmp_path).stdout)["skills"]
    assert {(s["source"], s["name"]): (s["usage"]["runs"], s["usage"]["shared"]) for s in skills} == {
        ("a", "release"): (2, False),
        ("b", "release"): (None, False),
        ("b", "total"): (1, False),
    }


def test_a_run_under_an_alias_in_any_script_counts(tmp_path):
    root = write(
        tmp_path / "repo", {".claude/skills/weekly/SKILL.md": skill("name: 周报\ndescription: Reports")}
    )
    assert Counted(root, write(tmp_path, {"log.json": line(activated("周报"))}) / "log.json").runs == {
        "weekly": 1
    }
