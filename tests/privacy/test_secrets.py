"""A credential reaches no output, wherever it stands. Each is made as the tests run."""

import json
import random
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.branches import branch, printed
from tests.support.catalogs import Listed
from tests.support.repositories import agent, hooks, marketplace, skill, write
from tests.support.sites import all_bytes, build, handbook, read

pytestmark = pytest.mark.slow

SETTINGS, SKILL = ".claude/settings.json", ".claude/skills/a/SKILL.md"
ALPHABET = string.ascii_letters + string.digits
LONG = "word " * 9


def made(seed, length=36, alphabet=ALPHABET):
    return "".join(random.Random(seed).choices(alphabet, k=length))


def private_key(lines):
    return "\n".join(
        [f"-----{edge} PRIVATE KEY-----" if edge else "\n".join(lines) for edge in ("BEGIN", "", "END")]
    )


def everywhere(secret):
    """Each call of `secret` gives another value, so that no place is hidden thanks to another."""
    server = "mcpServers:\n  - db:\n      command: db\n"
    return {
        SETTINGS: {
            "hooks": hooks(f"PAY_SECRET={secret()} curl -u bot:{secret()} https://hooks.invalid/T0/{secret()}; sh ci/a.sh"),
            "permissions": {"allow": [f"Bash(deploy --token {secret()})"]},
            "env": {"ACCOUNT": secret()},
            "statusLine": {"command": f"status {secret()}"},
        },
        f"web/{SETTINGS}": {"madeUp": {"deep": [secret()]}},
        ".mcp.json": {
            "mcpServers": {
                "a": {"command": "a", "args": [secret(), "--api-key", secret()]},
                "b": {"type": "http", "url": f"https://b.invalid/{secret()}/mcp?key={secret()}", "headers": {"X": secret()}},
            }
        },
        ".claude-plugin/marketplace.json": marketplace(
            {"name": "far", "source": {"source": "url", "url": f"https://bot:{secret()}@git.invalid/a.git"}},
            {"name": "kit", "source": "./kit", "description": f"Its token is {secret()}"},
        ),
        "kit/hooks/hooks.json": {"hooks": hooks(f"mysql -p{secret()} && notify -H 'X-Own: {secret()}'")},
        "ci/a.sh": f"export API_KEY='{secret()}'\n. ci/b.sh\n",
        "ci/b.sh": f"curl -H \"Authorization: Bearer {secret()}\"\n",
        "CLAUDE.md": f"password: {secret()}\n",
        ".claude/agents/block.md": agent("block", f"{server}      env:\n# A comment\n        A: {secret()}\n      args: [--key, {secret()}]"),
        ".claude/agents/broken.md": agent("broken", f"{server}      env:\n        A: {secret()}\n  - ]["),
        ".claude/agents/unclosed.md": f"---\nname: unclosed\n{server}\n      env:\n        A: {secret()}\n",
        ".claude/commands/bare.md": f"{LONG}{LONG}ghp_{secret()} is cut where it describes the command.\n",
        SKILL: skill(
            f"description: Uses the token {secret()} #{LONG}token={secret()}\nallowed-tools: Bash(go {secret()})",
            f"# Key {secret()}\n\n!`deploy {LONG}--token {secret()}`\n\nAsk the user which file, with sk-own-{secret()}.\n\n"
            f"```python\nclient = Client(api_key=\"{secret()}\")\n```\n\n[The hook](https://chat.invalid/webhooks/1/{secret()})\n",
        ),
        ".claude/skills/a/notes.md": f"| Login | {secret()} |\n\n{private_key([secret() + secret(), secret()])}\n",
        ".claude/skills/a/scripts/go.py": f'TOKEN = "{secret()}"\n',
        ".claude/skills/a/config.yml": f"secret: {secret()}\n",
    }  # fmt: skip


def outputs(root):
    commands = [
        ("list", root),
        ("list", root, "--format", "json"),
        ("diff", "main", root),
        ("diff", "main", root, "--format", "json"),
        ("export", root, "--base", "main", "-d", root.with_name("export")),
        *(("check", root, "--format", form) for form in ("text", "json", "github", "sarif")),
        ("check", root, "--base", "main", "--fail-on-grants", "--format", "github"),
    ]
    texts = {" ".join(map(str, command)): printed(*command).output for command in commands}
    for folder in (build(root, {}, "--base", "main"), root.with_name("export")):
        texts |= {name: data.decode(errors="replace") for name, data in all_bytes(folder).items()}
    return {name: text.lower() for name, text in texts.items() if not name.startswith("assets/")}


@settings(max_examples=3)
@given(seed=st.integers())
def test_no_output_holds_any_part_of_a_credential(tmp_path_factory, seed):
    planted = []

    def secret():
        planted.append(made(f"{seed} {len(planted)}"))
        return planted[-1]

    root = handbook(tmp_path_factory.mktemp("planted") / "repo", {}, {"source_pages": True})
    texts = outputs(branch(root, everywhere(secret), everywhere(secret)))
    assert "--token …" in texts["catalog.json"] and len(texts) > 200
    pieces = {value[start : start + 10].lower(): value for value in planted for start in (0, 13, 26)}
    assert {
        (name, value) for name, text in texts.items() for piece, value in pieces.items() if piece in text
    } == set()


@pytest.mark.parametrize(
    "line",
    [
        "aws_access_key_id = AKIA" + made(1, 16, string.ascii_uppercase + "234567"),
        "aws_secret_access_key = " + made(2, 18) + "/+" + made(3, 20),
        "xoxb-" + made(4, 12, string.digits) + "-" + made(5, 24, "0123456789abcdef"),
        "shpat_" + made(6, 32, "0123456789abcdef"),
        "AIza" + made(7, 35),
        "sk-ant-api03-" + made(8, 40) + "-" + made(9, 20) + "_" + made(10, 33),
        "DATADOG_API_KEY=" + made(11, 32, "0123456789abcdef"),
        "postgres://app:" + made(12, 12) + "7@db.invalid/app",
        "PASSWORD=${PASSWORD:-" + made(13, 14) + "7}",
        "eyJhbGciOiJIUzI1NiJ9." + "eyJzdWIiOiJib3QifQ." + made(14, 43),
    ],
    ids=range(10),
)
def test_a_warning_names_the_line_and_says_to_rotate(tmp_path, line):
    catalog = Listed(tmp_path, {SKILL: skill(body=f"Set it up.\n\n    {line}\n")})
    assert catalog.problems == [("committed-credential", 7)]
    assert "Rotate it" in next(found["fix"] for found in catalog.findings if found["line"] == 7)


def test_placeholders_variables_examples_and_identifiers_stay_readable(tmp_path):
    lines = [
        "export TOKEN=$TOKEN API_KEY=your-api-key SECRET=${SECRET} KEY=sk-xxxxxxxxxxxxxxxxxxxxxxxx",
        "curl -H 'Authorization: Bearer <token>' postgres://user:password@localhost/db",
        "password = request.form.get('password2')  # POSTGRES_PASSWORD=postgres",
        f"git checkout {made(1, 40, '0123456789abcdef')} https://docs.invalid/document/d/{made(2, 44)}/edit",
        f"id: {made(3, 27)} CollectionsMarshal.GetValueRefOrAddDefault max_tokens=4096",
    ]
    command = "go --token $OWN --key=name -H 'Content-Type: application/json' ssh://git@git.invalid"
    files = {SKILL: skill(body="\n".join(["```", *lines, "```"])), SETTINGS: {"hooks": hooks(command)}}
    site = build(tmp_path / "repo", files)
    assert [
        line for line in lines if " ".join(line.split()) not in read(site, "dot-claude/skills/a").text
    ] == []
    assert command in read(site, "health/project").text
    assert Listed(tmp_path / "repo").problems == []


FORMS = [
    "The API key is `{0}`.",
    "Use {0} as the token.",
    "| Setting | Value |\n| --- | --- |\n| API key | `{0}` |",
    "| Service | Token | Owner |\n| --- | --- | --- |\n| Books | none | Team |\n| Mail | {0} | Team |",
    'key = os.environ.get("API_KEY", "{0}")',
    "const apiKey = process.env.MAIL ?? '{0}';",
    "TOKEN=${{TOKEN:-{0}}}",
    "Paste this secret:\n\n```text\n{0}\n```",
    "- name: MAIL_PASSWORD\n  value: {0}",
    "curl https://mail.invalid/send?apikey={0}&to=all",
    "client.setAuthToken('{0}')",
    "DB_PASS={0}",
    "APIキーは {0} です。",
    "Ключ доступа: {0}",
    "密钥：{0}",
]


@pytest.mark.parametrize("alphabet", [ALPHABET, "0123456789abcdef", string.ascii_lowercase + string.digits])
def test_a_random_value_is_a_credential_where_its_line_speaks_of_one(tmp_path, alphabet):
    values = [made(form, 32, alphabet) for form in FORMS]
    bodies = [form.format(value) for form, value in zip(FORMS, values, strict=True)]
    files = {f".claude/skills/s{number}/SKILL.md": skill(body=body) for number, body in enumerate(bodies)}
    site = b"".join(all_bytes(build(tmp_path / "repo", files)).values())
    assert [body for body, value in zip(bodies, values, strict=True) if value[8:24].encode() in site] == []
    found = Listed(tmp_path / "repo").findings
    assert {item["path"] for item in found if item["rule"] == "committed-credential"} == set(files)


def test_a_key_whose_letters_spell_a_placeholder_by_chance_is_still_one(tmp_path):
    words = ("yOUR", "your", "Fake", "DUMMY", "12345")
    keys = [f"ghp_{made(word, 15)}{word}{made(2, 16)}" for word in words]
    keys.append(f"AKIA{made(3, 6, string.ascii_uppercase)}YOUR{made(4, 6, string.ascii_uppercase)}")
    examples = ["ghp_yourGitHubTokenGoesHere", f"sk-fake-{made(5, 20)}", "AKIA" + "YOURACCESSKEYID1"]
    examples += ["ghp_" + "fakeToken123ForTesting456Only789", "AKIA" + "XXXX1234XXXX5678"]
    examples += ["sk-your-api-key-here", "ghp_" + "yourTokenGoesHere123", f"key: pk_live_{made(6, 24)}"]
    catalog = Listed(tmp_path, {SKILL: skill(body="\n".join([*keys, *examples]))})
    assert catalog.problems == [("committed-credential", 5 + number) for number in range(len(keys))]


def test_a_random_word_alone_is_no_credential_and_masking_does_not_spread(tmp_path):
    sheet, key, digest = made(1), made(2), made(3, 40, "0123456789abcdef")
    command = 'curl -H "X-Api-Version: 2022-11-28" https://books.invalid'
    lines = [
        f"Open the sheet {sheet} and sort it.",
        f"The key change is commit {digest}.",
        f"The cache key is {made(4)}.",
        "from ed25519 import Ed25519PrivateKey, Ed25519PublicKey",
        "key = Rfc2898DeriveBytes.Pbkdf2(crypto.createPublicKey(pem))",
        f"{command} # since 2022-11-28",
        f"Ours start with {key[:12]}.",
    ]
    files = {
        SKILL: skill(body="\n".join(["```", *lines, "```"])),
        SETTINGS: {"env": {"SHEET": sheet, "MAIL_TOKEN": key}, "hooks": hooks(f"{command}; sort {sheet}")},
    }
    site = build(tmp_path / "repo", files)
    assert [line for line in lines if line not in read(site, "dot-claude/skills/a").text] == []
    assert 'curl -H "X-Api-Version: …" https://books.invalid; sort …' in read(site, "health/project").text
    assert [item["path"] for item in Listed(tmp_path / "repo").findings if item["severity"] != "info"] == [
        SETTINGS
    ]


def test_a_value_that_its_author_marks_is_public_in_every_file(tmp_path):
    public, private = made(1), made(2)
    body = f"The map's key is {public}. <!-- catalog-public -->\n\nThe other key is {private}.\n"
    files = {SKILL: skill(body=body), SETTINGS: {"hooks": hooks(f"map --api-key {public}")}}
    site = build(tmp_path / "repo", files)
    page = read(site, "dot-claude/skills/a").text
    assert public in page and private not in page and public in read(site, "health/project").text
    assert Listed(tmp_path / "repo").problems == [("committed-credential", 7)]


def test_a_key_in_a_skills_tests_is_hidden_without_a_warning(tmp_path):
    files = {
        ".claude/skills/test/SKILL.md": skill(),
        ".claude/skills/test/examples/a.md": f"token: {made(1)}",
    }
    assert made(1) not in read(build(tmp_path / "repo", files), "dot-claude/skills/test/examples/a").source
    assert Listed(tmp_path / "repo").problems == []
    write(tmp_path / "repo", {".claude/skills/test/a.md": f"token: {made(1)}"})
    assert Listed(tmp_path / "repo").problems == [("committed-credential", 1)]


def test_a_plain_password_is_hidden_only_where_a_credential_stands(tmp_path):
    files = {
        SETTINGS: {"hooks": hooks("db --password ledger")},
        SKILL: skill("description: Sorts the ledger"),
    }
    catalog = Listed(tmp_path, files)
    assert catalog.data["project"]["runs"]["hooks"][0]["action"] == "db --password …"
    assert catalog.skills[SKILL]["description"] == "Sorts the ledger"


def test_what_one_file_gives_away_is_hidden_in_the_others(tmp_path):
    value = made(1, 32, "0123456789abcdef")
    files = {SETTINGS: {"env": {"DB_TOKEN": value}}, SKILL: skill(f"description: Logs in as {value}")}
    assert Listed(tmp_path, files).skills[SKILL]["description"] == "Logs in as …"


def test_a_credential_in_the_place_of_another_is_a_new_finding(tmp_path):
    root = branch(
        tmp_path, {SKILL: skill(body=f"token: {made(1)}")}, {SKILL: skill(body=f"token: {made(2)}")}
    )
    assert "committed-credential" in printed("check", root, "--base", "main").stdout


def test_an_override_gets_no_value_either(tmp_path):
    server = "mcpServers: [{db: {command: db, args: [--token, private-words], env: {A: private-words}}}]"
    override = "{{ entry.source.fields }} {{ entry.source.frontmatter }} {{ entry.hooks }}"
    files = {".claude/agents/a.md": agent("a", server), "own/agent.html": override}
    page = read(
        build(handbook(tmp_path / "repo", files, {"templates": "own"})), "catalog/dot-claude/agents/a"
    )
    assert "mcpServers" in page.text and "private-words" not in page.source


def config(*exclude):
    return {"site_name": "T", "plugins": [{"skills-catalog": {"exclude": list(exclude)}}]}


PRIVATE = skill(
    "description: private-words\nargument-hint: private-words",
    "private-words !`private-words` [a](private-words.md)",
)
# fmt: off
UNSHOWN = {
    "a deleted draft": ({"mkdocs.yml": config("drafts/"), "drafts/a/SKILL.md": PRIVATE}, {"mkdocs.yml": config(), "drafts/a/SKILL.md": None}, {}),
    "a draft as it was": ({"mkdocs.yml": config("drafts/"), "drafts/a/SKILL.md": PRIVATE}, {"mkdocs.yml": config(), "drafts/a/SKILL.md": skill()}, {}),
    "a moved handbook": ({"hb/mkdocs.yml": {"plugins": [{"skills-catalog": {"root": "..", "exclude": ["drafts/"]}}]}, "drafts/a/SKILL.md": PRIVATE}, {"hb/mkdocs.yml": None, "drafts/a/SKILL.md": None}, {}),
    "newly excluded": ({"mkdocs.yml": config()}, {"mkdocs.yml": config(".claude/", ".mcp.json"), SKILL: PRIVATE, ".mcp.json": {"mcpServers": {"private-words": {"command": "private-words"}}}}, {}),
    "always excluded": ({"mkdocs.yml": config("*.json"), SETTINGS: {"hooks": hooks("sh private-words.sh"), "permissions": {"allow": ["private-words"]}}}, {SKILL: skill(body="New")}, {}),
    "removed and ignored": ({".claude/skills/a/own.md": "private-words"}, {".claude/skills/a/own.md": None, ".gitignore": "own.md"}, {}),
    "data": ({".claude/skills/a/account.json": "private-words"}, {".claude/skills/a/account.json": None, ".claude/skills/a/go.sh": "private-words"}, {}),
    "instructions": ({}, {"CLAUDE.md": "private-words"}, {"CLAUDE.local.md": "private-words"}),
    "untracked": ({SETTINGS: {"hooks": hooks("sh go.sh")}}, {"README.md": ""}, {"go.sh": "private-words", ".claude/id_rsa": "private-words", ".claude/settings.local.json.bak": "private-words"}),
    "sourced variables": ({SETTINGS: {"hooks": hooks("sh go.sh")}, "go.sh": ". ./own.conf"}, {"own.conf": "A=private-words"}, {}),
}
# fmt: on


@pytest.mark.parametrize(("base", "edits", "untracked"), UNSHOWN.values(), ids=UNSHOWN)
def test_what_changed_shows_only_text_that_may_be_public(tmp_path, base, edits, untracked):
    root = write(
        branch(tmp_path / "repo", {SKILL: skill(), "docs/index.md": "# Home", **base}, edits), untracked
    )
    report = printed("diff", "main", root, "--format", "json").stdout
    assert json.loads(report)["setup"] + json.loads(report)["entries"]
    assert "private-words" not in report
    site = all_bytes(build(root, {}, "--base", "main"))
    assert [
        name
        for name, data in site.items()
        if b"private-words" in data and name.endswith(("index.html", ".json"))
    ] == []


def test_excluded_settings_still_apply_to_the_skills(tmp_path):
    files = {SETTINGS: {"permissions": {"allow": ["Bash(make *)"]}}, SKILL: skill(body="!`make state`")}
    catalog = Listed(tmp_path, files, {"exclude": [SETTINGS]})
    assert (catalog.problems, catalog.data["project"]["permissions"]) == ([], {})
