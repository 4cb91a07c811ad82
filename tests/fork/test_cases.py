"""Textbook cases of each verdict and reason, in each language, and the rubric's close calls."""

import pytest

from tests.support.judging import judged

AUDIT = (
    "Search every file under $ARGUMENTS for unsafe SQL, and report each finding with its file and line.\n\n"
)

TEXTBOOK = {
    "recommended": [
        AUDIT,
        "Read every file under $ARGUMENTS, count its lines, and report the totals as a table.",
        "Research $ARGUMENTS thoroughly:\n\n1. Find relevant files using Glob and Grep\n2. Read and "
        "analyze the code\n3. Summarize findings with specific file references",
        "## Context\n\n- Diff: !`gh pr diff`\n\n## Your task\n\nSummarize this pull request.",
        "Run the whole test suite, read the logs of the failures, and return a short summary of the causes.",
        "Look up $ARGUMENTS in the files under references/ and answer with the section you used.",
        "Audit the dependencies for known vulnerabilities. Do not modify any files. Write the report to "
        "audit.md.",
        "You are a security auditor. Scan the codebase for leaked secrets and report each with its severity.",
        "$ARGUMENTS 以下のすべてのファイルを調査し、脆弱性を重大度順に報告してください。",
        "# 依存関係の監査\n\n1. リポジトリ全体を検索する\n2. 古い依存を洗い出す\n3. 結果を表にまとめて返す",
        "扫描 $ARGUMENTS 下的所有文件，找出安全问题，并输出一份按严重程度排序的报告。",
        "# 依赖审计\n\n1. 读取整个仓库的依赖清单\n2. 分析每个依赖的许可证\n3. 汇总成表格返回",
        "Проанализируй все файлы в $ARGUMENTS, найди уязвимости и составь отчёт с номерами строк.",
        "# Аудит\n\n1. Прочитай весь репозиторий\n2. Найди мёртвый код\n3. Верни краткую сводку",
    ],
    "possible": [
        "Stage the changes and commit them with a one-line message.",
        "Deploy $ARGUMENTS to production:\n\n1. Run the test suite\n2. Build the application\n3. Push to "
        "the target",
        "Create a React component named $ARGUMENTS in src/components, with a test file beside it.",
        "Run `date -u` and print the result.",
        "Rename $0 to $1 in every file, and update the imports.",
        "Fix GitHub issue $ARGUMENTS following our coding standards.\n\n1. Read the issue\n2. Implement "
        "the fix\n3. Write tests\n4. Create a commit",
        "Bump the version in package.json. Use semantic versioning. Never touch the lock file.",
        "```bash\n./scripts/restart.sh\n```",
        "Say hello.",
        "変更をステージし、一行のメッセージでコミットしてください。",
        "$ARGUMENTS という名前のコンポーネントのファイルを作成する。",
        "暂存所有改动，并用一行说明提交。",
        "在 src/components 下创建名为 $ARGUMENTS 的组件文件。",
        "Создай файл компонента $ARGUMENTS в папке src/components.",
        "Добавь изменения в индекс и сделай коммит с коротким сообщением.",
    ],
    "reference": [
        "When writing API endpoints:\n\n- Use RESTful naming conventions\n- Return consistent error "
        "formats\n- Include request validation",
        "# API conventions\n\n- Paths are plural nouns.\n- Errors carry a code and a message.\n- Dates are "
        "UTC.",
        "Prefer composition over inheritance. Keep functions short. Never swallow an exception.",
        "# Billing\n\nInvoices live in the ledger table. Amounts are in cents. A refund is a negative "
        "invoice.",
        "You are a senior database engineer. You care about correctness and speak plainly.",
        "# Git commands\n\n| Command | Purpose |\n| --- | --- |\n| `git log` | History |\n| `git blame` | "
        "Authors |",
        "# Style guide\n\n## Naming\n\nUse snake_case.\n\n## Tests\n\nWrite one test per behaviour.",
        "# コーディング規約\n\n- 変数名はキャメルケースにする\n- 関数は短く保つこと\n- any は使わない",
        "API を設計するときは、複数形の名詞を使います。エラーは共通の形式に統一してください。",
        "# 编码规范\n\n- 变量名使用小驼峰\n- 函数应该保持简短\n- 避免全局状态",
        "你是一位资深的数据库专家，说话直接，重视正确性。",
        "# Соглашения по коду\n\n- Используй snake_case\n- Функции должны быть короткими\n- Избегай "
        "глобальных переменных",
        "Ты — опытный архитектор. Ты ценишь простоту и говоришь прямо.",
    ],
    "interactive": [
        "Ask the user which environment to deploy to, then deploy.",
        "Draft a migration plan. Show it and wait for approval. Then apply it.",
        "Interview me about the feature, one question at a time, then write the spec.",
        "Use AskUserQuestion to pick a licence, and write it to LICENSE.",
        AUDIT + "Do not proceed until the user confirms the list.",
        AUDIT + "Never delete a file without the user's approval.",
        AUDIT + "Unless `--yes` is given, ask the user to confirm each removal.",
        AUDIT + "If `--yes` was not passed, ask the user to confirm each removal.",
        AUDIT + "Ask the user if they want each one fixed, and which are not worth it.",
        AUDIT + "> **Important:** wait for the user's approval before fixing anything.",
        "<process>\n1. List the stale branches.\n2. Ask the user which to delete.\n</process>",
        "どの環境にデプロイするかをユーザーに確認し、回答を待ってから実行する。",
        "計画を提示し、承認を得てから変更を適用してください。",
        "先询问用户要部署到哪个环境，等待用户确认后再执行。",
        "展示计划，获得批准后再修改文件。",
        "Спроси пользователя, куда развернуть сервис, и дождись ответа.",
        "Покажи план и применяй его только после подтверждения.",
    ],
    "history": [
        "Summarize what we discussed and list the open questions.",
        "Turn the plan above into a checklist.",
        "Review this conversation and write the decisions to NOTES.md.",
        "Rewrite your previous answer in plain words.",
        "これまでの会話を要約し、決定事項を一覧にしてください。",
        "总结我们刚才讨论的内容，并列出待办事项。",
        "Подведи итоги того, что мы обсудили, и перечисли решения.",
    ],
    "continuity": [
        "From now on, answer in short sentences.",
        "For the rest of this session, run the linter after each edit.",
        "For the rest of this conversation, speak like a pirate.",
        "Always write a failing test first. Then write the least code that passes. Refactor, and repeat.",
        "Enter terse mode. Stay in this mode until the user says stop.",
        "これ以降、すべての応答を敬語で書いてください。",
        "この会話の間は、必ず先にテストを書くこと。",
        "从现在起，所有回答都要简短。",
        "在本次对话的剩余时间里，始终先写测试再写实现。",
        "С этого момента отвечай кратко.",
        "До конца этого разговора сначала пиши тест, потом код.",
    ],
}

# Here the description has a say as well.
DESCRIBED = [
    (
        "recommended",
        "Finds unused exports",
        "Go through the source tree. For each exported symbol, grep for uses. List those with none.",
    ),
    (
        "recommended",
        "Explains a subsystem",
        "Explore how $ARGUMENTS works in this codebase. Trace the call paths and return a one-page "
        "explanation.",
    ),
    (
        "recommended",
        "Build status",
        "Run the full build and all tests. Report only what failed, with the first error of each.",
    ),
    (
        "recommended",
        "Licence check",
        "# Licence check\n\n## Steps\n\n1. List every dependency.\n2. Fetch each licence.\n3. Flag the "
        "copyleft ones.\n\n## Output\n\nA table of package, licence and risk.",
    ),
    (
        "recommended",
        "Security review",
        "Review the diff of the current branch for security problems. Never ask the user questions; work "
        'alone. Return the findings. End by asking "Anything else?"',
    ),
    (
        "recommended",
        "Log stats",
        "Parse all logs in $ARGUMENTS and compute error statistics by hour. Return the top ten.",
    ),
    (
        "recommended",
        "Docs lookup",
        "Answer the question in $ARGUMENTS from the manuals in `references/`. Quote the passage.",
    ),
    (
        "recommended",
        "Audit",
        "Audit $ARGUMENTS for dead code and report the findings.\n\nIf $ARGUMENTS is empty, ask the user "
        "which folder to audit.\n\nWhen done, ask if there is anything else.",
    ),
    (
        "recommended",
        "Audit",
        "Audit $ARGUMENTS for dead code and report the findings.\n\nAsk the user only when the path does "
        "not exist.",
    ),
    (
        "recommended",
        "Audit",
        "Audit $ARGUMENTS for dead code and report the findings. There is no need to wait for "
        "confirmation. You must not, under any circumstances, ask the user.",
    ),
    (
        "recommended",
        "Audit",
        "Audit $ARGUMENTS for dead code and report the findings.\n\nUse this template:\n\n> Would you like "
        "me to fix these? Wait for approval.",
    ),
    (
        "recommended",
        "Audit",
        "Audit $ARGUMENTS and report the findings. Do not rely on the conversation history or on what we "
        "discussed.",
    ),
    (
        "recommended",
        "Audit",
        "Audit the forms in $ARGUMENTS. Check that each dialog asks the user for confirmation before "
        "deleting. Report the findings.",
    ),
    ("recommended", "Audit", "Audit $ARGUMENTS and report the findings. No path given? Ask the user."),
    ("possible", "Formats code", "Run `prettier --write .` and say how many files changed."),
    ("possible", "Show version", "Print the version from pyproject.toml."),
    ("possible", "Release", "1. Bump the version.\n2. Update CHANGELOG.md.\n3. Tag and push."),
    ("possible", "Scaffold", "Use the template in `templates/` to create a new module called $ARGUMENTS."),
    ("possible", "Status", "Use `git status` to show the changed files."),
    ("possible", "Build", "Build the Docker image and push it to the registry."),
    (
        "possible",
        "Docstrings",
        "For each function in $ARGUMENTS, add a docstring. Keep the style consistent. Do not change "
        "behaviour.",
    ),
    ("possible", "A skill", "Do the thing."),
    ("possible", "A skill", "Body text."),
    ("possible", "Helper", "Explain the file the user names. Keep it short. Use plain words."),
    ("possible", "Port", "Implement the function named in the arguments. Follow the existing style."),
    (
        "reference",
        "React patterns",
        "# React patterns\n\n## Hooks\n\nCall hooks at the top level.\n\n```jsx\nconst [a, b] = "
        "useState()\n```\n\n## Keys\n\nGive list items stable keys.",
    ),
    (
        "reference",
        "Our conventions",
        "Write commit messages in the imperative. Keep the subject under 50 characters. Use the body for "
        "why.",
    ),
    (
        "reference",
        "Error handling conventions",
        "# Conventions\n\n- Return errors, do not panic.\n- Add context when wrapping.\n- Check every error.",
    ),
    ("reference", "Legacy system context", "The legacy billing system runs on COBOL and is updated nightly."),
    ("reference", "Brand voice", "Our voice is warm and direct. We avoid jargon."),
    (
        "reference",
        "kubectl cheat sheet",
        "# kubectl\n\n## List pods\n\n```bash\nkubectl get pods\n```\n\n## Logs\n\n```bash\nkubectl logs "
        "x\n```\n\n## Delete\n\n```bash\nkubectl delete pod x\n```",
    ),
    (
        "reference",
        "Reviewer persona",
        "You are a meticulous code reviewer. Focus on clarity, and give kind feedback.",
    ),
    (
        "reference",
        "SQL guide",
        "# SQL guide\n\n## Patterns\n\nUse CTEs. Avoid SELECT *.\n\n## Workflow\n\n1. Write the query\n2. "
        "Run EXPLAIN\n\n## Pitfalls\n\nNULL is not equal to NULL.",
    ),
    ("interactive", "Setup", "Ask the user for the project name and licence, then generate the files."),
    ("interactive", "Plan", "Propose three designs and let the user pick one. Implement it."),
    ("interactive", "Cleanup", "List the stale branches. Confirm with the user before deleting them."),
    (
        "interactive",
        "Cleanup",
        "List the stale branches. Ask for confirmation before deleting, unless --force is passed.",
    ),
    (
        "interactive",
        "Spec",
        "Ask clarifying questions until the requirements are clear. Then write the spec.",
    ),
    ("interactive", "Spec", "When the draft is ready, ask the user to review it. Revise it."),
    ("interactive", "Spec", "Present the plan to the user for approval. Once approved, carry it out."),
    ("interactive", "Spec", '1. Show the diff.\n2. Ask: "Apply these changes?"\n3. Apply on yes.'),
    ("interactive", "Spec", "Scan the logs. Do not delete anything until the user has approved the list."),
    ("history", "Ticket", "Write a ticket from the bug we just found."),
    ("history", "Handoff", "Summarise the conversation so far into a handoff note."),
    ("history", "Implement", "Implement the plan we agreed on earlier."),
    ("history", "Notes", "Based on the discussion above, write an ADR."),
    ("history", "Notes", "Look back at what happened in this session and record the lessons."),
    ("history", "Notes", "Extract the action items from the previous messages."),
    (
        "continuity",
        "TDD",
        "# TDD\n\nFor every change you make from here on: write the test first, watch it fail, then write "
        "the code.",
    ),
    (
        "continuity",
        "Careful mode",
        "You are now in careful mode. Explain each command before you run it. This mode stays on for the "
        "whole session.",
    ),
    ("continuity", "Concise", "Keep all future responses under three sentences."),
    ("continuity", "Concise", "Going forward, always run the tests before you say a task is done."),
    (
        "continuity",
        "TDD",
        "Use test-driven development for all work in this session. Never write code without a failing test.",
    ),
    ("recommended", "ログ分析", "ログファイルをすべて読み、エラーの傾向を分析してレポートを出力します。"),
    ("possible", "整形", "`npm run format` を実行してください。"),
    (
        "reference",
        "API規約",
        "# API 設計ガイド\n\n## 命名\n\nURL は複数形にします。\n\n## エラー\n\n"
        "コードとメッセージを返します。",
    ),
    ("interactive", "設定", "ユーザーにプロジェクト名を質問し、その回答をもとに設定ファイルを作成します。"),
    ("interactive", "設定", "1. 変更案を作る\n2. ユーザーの承認を待つ\n3. 適用する"),
    ("history", "議事録", "先ほど話した内容をもとに議事録を作成してください。"),
    ("history", "議事録", "上記の計画を実装してください。"),
    ("continuity", "TDD", "このセッションでは常にテストファーストで作業してください。"),
    ("continuity", "TDD", "今後、すべての変更でテストを実行すること。"),
    ("recommended", "代码审查", "审查当前分支的全部改动，列出发现的问题及其位置。不需要向用户确认。"),
    ("recommended", "调研", "对 $ARGUMENTS 进行深入调研，阅读相关文件，最后给出总结。"),
    ("possible", "格式化", "运行 `npm run format`。"),
    (
        "reference",
        "API 指南",
        "# API 设计指南\n\n## 命名\n\n资源名用复数。\n\n## 错误\n\n返回统一的错误格式。",
    ),
    ("interactive", "配置", "向用户提问，了解项目名称和许可证，然后生成配置。"),
    ("history", "纪要", "根据上面的对话整理会议纪要。"),
    ("history", "纪要", "把之前讨论的方案写成文档。"),
    ("continuity", "模式", "在接下来的整个会话中，都使用中文简短回答。"),
    ("continuity", "模式", "本次会话中始终遵循测试驱动开发。"),
    (
        "recommended",
        "Ревью",
        "Проверь все изменения в текущей ветке и выведи список проблем. Не задавай вопросов пользователю.",
    ),
    ("possible", "Формат", "Запусти `npm run format`."),
    (
        "reference",
        "Стиль API",
        "# Руководство по API\n\n## Имена\n\nРесурсы называются во множественном числе.\n\n## Ошибки\n\n"
        "Возвращай код и сообщение.",
    ),
    ("interactive", "Настройка", "Уточни у пользователя имя проекта и создай конфигурацию."),
    ("history", "Итоги", "Кратко перескажи наш разговор."),
    ("history", "Итоги", "Реализуй план, который обсуждался выше."),
    ("continuity", "Режим", "В течение всей сессии отвечай кратко."),
    ("continuity", "Режим", "Далее всегда запускай тесты перед ответом, пока пользователь не отменит режим."),
    (
        "possible",
        "Prepares a release",
        "# Release\n\nPrepare the next release of this package.\n\nFirst make sure the working tree is "
        "clean and that the main branch is checked out. Pull the latest changes from the remote, and stop "
        "with a message if anything conflicts.\n\nWork out the next version number from the commits since "
        "the last tag. A breaking change raises the major number, a feature the minor number, and anything "
        "else the patch number. Write that number into pyproject.toml and into the package itself.\n\nMove "
        "the entries under Unreleased in the changelog to a new section with the version and the date. "
        "Keep their order. Do not reword them.\n\nCommit both changes with the version as the subject, tag "
        "the commit, and push the branch and the tag. Finish by printing the version and the address of "
        "the tag, so that the release notes can be attached to it afterwards by whoever is on duty this "
        "week.",
    ),
    (
        "recommended",
        "Finds slow tests",
        "# Slow tests\n\nFind out why the test suite is slow.\n\n## Method\n\nRun the whole suite with "
        "timing switched on. Take the twenty slowest tests, and read each one together with its fixtures. "
        "For each, work out where the time goes: network, sleep, database set-up or plain computation. "
        "Where you are unsure, profile it.\n\n## Rules\n\n- Do not change any files.\n- Never guess a "
        "cause.\n- Prefer measured numbers to estimates.\n\n## Output\n\nReturn a table with the test, its "
        "time, the cause and a suggested fix. Follow it with the three changes that would save the most "
        "time, and an estimate of the saving for each. Keep the whole report under a page, because it is "
        "read in a stand-up meeting by people who have not seen the code.",
    ),
    (
        "history",
        "Writes a decision record",
        "# Decision record\n\nWrite an architecture decision record in docs/adr.\n\n## Steps\n\n1. Find "
        "the highest number in docs/adr and add one.\n2. Take the decision, the alternatives and the "
        "reasons from what we discussed.\n3. Fill in the template with the context, the decision and its "
        "consequences.\n4. Link the record from the index page, keeping the list in order of number.\n\n## "
        "Style\n\nKeep it under a page. Use the present tense. Name the people who decided, and give the "
        "date in ISO form. Mention each rejected alternative in a sentence, with the reason that it lost. "
        "Leave out anything that was only speculation, and do not invent consequences that nobody raised. "
        "A reader in two years should be able to tell whether the reasons still hold, so state assumptions "
        "about load, cost and team size as numbers. End with the status, which is accepted unless someone "
        "said otherwise. Records are never deleted; a later record supersedes an earlier one and links to "
        "it.",
    ),
    (
        "interactive",
        "Audits dependencies",
        "# Dependency audit\n\nAudit the dependencies of $ARGUMENTS.\n\n## Steps\n\n1. Read every manifest "
        "and lock file in the repository.\n2. Look up each package in the advisory database.\n3. Rank the "
        "findings by severity.\n4. Ask the user which ones to upgrade.\n5. Upgrade those, and run the "
        "tests.\n\n## Output\n\nReport each finding with its package, version, advisory and severity. Say "
        "which upgrades were made and whether the tests passed afterwards. Where an upgrade crosses a "
        "major version, summarise the breaking changes from its changelog and list the call sites that "
        "they affect. Where no fixed version exists, say so and name any workaround that the advisory "
        "gives. Keep development dependencies in a table of their own, since they do not ship. Close with "
        "the totals by severity, before and after, and the exact commands that you ran so that the work "
        "can be repeated later.",
    ),
    ("recommended", "Research", "Investigate how authentication works in this codebase and summarise it."),
    ("recommended", "Count", "Count the lines of code per language in the repository and show a table."),
    ("recommended", "TODOs", "Find all TODO comments in the codebase and group them by owner."),
    (
        "recommended",
        "Audit",
        "Scan the repository for hard-coded secrets.\n\nWrite the findings to `reports/secrets.md`.",
    ),
    (
        "recommended",
        "Audit",
        'Review $ARGUMENTS for accessibility problems. For each, suggest a fix. Finish with "Is there '
        'anything else you would like me to check?"',
    ),
    (
        "recommended",
        "Audit",
        "Analyze the code in $ARGUMENTS and report the findings. Ask the user for the path only if none "
        "was given.",
    ),
    (
        "recommended",
        "Audit",
        "Analyze the code in $ARGUMENTS and report the findings. Should the command fail, ask the user "
        "what to do.",
    ),
    (
        "recommended",
        "Audit",
        "Analyze the code in $ARGUMENTS and report the findings. On error, ask the user how to proceed.",
    ),
    (
        "recommended",
        "Audit",
        "Analyze the code in $ARGUMENTS and report the findings. Don't ask the user for confirmation, and "
        "don't wait for approval.",
    ),
    (
        "recommended",
        "Audit",
        "Analyze the code in $ARGUMENTS and report the findings.\n\nNever:\n\n- ask the user questions\n- "
        "wait for approval",
    ),
    (
        "recommended",
        "Audit",
        "Analyze the code in $ARGUMENTS and report the findings. Flag strings such as 'ask the user to "
        "confirm'.",
    ),
    (
        "recommended",
        "Audit",
        "Analyze the code in $ARGUMENTS and report the findings. This skill does not need the user's "
        "approval and never asks questions.",
    ),
    (
        "recommended",
        "Audit",
        "Analyze the code in $ARGUMENTS and report the findings. At the end, ask the user if they need more.",
    ),
    (
        "recommended",
        "Audit",
        "Analyze the code in $ARGUMENTS and report the findings. Example prompt: ask the user to confirm.",
    ),
    ("possible", "Lint", "Run the linter and fix what it reports."),
    ("possible", "Tests", "Run the tests."),
    ("possible", "Ticket", "Open a pull request for the current branch."),
    ("possible", "Translate", "Translate $ARGUMENTS into French."),
    ("possible", "Greet", "Greet the user."),
    ("possible", "Branch", "Show the current branch name."),
    ("possible", "Deploy", "Deploy the app. Always use the staging config. Never skip the tests."),
    ("reference", "Python style", "Always use type hints. Use f-strings."),
    ("reference", "Conventions", "These are our API conventions. Use plural nouns for resources."),
    (
        "reference",
        "Conventions",
        "Follow these conventions when writing tests:\n\n1. Name tests after behaviour.\n2. Use fixtures "
        "for setup.\n3. Avoid sleeps.",
    ),
    (
        "reference",
        "Testing patterns",
        "# Testing patterns\n\n1. Prefer fakes to mocks.\n2. Keep tests independent.\n3. Run them in "
        "random order.",
    ),
    (
        "reference",
        "Library guide",
        "The `Client` class wraps the API. Call `client.get()` to fetch a record. Results are paged.",
    ),
    (
        "reference",
        "Security review guidelines",
        "# Code review guidelines\n\n- Be kind.\n- Prefer questions to orders.\n- Always explain why.",
    ),
    ("interactive", "Deploy", "Before deploying, ask the user to confirm."),
    ("interactive", "Deploy", "Do not guess; ask the user which region to use."),
    ("interactive", "Deploy", "Get approval from the user, then merge."),
    ("interactive", "Deploy", "Stop and wait for the user to respond."),
    ("interactive", "Deploy", "Ask me three questions about my goals."),
    ("interactive", "Deploy", "Ask the user what is missing from the draft, and add it."),
    ("interactive", "Deploy", "Ask the user which error to fix when the scan has finished."),
    ("interactive", "Deploy", "Require explicit confirmation before dropping the table."),
    ("history", "A skill", "Use the context from our earlier discussion to write the PR description."),
    ("history", "A skill", "Save everything you learned in this session to memory."),
    ("history", "A skill", "Execute the plan from above."),
    ("history", "A skill", "Fix the error mentioned earlier."),
    ("history", "A skill", "Summarize the conversation."),
    ("continuity", "A skill", "For the remainder of the task, think step by step and cite sources."),
    ("continuity", "A skill", "Apply these rules to every change you make for the rest of the session."),
    ("continuity", "A skill", "Work test-first: red, green, refactor. Keep doing this until told otherwise."),
    ("continuity", "A skill", "Respond only in haiku until I say stop."),
    ("interactive", "確認", "削除する前に、必ずユーザーに確認してください。"),
    ("interactive", "確認", "ユーザーに要件を一つずつ聞いてください。"),
    (
        "reference",
        "規約",
        "コンポーネントは関数で書きます。状態は最小限に保ちます。命名はパスカルケースです。",
    ),
    (
        "recommended",
        "調査",
        "リポジトリ内の TODO を検索し、一覧で報告してください。ユーザーへの確認は不要です。",
    ),
    ("possible", "表示", "現在のブランチ名を表示してください。"),
    ("interactive", "确认", "删除之前必须先征得用户同意。"),
    ("interactive", "确认", "逐个询问用户的需求，然后写出规格说明。"),
    ("reference", "规范", "组件一律用函数编写。状态保持最小。命名用大驼峰。"),
    ("recommended", "统计", "统计 $ARGUMENTS 下每个文件的行数，并以表格形式报告。"),
    ("continuity", "模式", "此后的每次回答都先给结论。"),
    ("history", "总结", "总结本次会话中做出的决定。"),
    ("interactive", "Проверка", "Перед удалением попроси пользователя подтвердить."),
    (
        "reference",
        "Стиль",
        "Компоненты пишутся как функции. Состояние держим минимальным. Имена — в PascalCase.",
    ),
    ("recommended", "Счёт", "Прочитай каждый файл в $ARGUMENTS, посчитай строки и выведи таблицу."),
    ("history", "Итог", "На основе нашего обсуждения напиши задачу."),
]

NOT_STEPS = [
    "Never ask the user anything.",
    "Do not stop to ask the user or wait for approval.",
    "Work without asking the user for confirmation.",
    "Do not use AskUserQuestion.",
    "You cannot see this conversation, so rely on the files.",
    "If no path is given, ask the user for one.",
    "Ask the user for a path if the argument is missing.",
    "If the scan fails, stop. Ask the user how to go on.",
    "If the scan fails:\n\n- Ask the user how to go on.",
    "Finally, ask the user whether they need anything else.",
    "```text\nAsk the user to confirm, and wait for approval.\n```",
    "> Ask the user to confirm what we discussed.",
    'Flag prompts that say "wait for approval from now on".',
    "## Example\n\nAsk the user which table to drop.",
    "<example>\n\nAsk the user which table to drop.\n\n</example>",
    "<!-- Ask the user before changing this skill. -->",
    "## Error handling\n\nAsk the user for credentials.",
]
NOT_STEPS_ELSEWHERE = [
    "すべてのファイルを調査し、問題を報告する。ユーザーに確認しないこと。",
    "すべてのファイルを調査し、問題を報告する。ユーザーに質問してはいけません。",
    "すべてのファイルを調査し、問題を報告する。パスが指定されていない場合は、ユーザーに尋ねる。",
    "扫描所有文件，找出问题并输出报告。不要询问用户。",
    "扫描所有文件，找出问题并输出报告。如果没有提供路径，请询问用户。",
    "Проанализируй все файлы и составь отчёт. Никогда не спрашивай пользователя.",
    "Проанализируй все файлы и составь отчёт. Если путь не указан, спроси пользователя.",
]


def outcome(body, description="A skill"):
    verdict = judged(f"---\ndescription: {description}\n---\n\n{body}\n")
    return verdict.reason or verdict.verdict


@pytest.mark.parametrize(("want", "body"), [(want, body) for want in TEXTBOOK for body in TEXTBOOK[want]])
def test_textbook_case(want, body):
    assert outcome(body) == want


@pytest.mark.parametrize(("want", "description", "body"), DESCRIBED)
def test_described_case(want, description, body):
    assert outcome(body, description) == want


@pytest.mark.parametrize("reason", ["reference", "interactive", "history", "continuity"])
def test_a_short_body_outweighs_a_misleading_description(reason):
    assert {outcome(body, "Finds dead code") for body in TEXTBOOK[reason]} == {reason}


@pytest.mark.parametrize("verdict", ["recommended", "possible"])
def test_a_short_task_survives_a_description_that_sounds_like_a_guide(verdict):
    assert "reference" not in {outcome(body, "Guide to our conventions") for body in TEXTBOOK[verdict][:7]}


@pytest.mark.parametrize("body", [AUDIT + words for words in NOT_STEPS] + NOT_STEPS_ELSEWHERE)
def test_words_that_are_no_step_leave_an_audit_recommended(body):
    assert outcome(body) == "recommended"
