// The prompt explorer. Users' text reaches the page only as text nodes, never as markup.

const PAGE = 20;
const DASH = "\u2013";
const collator = new Intl.Collator("en", { numeric: true });
const whole = (value) => value.toLocaleString("en");
const fixed = (value) => value?.toFixed(2) ?? DASH;
const counted = (n, noun) => `${whole(n)} ${noun}${n === 1 ? "" : "s"}`;
const folded = (text) => text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ");

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const isolated = (text) => element("bdi", {}, text);
const option = (text) => element("option", {}, text);

// Whichever the direction, a prompt that lacks the value comes last.
function comparing(key, direction) {
  return ({ [key]: a }, { [key]: b }) => {
    if (a === null || b === null) return (a === null) - (b === null);
    return direction * (typeof a === "number" ? a - b : collator.compare(a, b));
  };
}

function cellOf(prompt, key) {
  const value = prompt[key];
  if (key === "text") {
    const cut = prompt.cut ? `; the last ${counted(prompt.cut, "character")} left out` : "";
    const text = element("span", { dir: "auto" }, value ?? DASH);
    const id = element("small", {}, "Item ", isolated(prompt.id), cut);
    return [element("button", { type: "button", ariaExpanded: "false" }, text, id)];
  }
  if (value === null) return [DASH];
  if (key === "categories") return value.map((name) => element("div", {}, isolated(name)));
  if (key === "level") return [String(Number(value.toPrecision(6)))];
  return [key === "n" ? whole(value) : fixed(value)];
}

function drawHistogram(figure, bins) {
  figure.ariaLabel = `Raters by tenth of the scale: ${bins.join(", ")}`;
  bins.forEach((count, tenth) => {
    const bar = element("i", {});
    bar.style.height = `${(4 * count) / Math.max(...bins)}rem`;
    const column = element("div", {}, count ? whole(count) : "", bar);
    column.dataset.from = tenth / bins.length;
    figure.append(column);
  });
}

function groupRow(name, cell) {
  const heading = element("th", { scope: "row" }, isolated(name));
  if (!cell) return element("tr", {}, heading, element("td", { colSpan: 4 }, "too few raters"));
  const [n, mean, sd] = cell;
  const picture = element("span", { className: "spread", ariaHidden: "true" });
  picture.style.cssText = `--mean: ${mean}; --sd: ${sd ?? 0}`;
  const cells = [whole(n), fixed(mean), fixed(sd), picture];
  return element("tr", {}, heading, ...cells.map((content) => element("td", {}, content)));
}

function drawGroups(table, groups, position) {
  for (const body of [...table.tBodies]) body.remove();
  let body, previous;
  for (const { panel, name, cells } of groups) {
    if (panel !== previous) {
      const heading = element("th", { scope: "rowgroup", colSpan: 5 }, isolated(panel));
      body = table.appendChild(element("tbody", {}, element("tr", {}, heading)));
    }
    previous = panel;
    body.append(groupRow(name, cells[position]));
  }
}

function start(root) {
  const find = (selector) => root.querySelector(selector);
  const control = (name) => find(`[name=${name}]`);
  const { prompts, traits, categories } = JSON.parse(find("script").textContent);
  const headings = [...root.querySelectorAll("[data-key]")];
  const state = { key: "sd", direction: -1, page: 0, trait: 0, matches: [] };
  prompts.forEach((prompt, position) => {
    Object.assign(prompt, { position, words: folded(`${prompt.text ?? ""} ${prompt.id}`) });
  });

  function select() {
    const words = folded(control("search").value).trim();
    const category = categories[control("category")?.selectedIndex - 1];
    const [lowest, highest, spread] = ["lowest", "highest", "spread"].map(
      (name) => control(name)?.valueAsNumber ?? NaN,
    );
    // An empty box sets no bound. The margin lets a level of 0.1 + 0.2 match 0.3.
    const within = (value, bound, side) =>
      Number.isNaN(bound) || (value !== null && side * (value - bound) > -1e-9);
    state.matches = prompts
      .filter((p) => p.words.includes(words))
      .filter((p) => category === undefined || p.categories?.includes(category))
      .filter((p) => within(p.level, lowest, 1) && within(p.level, highest, -1))
      .filter((p) => within(p.sd, spread, 1))
      .sort(comparing(state.key, state.direction));
    const order = state.direction > 0 ? "ascending" : "descending";
    for (const th of headings) th.ariaSort = th.dataset.key === state.key ? order : null;
    turnTo(0);
  }

  function turnTo(page) {
    const total = state.matches.length;
    const last = Math.max(Math.ceil(total / PAGE) - 1, 0);
    state.page = Math.min(Math.max(page, 0), last);
    const first = state.page * PAGE;
    const shown = state.matches.slice(first, first + PAGE);
    find(".prompts > tbody").replaceChildren(...shown.map(rowOf));
    find("[role=status]").textContent = total
      ? `${whole(first + 1)} to ${whole(first + shown.length)} of ${counted(total, "prompt")}`
      : "No prompt matches.";
    // A button that is truly disabled would drop the keyboard's focus.
    control("previous").ariaDisabled = String(state.page === 0);
    control("next").ariaDisabled = String(state.page === last);
  }

  function rowOf(prompt) {
    const cells = headings.map(({ dataset: { key } }) =>
      element("td", { className: key }, ...cellOf(prompt, key)),
    );
    const row = element("tr", {}, ...cells);
    const button = row.querySelector("button");
    button.onclick = () => {
      const opening = button.ariaExpanded === "false";
      button.ariaExpanded = String(opening);
      if (opening) row.after(detailOf(prompt));
      else row.nextElementSibling.remove();
    };
    return row;
  }

  function detailOf(prompt) {
    const row = document.importNode(find("template").content.firstElementChild, true);
    const part = (selector) => row.querySelector(selector);
    const lost = Object.entries(prompt.unusable).map(([status, n]) => `${whole(n)} ${status}`);
    const counts = part(".counts");
    row.cells[0].colSpan = headings.length;
    counts.textContent =
      (prompt.n ? `Rated by ${counted(prompt.n, "rater")}. ` : "No usable rating. ") +
      `Answers without a rating: ${lost.join(", ") || "none"}.`;
    if (!prompt.n) {
      row.cells[0].replaceChildren(counts);
      return row;
    }
    drawHistogram(part(".histogram"), prompt.bins);
    const choice = part("select");
    if (choice) {
      choice.append(...traits.map((trait) => option(trait.label)));
      choice.selectedIndex = state.trait;
      choice.onchange = () => {
        state.trait = choice.selectedIndex;
        drawGroups(part(".groups"), traits[state.trait].groups, prompt.position);
      };
      choice.onchange();
    }
    return row;
  }

  for (const th of headings) {
    th.firstElementChild.onclick = () => {
      const key = th.dataset.key;
      const usual = key === "text" || key === "categories" ? 1 : -1;
      Object.assign(state, { key, direction: key === state.key ? -state.direction : usual });
      select();
    };
  }
  control("category")?.append(...categories.map(option));
  control("previous").onclick = () => turnTo(state.page - 1);
  control("next").onclick = () => turnTo(state.page + 1);
  find(".filters").oninput = select;
  select();
  find(".without-script").remove();
  find(".with-script").hidden = false;
}

document.querySelectorAll(".explorer").forEach(start);
