// Filters, counts and sorts the index. Only the rows on show are in the document.
skillsCatalog.each("[data-sc-index]", (index) => {
  const PAGE = 100;
  const LABELS = { fork: "fork, any", background: "fork, background", awaited: "fork, awaited" };
  const form = index.querySelector("form");
  const list = index.querySelector(".sc-rows");
  const more = index.querySelector(".sc-more");
  const facets = [...form.querySelectorAll("[data-sc-facet]")];
  const fields = [form.elements.filter, ...facets, form.elements.sort];
  const fold = (text) => text.normalize("NFKC").toLowerCase();

  const rows = [...list.children].map((element) => {
    const name = fold(element.querySelector(".sc-name").textContent);
    const { plugin = "", tag = "", rest = "" } = element.dataset;
    return {
      element,
      name,
      text: fold(`${plugin}:${name} ${element.querySelector("p").textContent}${rest} ${tag}`),
      values: facets.map((facet) => element.dataset[facet.name]?.split("\n") ?? []),
      always: Number(element.dataset.always),
      invoke: Number(element.dataset.invoke),
    };
  });
  rows.sort((a, b) => (a.name < b.name ? -1 : a.name > b.name ? 1 : 0));
  let matches = [];

  facets.forEach((facet, position) => {
    const values = [...new Set(rows.flatMap((row) => row.values[position]))].sort();
    facet.append(new Option("Any", ""), ...values.map((value) => new Option(value, value)));
    facet.parentElement.hidden = !values.length;
  });

  function showMore() {
    const shown = list.children.length;
    list.append(...matches.slice(shown, shown + PAGE).map((row) => row.element));
    more.hidden = list.children.length === matches.length;
  }

  function update() {
    const words = fold(form.elements.filter.value).split(/\s+/).map((w) => w.replace(/^\//, "")).filter(Boolean);
    const chosen = facets.map((facet) => facet.value);
    const counts = facets.map(() => new Map());
    matches = rows.filter((row) => {
      if (!words.every((word) => row.text.includes(word))) return false;
      const fails = chosen.map((value, position) => value !== "" && !row.values[position].includes(value));
      const failures = fails.filter(Boolean).length;
      // A facet's counts say what choosing a value would give, so its own choice is left out of them.
      row.values.forEach((values, position) => {
        if (failures - fails[position] > 0) return;
        for (const value of values) counts[position].set(value, (counts[position].get(value) ?? 0) + 1);
      });
      return !failures;
    });
    const sort = form.elements.sort.value;
    const inName = (row) => words.filter((word) => row.name.includes(word)).length;
    if (sort) matches.sort((a, b) => b[sort] - a[sort]);
    else if (words.length) matches.sort((a, b) => inName(b) - inName(a));

    facets.forEach((facet, position) => {
      for (const option of [...facet.options].slice(1)) {
        const label = facet.name === "mode" ? (LABELS[option.value] ?? option.value) : option.value;
        option.text = `${label} (${counts[position].get(option.value) ?? 0})`;
      }
    });
    const total = rows.length.toLocaleString("en");
    form.querySelector("[role=status]").textContent = matches.length
      ? `${matches.length.toLocaleString("en")} of ${total}`
      : `None of ${total} matches. The site’s search also looks inside the instructions.`;
    form.querySelector("[type=reset]").hidden = fields.every((field) => !field.value);
    list.replaceChildren();
    showMore();
  }

  function changed() {
    update();
    skillsCatalog.remember(Object.fromEntries(fields.map((field) => [field.name, field.value])));
  }

  const asked = new URLSearchParams(location.search);
  for (const field of fields) {
    field.value = asked.get(field.name) ?? "";
    if (field.selectedIndex === -1) field.selectedIndex = 0;
  }
  form.addEventListener("input", changed);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("reset", (event) => {
    event.preventDefault();
    for (const field of fields) field.value = "";
    changed();
    form.elements.filter.focus();
  });
  more.addEventListener("click", () => {
    const firstNew = matches[list.children.length];
    showMore();
    firstNew.element.querySelector("a").focus();
  });
  form.hidden = false;
  update();
});
