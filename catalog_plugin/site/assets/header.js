// Puts the catalog's best matches at the top of the theme's own search, which knows only names and descriptions.
skillsCatalog.each(".md-search-result__list, #mkdocs-search-results", (themes) => {
  const { create, search, words } = skillsCatalog;
  const MOST = 4;
  const field = document.querySelector(".md-search__input, #mkdocs-search-query");
  const found = create("ol", { className: "sc-found md-search-result__list" });

  function item(href, ...parts) {
    const article = create("article", { className: "md-search-result__article md-typeset" }, ...parts);
    article.dataset.mdScore = Number.MAX_SAFE_INTEGER; // on Enter, Material opens the first with the best score
    const link = create("a", { href, className: "md-search-result__link" }, article);
    return create("li", { className: "md-search-result__item" }, link);
  }

  function result({ page, matched }) {
    const kind = create("span", { className: "sc-found-kind" }, ` ${page.kind}${page.repository ? ` in ${page.repository}` : ""}`);
    const title = create("h2", {}, ...words.marked(page.label, matched), kind);
    return item(page.href, title, create("p", {}, ...words.marked(page.teaser, matched)));
  }

  async function update() {
    if (!field.value.trim()) return found.replaceChildren();
    const rank = await search.load();
    const query = field.value.trim();
    const results = query ? rank(query) : [];
    const all = create("p", { className: "sc-found-all" }, `Search the whole catalog for “${query}”`);
    const lead = results.length ? [item(search.indexUrl(query), all)] : [];
    found.replaceChildren(...results.slice(0, MOST).map(result), ...lead);
  }

  if (!field) return;
  themes.before(found);
  for (const name of ["input", "focus"]) field.addEventListener(name, update);
  field.form?.addEventListener("reset", () => found.replaceChildren());
  update();
});
