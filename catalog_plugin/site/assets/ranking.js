// Ranks the catalog's pages for a query, by BM25 over the index that site/search.py writes.
skillsCatalog.search = (() => {
  const { fold, split, stem, isWithin, isUnspaced } = skillsCatalog.words;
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

  function ranker(index, base) {
    const pages = index.pages.map(([names, href, kind, teaser, rank, repository]) =>
      ({ label: names[0], names: names.map(fold), href: new URL(href, base).href, kind, teaser, rank, repository }));
    const vocabulary = index.words.split(" ");
    const postings = index.postings.split(" ");
    const byStem = Map.groupBy(vocabulary.keys(), (id) => stem(vocabulary[id]));
    const prominent = [...vocabulary.keys()].filter((id) => index.prominent[id] === "1");
    const formsOf = (word) => byStem.get(stem(word)) ?? [];

    /** The words of the index that stand for one of the query, each with how well it does. */
    function readings(word, isLast) {
      const found = new Map(formsOf(word).map((id) => [id, vocabulary[id] === word ? 1 : WEIGHT.otherForm]));
      const offer = (ids, weight) => ids.forEach((id) => found.has(id) || found.set(id, weight));
      const isKnown = [...found.keys()].some((id) => index.prominent[id] === "1");
      if (isUnspaced(word)) {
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
        const bytes = atob(postings[id]);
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

  const indexUrl = (query) => new URL(`../${skillsCatalog.searchIndex.home}?filter=${encodeURIComponent(query)}`, assets);

  return { load, indexUrl };
})();
