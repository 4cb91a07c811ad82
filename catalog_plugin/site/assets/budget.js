// Works the listing's budget out again for the reader's own set-up.
skillsCatalog.each("[data-sc-budget]", (page) => {
  const { create, remember } = skillsCatalog;
  const lines = JSON.parse(page.querySelector("[data-lines]").dataset.lines).map(
    ([name, group, nameCharacters, textCharacters, href]) => ({ name, group, nameCharacters, textCharacters, href }),
  );
  const form = page.querySelector("form");
  const windowField = form.elements.window;
  const boxes = [...page.querySelectorAll("input[type=checkbox]")];
  const sum = (items, key) => items.reduce((total, item) => total + item[key], 0);

  /** The same as `admit` in analysis/budget.py. */
  function admit(groups, budget) {
    const chosen = lines.filter((line) => groups.has(line.group));
    const fixed = Number(page.dataset.bundled) + sum(chosen, "nameCharacters");
    const fit = { wanted: fixed + sum(chosen, "textCharacters"), kept: [], cut: [] };
    let room = budget - fixed;
    for (const line of chosen) {
      if (line.textCharacters > Math.max(room, 0)) fit.cut.push(line);
      else if (line.textCharacters) {
        room -= line.textCharacters;
        fit.kept.push(line);
      }
    }
    return fit;
  }

  function show(within, name, number) {
    for (const out of within.querySelectorAll(`[data-out="${name}"]`)) out.textContent = number.toLocaleString("en");
  }

  function update() {
    const budget = Number(windowField.selectedOptions[0].dataset.budget);
    const fit = admit(new Set(boxes.filter((box) => box.checked).map((box) => box.value)), budget);
    show(page, "budget", budget);
    show(page, "wanted", fit.wanted);
    for (const name of ["kept", "cut"]) {
      show(page, name, fit[name].length);
      const items = fit[name].map((line) => create("li", {}, create("a", { href: line.href }, line.name)));
      page.querySelector(`[data-list=${name}]`).replaceChildren(...items);
    }
    const percent = (characters) => `${(characters * 100) / Math.max(fit.wanted, budget)}%`;
    page.querySelector("[data-out=within]").style.width = percent(Math.min(fit.wanted, budget));
    page.querySelector("[data-out=over]").style.width = percent(Math.max(fit.wanted - budget, 0));
    for (const box of boxes) {
      show(box.closest("tr"), "cut-now", fit.cut.filter((line) => line.group === box.value).length);
      show(box.closest("tr"), "cut-alone", admit(new Set([box.value]), budget).cut.length);
    }
  }

  function changed() {
    update();
    const isDefault = boxes.every((box) => box.checked === box.defaultChecked);
    const ticked = boxes.filter((box) => box.checked).map((box) => box.value);
    remember({
      window: windowField.selectedOptions[0].defaultSelected ? "" : windowField.value,
      with: isDefault ? "" : ticked.length ? ticked : "nothing",
    });
  }

  const asked = new URLSearchParams(location.search);
  if ([...windowField.options].some((option) => option.value === asked.get("window"))) {
    windowField.value = asked.get("window");
  }
  for (const box of boxes) {
    box.disabled = false;
    if (asked.has("with")) box.checked = asked.getAll("with").includes(box.value);
  }
  for (const button of form.querySelectorAll("[data-tick]")) {
    button.addEventListener("click", () => {
      for (const box of boxes) box.checked = button.dataset.tick === "all";
      changed();
    });
  }
  page.addEventListener("change", changed);
  form.hidden = false;
  update();
});
