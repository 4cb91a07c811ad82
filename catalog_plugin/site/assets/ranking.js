// Ranks the catalog's pages for a query, by BM25 over the index that site/search.py writes.
skillsCatalog.search = (() => {
  const SATURATION = 3;
  const LEAST_SHARE = 0.25; // of the best score
  const MOST_TERMS = 40;
  const WEIGHT = { otherForm: 0.9, synonym: 0.8, typo: 0.8, start: 0.5, kana: 0.4, filler: 0.4 };
  const words = (text) => text.trim().split(/\s+/);
  const STOP_WORDS = new Set(words(`
    a about after all an and any are as at be been before but by can could did do does for from has have how i if in
    into is it its me much my no not of on or our please should so some than that the their them then there these this
    to too us want was we what when where which who why will with would you your s t
    а в во для и из или как мне мой на не но о об от по при с со у что это я`));
  // They start many a task, and seldom tell one from another.
  const FILLERS = new Set(words("add create do find get help make need new out set skill turn up use work write"));
  const SYNONYMS = `
    pr = pull request; mr = merge request; k8s = kubernetes; a11y = accessibility; i18n = internationalization;
    l10n = localization; otel = opentelemetry; db = database; docs = documentation; doc = document; js = javascript;
    ts = typescript; py = python; repo = repository; deps = dependencies; config = configuration; env = environment;
    auth = authentication; login = authentication; perf = performance; slow = performance; faster = performance;
    vuln = vulnerability; ml = machine learning; ui = user interface; postgres = postgresql; spec = specification;
    bug = debug; excel = xlsx; spreadsheet = xlsx; powerpoint = pptx; slides = presentation; golang = go`
    .split(";").map((pair) => pair.split("=").map(words));

  const UNSPACED = "\\u0e00-\\u0e7f\\u3040-\\u30fa\\u30fc-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7af";
  const PIECE = new RegExp(`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\u0900-\\u0dff])+`, "gu");
  const IS_UNSPACED = new RegExp(`^[${UNSPACED}]`);
  const fold = (text) =>
    text.normalize("NFKC").toLowerCase().replaceAll("c++", "cpp ").replace(/([cf])#/g, "$1sharp ");

  /** The same as `words_in` in markdown/terms.py. */
  function split(text) {
    return [...fold(text).matchAll(PIECE)].flatMap(([piece, unspaced]) =>
      unspaced ? Array.from({ length: Math.max(piece.length - 1, 1) }, (_, at) => piece.slice(at, at + 2)) : piece.slice(0, 30),
    );
  }

  const RUSSIAN_ENDING =
    /(?<=..[^аеиоуыэюя]|...)(?:ирова|ова|ива|ыва)?(?:ться|тся|ение|ения|ений|ание|ания|ями|ами|ого|его|ому|ему|ыми|ими|ает|яет|ует|ить|ать|ять|еть|ть|ией|ия|ии|ию|ий|ие|ый|ой|ая|ое|ые|ую|ых|их|ом|ем|ов|ев|ей|ам|ям|ах|ях|[аеиоуыьюяй])$/;

  /** Crude, but the same for the query and the index, which is all that counts. */
  function stem(word) {
    if (/^[а-яё]+$/.test(word)) return word.replaceAll("ё", "е").replace(RUSSIAN_ENDING, "").replace(/(?<=...)[ое]к$/, "к");
    const plain = /^[a-z0-9]+$/.test(word) ? word : word.normalize("NFD").replace(/[\u0300-\u036f]/g, "").normalize();
    if (!/^[a-z]{3,}$/.test(plain)) return plain;
    return plain
      .replace(/(?<=..)ie[sd]$/, "y")
      .replace(/(?<=.[^su])(?<!si)s$/, "")
      .replace(/(?<=[aeiouy].*)(?<=...)(?:ing|(?<!e)ed)$/, "")
      .replace(/(?<=....)(?:ly|ment)$/, "")
      .replace(/ification$/, "ify")
      .replace(/(?<=...)i[sz](?:ation|er|e)?$/, "iz")
      .replace(/(?<=...)ly(?:sis|[sz]er?|[sz])$/, "lyz")
      .replace(/(?<=....)(?:ation|ator|ate|at|ability|ibility|able|ible|ity|ion|er|or|ure|al)$/, "")
      .replace(/(?<=...)e$/, "")
      .replace(/([^aeiou])\1$/, "$1");
  }

  /** Whether at most so many insertions, deletions, changes or swaps turn one into the other. */
  function isWithin(a, b, edits) {
    if (Math.abs(a.length - b.length) > edits) return false;
    let at = 0;
    while (at < a.length && a[at] === b[at]) at++;
    if (at === a.length || at === b.length) return true;
    const rest = (i, j) => isWithin(a.slice(at + i), b.slice(at + j), edits - 1);
    const isSwap = a[at] === b[at + 1] && a[at + 1] === b[at];
    return edits > 0 && (rest(1, 1) || rest(1, 0) || rest(0, 1) || (isSwap && rest(2, 2)));
  }

  function ranker(index, base) {
    const pages = index.pages.map(([names, href, kind, teaser, rank]) =>
      ({ label: names[0], names: names.map(fold), href: new URL(href, base).href, kind, teaser, rank }));
    const vocabulary = index.words.split(" ");
    const byStem = Map.groupBy(vocabulary.keys(), (id) => stem(vocabulary[id]));
    const prominent = [...vocabulary.keys()].filter((id) => index.prominent[id] === "1");
    const formsOf = (word) => byStem.get(stem(word)) ?? [];

    /** The words of the index that stand for one of the query, each with how well it does. */
    function readings(word, isLast) {
      const found = new Map(formsOf(word).map((id) => [id, vocabulary[id] === word ? 1 : WEIGHT.otherForm]));
      const offer = (ids, weight) => ids.forEach((id) => found.has(id) || found.set(id, weight));
      const isKnown = [...found.keys()].some((id) => index.prominent[id] === "1");
      if (IS_UNSPACED.test(word)) {
        if (word.length === 1) offer([...vocabulary.keys()].filter((id) => vocabulary[id].includes(word)), WEIGHT.start);
        return found;
      }
      if (word.length >= 4 || (isLast && !isKnown)) {
        offer(prominent.filter((id) => vocabulary[id].startsWith(word)), isKnown ? WEIGHT.start / 2 : WEIGHT.start);
      }
      if (!isKnown && word.length >= 4) {
        const near = (edits) => prominent.filter((id) => isWithin(word, vocabulary[id], edits));
        const meant = near(1).length || word.length < 8 ? near(1) : near(2);
        offer(meant.flatMap((id) => formsOf(vocabulary[id])), found.size ? WEIGHT.start / 2 : WEIGHT.typo);
      }
      return found;
    }

    /** For each page with the word: its score, and the form that counted most. */
    function scoresFor(forms) {
      const hits = new Map();
      let commonest = 0;
      for (const [id, weight] of forms) {
        const bytes = atob(index.postings[id]);
        if (weight >= WEIGHT.start) commonest = Math.max(commonest, index.counts[id]);
        for (let at = 0; at < bytes.length; at += 4) {
          const page = bytes.charCodeAt(at + 1) | (bytes.charCodeAt(at + 2) << 8) | (bytes.charCodeAt(at + 3) << 16);
          const share = (bytes.charCodeAt(at) / index.steps) * weight;
          const hit = hits.get(page) ?? hits.set(page, { weight: 0, best: 0 }).get(page);
          hit.weight += share;
          if (share > hit.best) Object.assign(hit, { best: share, form: vocabulary[id] });
        }
      }
      // A word is as telling as it is rare where it stands out, and a little for being rare at all.
      const standsOut = [...hits.values()].filter((hit) => hit.weight >= 1).length;
      const spread = standsOut + Math.max(commonest - standsOut, 0) / 8;
      const rarity = Math.log(1 + (pages.length - spread + 0.5) / (spread + 0.5));
      for (const hit of hits.values()) hit.score = (rarity * hit.weight) / (hit.weight + SATURATION);
      return hits;
    }

    function termsOf(query) {
      const all = split(query).slice(0, MOST_TERMS);
      const telling = all.filter((word) => !STOP_WORDS.has(word));
      const terms = [...new Set(telling.length ? telling : all)].map((word) => ({
        weight: FILLERS.has(word) ? WEIGHT.filler : /[\u3040-\u309f]/.test(word) ? WEIGHT.kana : 1,
        word,
        forms: readings(word, word === all.at(-1)),
      }));
      const stand = (typed, meant, isOneIdea) => {
        const own = terms.filter((term) => typed.some((word) => stem(word) === stem(term.word)));
        if (own.length !== typed.length) return;
        for (const term of own) {
          term.weight /= isOneIdea ? own.length : 1;
          for (const id of meant.flatMap(formsOf)) {
            if (!term.forms.has(id)) term.forms.set(id, WEIGHT.synonym / meant.length);
          }
        }
      };
      for (const [short, long] of SYNONYMS) {
        stand(short, long, true);
        stand(long, short, true);
      }
      all.slice(1).forEach((word, at) => stand([all[at], word], [all[at] + word], false)); // "roll back"
      return terms;
    }

    /** The best first, each with its page and the words that matched. */
    return (query) => {
      const results = new Map();
      const terms = termsOf(query);
      for (const term of terms) {
        for (const [number, hit] of scoresFor(term.forms)) {
          const result = results.get(number) ?? results.set(number, { page: pages[number], score: 0, matched: [] }).get(number);
          result.score += hit.score * term.weight;
          result.matched.push(hit.form);
        }
      }
      const typed = fold(query).trim();
      const name = typed.startsWith("/") ? words(typed.slice(1))[0] : typed;
      pages.forEach((page, number) => {
        if (page.kind === "file" || !page.names.includes(name)) return;
        const result = results.get(number) ?? results.set(number, { page, score: 1, matched: [name] }).get(number);
        result.isNamed = true;
      });
      for (const result of results.values()) result.score *= result.page.rank;
      const ranked = [...results.values()].sort((a, b) => !a.isNamed - !b.isNamed || b.score - a.score);
      const least = ranked.find((result) => result.page.kind !== "file")?.score * LEAST_SHARE || 0;
      return ranked.filter((result) => result.isNamed || result.score >= least);
    };
  }

  const assets = new URL(".", document.currentScript.src);
  let loading;

  /** Fetches the index once, and resolves to the ranking function. */
  function load() {
    return (loading ??= new Promise((resolve, reject) => {
      const script = skillsCatalog.create("script", { src: new URL("search-index.js", assets), onload: resolve, onerror: reject });
      document.body.append(script);
    }).then(() => ranker(skillsCatalog.searchIndex, new URL("..", assets))));
  }

  /** The text in pieces, with the words that matched in `mark` elements. */
  function marked(text, matched) {
    const stems = new Set(matched.map(stem));
    const pairs = matched.filter((word) => IS_UNSPACED.test(word));
    const isMarked = new Array(text.length).fill(false);
    for (const { 0: piece, 1: unspaced, index: start } of text.matchAll(PIECE)) {
      if (!unspaced && stems.has(stem(fold(piece)))) isMarked.fill(true, start, start + piece.length);
      for (let at = 0; unspaced && at < piece.length; at++) {
        const pair = pairs.find((word) => piece.startsWith(word, at));
        if (pair) isMarked.fill(true, start + at, start + at + pair.length);
      }
    }
    const pieces = [];
    for (let start = 0, end = 1; start < text.length; end++) {
      if (isMarked[end] === isMarked[start]) continue;
      pieces.push(isMarked[start] ? skillsCatalog.create("mark", {}, text.slice(start, end)) : text.slice(start, end));
      start = end;
    }
    return pieces;
  }

  /** Overlapping pairs of characters are joined again. */
  function worded(matched) {
    const joins = (last, word) => IS_UNSPACED.test(word) && word.length === 2 && last?.endsWith(word[0]);
    return [...new Set(matched)]
      .reduce((list, word) => (joins(list.at(-1), word) ? [...list.slice(0, -1), list.at(-1) + word[1]] : [...list, word]), [])
      .join(", ");
  }

  const indexUrl = (query) => new URL(`../${skillsCatalog.searchIndex.home}?filter=${encodeURIComponent(query)}`, assets);

  return { load, marked, worded, indexUrl };
})();
