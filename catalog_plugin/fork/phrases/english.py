"""English wording, by cue.

A phrase is its first word (`/` between alternatives), then a pattern for the rest. `^` ties it to the start
of a clause. The first word is looked up in a set, so most patterns are never compiled or run.
"""


def _any(words: str) -> str:
    return "/".join(words.split())


def _verbs(words: str) -> str:
    """Each verb as an order and in the third person, as descriptions use both."""
    forms = []
    for verb in words.split():
        if verb.endswith("y") and verb[-2] not in "aeou":
            forms += [verb, verb[:-1] + "ies"]
        else:
            forms += [verb, verb + ("es" if verb.endswith(("s", "x", "sh", "ch")) else "s")]
    return "/".join(forms)


_INVESTIGATE = """analyse analyze assess audit benchmark compare count critique detect diagnose discover
    evaluate examine explore find grade identify inspect investigate map measure mine
    profile query research review scan score search study summarise summarize survey
    synthesize tally trace triage"""
_EDIT = """add annotate append apply bootstrap bump change convert correct create delete draft
    edit export fix format generate init initialise initialize insert migrate modify move
    patch refactor regenerate remove rename reorganize repair replace rewrite save
    scaffold simplify sync translate turn update upgrade write"""
_OPERATE = """archive cancel clean close commit compile deploy display download install kill launch
    list merge open post print publish push rebase release reset restart revert send show
    start stop submit tag uninstall upload"""
_PROCEED = """answer calculate call capture check classify collect compute confirm copy determine
    execute extract fetch gather get give grep group invoke load locate look output parse
    perform present produce rank read record reply report return run say sort spawn tell
    validate verify"""

_PEOPLE = """user human developer requester requestor operator author customer maintainer owner reviewer lead
    manager stakeholder team person people caller engineer approver admin administrator colleague partner
    analyst designer architect on-call"""
_USER = (
    rf"(?:(?:the|your|an?|their) (?:[a-z-]+ )??)?(?:{'|'.join(_PEOPLE.split())})s?\b"
    r"(?!'|-| (?:stor|agent|subagent|model|skill|tool))"
)
_WHOM = rf"\b(?:{_USER}|(?:them|me|us|someone|somebody|whoever)\b)"
_CONSENT = (
    r"(?:approval|confirmation|consent|permission|sign-?off|go-ahead|ok\b|okay\b"
    r"|green light|thumbs[- ]up|blessing|say-so|nod\b|all-clear|yes\b)"
)
_REPLY = rf"(?:{_CONSENT}|answers?|reply|replies|feedback|choice|decision|selection)"
_WHOSE = r"(?:(?:the|an?|their|his|her|my|your|explicit|final|written|clear|user|[a-z]+'s|human) ){0,3}"
_AGREES = (
    r"(?:approv|confirm|agree|accept|say|said|repl|respond|answer|pick|choos|chose|select|sign"
    r"|tell|told|ok|giv|gave|review|weigh)[a-z]*"
)
_TALK = (
    r"(?:conversation|chat|discussion|exchange)\b(?! (?:window|interface|ui"
    r"|api|model|completion|id|mode|panel|view)\b)"
)
_NEAR = r"[^.!?\n]"

PHRASES: dict[str, tuple[str, ...]] = {
    # What the skill sets out to do
    "investigate": (
        f"^{_verbs(_INVESTIGATE)}",
        r"^look/looks (?:up|for|through)",
        r"^go/goes through",
        r"^run/runs/perform/performs/conduct/conducts/do/provide/generate/generates/produce/produces"
        r" (?:[\w-]+ ){0,4}(?:review|audit|analysis|assessment|research|scan|report|summary|suite)",
    ),
    "edit": (f"^{_verbs(_EDIT)}", r"^set/sets up"),
    "operate": (f"^{_verbs(_OPERATE)}",),
    "proceed": (f"^{_verbs(_PROCEED)}",),
    "craft": (
        "^" + _verbs("build configure design develop implement integrate manage optimize optimise work use"),
    ),
    "inquiry": (
        _any("""analyse analyses analysis analyst analyze analyzer analyzes analyzing assess assesses
        assessment audit auditing auditor audits critique diagnose diagnostic diagnostics
        discovery evaluate evaluates exploration findings gaps inventory investigate
        investigates investigation recommendations report reports research researcher review
        reviewer reviews risks scan scanner scans statistics stats summarise summarize
        summarizes summary vulnerabilities"""),
    ),
    "making": (
        _any("""add bump commit convert converter create creator deploy edit fix generate generator
        init install migrate publish push refactor release remove rename scaffold setup sync
        update writer"""),
    ),
    "knowledge": (
        _any("""basics cheat cheatsheet conventions covering covers expertise fundamentals glossary
        guidance guide guideline guidelines handbook idiomatic idioms knowledge methodologies
        patterns playbook practices primer principles reference standards strategies teaches
        techniques tips"""),
        r"^master/understand/learn/guides",
        r"how to",
        r"style rules",
        r"house style",
        r"background (?:on|context|information)",
        r"system/domain/project context",
    ),
    "occasion": (
        r"when/for/while/whenever (?:you are |you're )?(?:working|building|writing|implementing|designing"
        r"|developing|using|configuring|integrating|managing|handling|choosing|optimizing|debugging"
        r"|troubleshooting|authoring|editing|you write|you work)",
        r"asks/ask/asking (?:about|how)",
        r"mentions",
        r"questions/advice (?:about|on)",
        r"help/helps (?:with|you)",
    ),
    "role": (
        r"^you are (?:an?|the|our|my|now) (?!given|asked)",
        r"^you're (?:an?|the|our|my)",
        r"^act/acts/behave/serve as",
        r"^adopt/assume/play (?:the|a) (?:role|persona)",
    ),
    "advice": (
        "^" + _any("always avoid don't favor favour follow keep never prefer use consider we our"),
        r"^do not",
        r"should (?:be|have|use|not|never|always)",
        r"must (?:be|have|use|not|never|always)",
        r"are (?:named|written|stored|always|never|kept)",
    ),
    # Headings
    "step_heading": (r"^step/phase/stage/pass [0-9a-z]{1,2}",),
    "procedure_heading": (
        r"^workflow/process/procedure/steps/instructions/execution/task/mission/objective/goal (?![a-z])",
        r"your (?:task|job|mission)",
        r"execution/review/analysis/audit/core (?:steps|process|workflow|flow)",
    ),
    "output_heading": (
        _any("output deliverable deliverables report findings present results deliver"),
        r"response (?:format|structure)",
    ),
    "guide_heading": (
        _any("""advanced anti-patterns basic basics capabilities choosing concepts conventions
        features fundamentals glossary gotchas guide guidelines installation mistakes naming
        pattern patterns philosophy pitfalls practices principles recipes resources strategies
        style syntax techniques tips vs"""),
        r"quick (?:start|reference)",
        r"common (?!issues|errors)",
        r"getting started",
        r"decision (?:tree|guide|matrix|framework)",
        r"api/command/commands/cli reference",
    ),
    "aside_heading": (
        _any("example examples sample samples template templates troubleshooting anti-patterns faq"),
        r"error/errors (?:handling|recovery|cases)",
        r"edge cases",
        r"^when (?:not )?to use",
        r"^related/if/errors",
        r"fallback/fallbacks/fails",
        r"^on/failure/failures (?:failure|error|handling|recovery|modes?)",
        r"^see also",
        r"common (?:mistakes|pitfalls|issues)",
    ),
    "gate_heading": (r"user/human (?:approval|confirmation|sign-?off)", r"approval/confirmation gate"),
    "dialogue_heading": (
        _any(
            """approval ask checkpoint clarification clarify clarifying confirmation intake
        interactive interview"""
        ),
        r"gather/collect/understand (?:the )?(?:requirements|context|information|inputs?|preferences|intent)",
        r"user (?:input|review|feedback|choice|decision|selection)",
        r"questions (?![a-z])",
    ),
    # What the work is like
    "report": (
        r"report/reports (?:back|the|each|every|all|any|what|which|on|only|findings|them|it|a|how|whether"
        r"|as|in)",
        r"produce/generate/return/write/output/present/give/provide/compile/deliver/create/reply/respond"
        r" (?:[\w-]+ ){0,4}(?:report|summary|findings|assessment|analysis|verdict|answer|digest|overview)",
        _any("findings summarise summarize"),
        r"executive summary",
        r"statistics",
        r"answer (?:the question|with|it)",
        r"cite/citing (?:the |your |each )?(?:sources?|files?|sections?|pages?)",
    ),
    "grading": (
        _any("severity verdict score scores scoring evidence prioritized ranked remediation recommendations"),
        r"false positives?",
        r"file (?:and|path and) line",
    ),
    "sweep": (
        r"every/each/all (?:[\w-]+ ){0,2}(?:files?|modules?|dependenc(?:y|ies)|commits?|logs?|sources|tests"
        r"|changes|symbols?|packages?|endpoints?)",
        r"entire/whole/full (?:[\w-]+ )?(?:codebase|repo|repository|project|diff|suite|history|build)",
        r"search/scan/grep/explore/analyze/analyse/read/audit/across/through"
        r" (?:[\w-]+ ){0,2}(?:codebase|repo|repository|web|logs|diff|history|sources?|docs|documentation)",
        _any("websearch webfetch subagents"),
        r"in parallel",
        r"in (?:the|this) (?:codebase|repo|repository)",
        r"all [^.\n]{1,40} (?:in|across) (?:the|this) (?:codebase|repo|repository|project)",
        r"files/manuals/documents (?:in|under) [`$\w-]{1,40}(?:/|arguments)",
    ),
    "hands_off": (
        r"do/does/must not (?:edit|modify|change|fix|make (?:any )?(?:code )?(?:changes|edits))"
        r"(?: any\w*| files| code| them| it| the code| source|(?= ?[.,;\n]))",
        r"never/don't (?:edit|modify|change|fix)s? (?:any\w*|files|code|them|source)",
        r"read-only/report-only (?!(?:mode|flag|token|access|permission"
        r"|field|propert|file|user|mount|volume))",
        r"without (?:modifying|changing|editing) (?:any\w*|files|the code)",
        r"change/edit/modify nothing",
        r"make no (?:changes|edits)",
    ),
    "changes_files": (
        r"^edit/modify/update/rewrite/refactor/rename/replace/scaffold/fix/implement/patch/append/insert/bump"
        r"/migrate/reformat/regenerate (?![:|])",
        r"^create/creates/generate/generates/add/adds/delete/remove/write/writes/convert/move/copy"
        rf" (?!(?:\w+ ){{0,3}}(?:report|findings|summary|results)){_NEAR}{{0,60}}?"
        r"(?:\bfiles?\b|director|folder|project|component|\btests?\b|module|class"
        r"|docstring|comments|import|\w\.[a-z]{2,4}\b)",
        r"apply/make (?:the |all |each |minimal )?(?:fix|fixes|changes?|edits|patch)",
    ),
    "saves": (
        r"save/saves/write/writes/store/export/append/saved/written/output"
        rf" (?:{_NEAR}{{0,50}}? )?(?:to|as|in|into|at|under) {_NEAR}{{0,25}}?"
        r"(?:\bfile\b|\bdisk\b|\w\.[a-z]{2,4}\b|\w/)",
        r"write/create/produce/generate `?[\w/.-]{1,60}\.(?:md|html|json|csv|txt|pdf)",
    ),
    "may_write": (
        "^"
        + _any("""write create generate save append update edit modify fix apply delete remove rename
        install build rebuild compile render export record persist store log emit dump patch download clone
        scaffold produce draft put add post comment publish copy move commit""")
        + " (?![:|])",
        _any("writes saves saved written persisted"),
    ),
    "builds": (
        r"^run/execute/rerun/re-run/launch/start (?!(?:\w+ ){0,2}(?:search"
        r"|review|audit|analysis|by|with|from)\b)",
        r"^build/rebuild/compile/install/benchmark/profile/test/reproduce",
    ),
    "starts_agents": (
        rf"^launch/spawn/dispatch/start/use/run/invoke/delegate/fan/create/send/hand/have/ask/kick/spin/call"
        rf" {_NEAR}{{0,60}}?\b(?:sub-?)?agents?\b(?!'|\.md|[/-]| (?:file|definition|skill|config|prompt))",
        r"use/using/with/via (?:the )?`?(?:task|agent)`? tool",
        r"subagent_type",
    ),
    "may_start_agents": (
        _any("agent agents subagent subagents sub-agent sub-agents teammates delegate spawn"),
    ),
    "looks_up": (
        r"^look/looks (?:[\w$'-]+ ){0,5}(?:up|in|through)",
        r"^answer/answers/search/searches/grep/find/finds/consult/read/open",
    ),
    "answering": (
        _any("answer answers question questions lookup look-up"),
        r"look/looks (?:[\w$'-]+ ){0,5}up",
        r"^reply/respond/return/quote/cite/report",
    ),
    "side_effect": (
        r"^commit/push/deploy/publish/merge/tag/stage/send/upload/install/restart (?![:|])",
        r"open/create/file/raise (?:an?|the|one) (?:[a-z]+ )?(?:ticket|pr"
        r"|pull request|branch|issue|release|commit|tag)",
    ),
    # The user as a party to the work
    "ask": (
        rf"ask/interview/consult/quiz {_WHOM}",
        rf"^question/poll {_WHOM}",
        rf"^asks/asking/interviews {_WHOM}",
        rf"by asking {_WHOM}",
        r"^ask (?<!, ask)(?<!, ask ):(?=\n|$)",
        r"^ask/re-ask (?:once|(?:[\w-]+ ){1,3}questions? (?:to|of) the user)",
        r"^ask (?<!, ask)(?<!, ask ):? ?[\"“]_*[\"”]",
        r"^ask (?:for|which|what|whether|if|about|how|where|who|before"
        r"|one|these|the following|each|a few|first)",
        r"^enquire/inquire/elicit/solicit [a-z]+",
        rf"^prompt {_WHOM}",
        r"ask/asks/asking (?:[\w-]+ ){0,3}(?:clarifying|follow-up|targeted|probing) questions?",
        rf"confirm/check/clarify/verify/discuss/agree/iterate/work/review/settle/validate/clear/talk"
        rf" {_NEAR}{{0,50}}?with {_WHOM}",
        rf"let/have {_WHOM} (?:to )?(?:choose|pick|select|decide|confirm"
        r"|approve|adjust|answer|sign|weigh|review)",
        rf"invite/get {_WHOM} to",
        rf"walk/guide/guides/walks {_WHOM} through",
        rf"get/gather/collect/request/obtain/learn/find {_NEAR}{{0,30}}?from {_USER}",
        rf"run {_NEAR}{{0,30}}?(?:past|by) {_WHOM}",
        rf"^put/pose {_NEAR}{{0,40}}?to {_WHOM}",
        r"offer/present (?:[\w-]+ ){0,3}(?:options|choices)",
    ),
    # Too loose to call a skill interactive, but enough not to recommend a fork.
    "ask_tool": (_any("askuserquestion ask_user askquestion request_user_input exitplanmode"),),
    "wait": (
        rf"wait/waits/await/pause/pauses/stop (?:here )?(?:for |until )?{_WHOSE}(?:{_REPLY}|{_WHOM})",
        r"wait/await (?:for )?(?:their|my) (?:response|input)",
        rf"get/obtain/request/seek/ask/secure (?:for )?{_WHOSE}{_CONSENT}",
        rf"until/till/once/after/upon (?:{_WHOM}|they|i) (?:has |have |explicitly ){{0,2}}{_AGREES}",
        rf"only (?:if|when) {_USER} (?:explicitly )?(?:approv|confirm|agree)[a-z]*",
        rf"if {_NEAR}{{0,30}}? or {_USER} (?:approv|confirm|agree)[a-z]*",
        r"after/upon/on/until (?:explicit |user |their ){0,2}(?:approval|confirmation)",
        r"not/never/don't (?:[\w-]+ ){1,6}without (?:first )?"
        rf"(?:{_WHOSE}{_CONSENT}|asking|confirming)",
        r"^confirm before",
        rf"ask {_WHOM} (?:for {_WHOSE}{_CONSENT}|to (?:confirm|approve))",
        rf"present/show/submit/propose {_NEAR}{{0,60}}?for {_WHOSE}(?:approval|confirmation|sign-?off)",
        r"^require (?:explicit |user ){1,2}(?:approval|confirmation)",
        r"^once (?:approved|confirmed),",
        r"one question (?:at a time|per)",
        r"questions (?:one at a time|one by one)",
    ),
    "negation": (
        _any("never don't not without no avoid cannot can't nor skip shouldn't won't doesn't"),
        r"instead of",
        r"rather than",
    ),
    "condition": (
        _any("if when unless otherwise whenever else optionally may might"),
        r"in case",
        r"last resort",
        r"^should (?:the|it|this|an?|any\w*|\$\w+)",
        r"on/upon (?:an? |any )?(?:errors?|failures?)",
    ),
    "fallback": (
        _any("""missing unclear ambiguous unspecified empty absent unsure uncertain unknown fails fail failed
        failure error errors cannot can't no not none neither isn't doesn't didn't hasn't wasn't aren't
        multiple several needed necessary omitted invalid vague doubt stuck blocked otherwise nothing
        lacks unavailable broad resort already zero retry mismatch disagree conflict conflicts"""),
        r"more than one",
    ),
    "illustration": (r"^example \w{0,20}:", r"as/like/say/says/saying/phrase '"),
    "completion": (r"when (?:[a-z']+ ){0,4}(?:ready|done|complete|completes|finished|finishes)",),
    "skipped_by_flag": (
        r"unless/without/or (?:the |run with |given |invoked with )?`?--?[a-z]+",
        r"if (?:the )?`?--(?:yes|force|auto[a-z-]*|no-[a-z]+)`? (?:flag )?(?:is|was) (?:not|absent)",
    ),
    "closing": (
        r"anything/something (?:else|more|further)",
        r"any (?:other|further|more) (?:questions|help)",
        r"further/more (?:help|assistance|detail)",
        r"follow-up (?:help|work)",
        r"for (?:the |a )?next (?:action|step)s?",
        r"ask for (?:additional|more|further)",
        r"need/want/like (?:more|help)(?=[.?]|$)",
    ),
    # The conversation as the material, or as the thing to steer
    "history": (
        r"we/we've (?:have |just |already ){0,2}(?:discussed|agreed|decided|talked|did|done|covered|learned"
        r"|been (?:discussing|working|doing)|worked|(?<=just )[a-z]+)",
        rf"this/our/current/whole/entire/preceding/previous (?:whole |entire )?{_TALK}",
        r"conversation/session/chat/discussion (?:so far|above)",
        r"review/summarise/summarize/scan/analyze/analyse/reread/re-read/from/over/reflect/compact"
        r" (?:on |back over )?(?:the (?:conversation|chat)(?! (?:window|interface|ui|api))"
        r"|(?:this|the current|our) session)",
        r"plan/discussion/proposal/draft/messages (?:from )?(?:above|earlier)",
        r"previous/earlier/prior/preceding (?:messages|turns|discussion)",
        r"happened/learned/learnt/done/did/made/discussed/said (?:in|during) (?:this|the current) session",
        r"your/my (?:last|previous|earlier) (?:answer|response|reply|message|output)",
        r"you/you've (?:have )?just (?:wrote|written|made|did|done|built|proposed|said|finished|completed)",
        r"discussed/agreed/decided/said (?:earlier|so far|previously)",
        r"mentioned/described (?:earlier|previously)(?<!as mentioned earlier)(?<!as described earlier)",
        r"earlier in (?:the|this) (?:conversation|session|chat)",
    ),
    "lasting": (
        r"from (?:now|here|this point) (?:on|onwards?|forward)",
        r"^going/moving forward,",
        r"^henceforth",
        r"all (?:[a-z]+ ){1,2}(?:in|during|for) this (?:session|conversation)",
        r"rest/remainder/duration of (?:the|this|our) (?:session|conversation|chat|task,|work,)",
        r"until (?:the end of (?:the|this|our) (?:session|conversation)|(?:the|this) (?:session"
        r"|conversation) ends)",
        r"throughout (?:the|this|our) (?:entire |whole )?(?:session|conversation|chat)",
        r"for the (?:whole|entire) (?:session|conversation)",
        r"every/all/each (?:subsequent|future|later|following) (?:responses?|repl(?:y|ies)|messages?|turns?"
        r"|answers?|work|changes?|edits?|tasks?)",
        r"in/to/active (?:every|all your) (?:responses?|repl(?:y|ies)|answers?)(?! (?:body|header))",
        r"stay/stays/remains (?:active|in (?:this |[\w-]+ )?(?:mode|character|effect))",
        rf"until (?:{_USER} |i |you are |you're )?(?:says? |said )?(?:told|[\"“]?stop|otherwise|turned off"
        r"|turns? it off|disabled|deactivated)",
    ),
    "may_last": (
        r"keep/continue/carry (?:on )?(?:applying|following|using|doing|enforcing|checking|watching)",
        r"everything/anything/whatever/all/any (?:\w+ ){0,4}(?:afterwards"
        r"|that follows?|later on|from then on)",
        r"future/later/subsequent (?:messages|turns|replies|responses|requests)",
    ),
    # In a few lines, any of these is a large part of the text, and there is no telling what it asks for.
    "needs_request": (
        r"user's/caller's (?:\w+ )?(?:question|query|request)",
        rf"question/query/request (?:of|from) {_USER}",
        r"^answer/address/research/investigate (?:the|their|my|this) (?:question|query)",
        r"what/whatever/question/topic (?:that )?(?:the user|they"
        r"|i) (?:asks?|asked|is asking|wants? to know)",
    ),
    "test_first": (
        r"failing test (?:first|before)",
        r"write (?:the |a )?(?:failing )?tests? (?:first|before)",
        r"^follow/practise/practice/use (?:strict )?(?:tdd|test-driven|test-first)",
    ),
    "discipline": (
        _any("test-first test-driven tdd discipline mindset"),
        r"red-green-refactor",
        r"^enter/activate/switch (?:to |into )?(?:[\w-]+ ){1,2}mode",
        r"before (?:any|every|claiming|you claim|writing any|proposing)",
        r"no (?:exceptions|production code)",
        r"every time you",
        r"whenever you",
    ),
}
