"use strict";

// The page is complete without this script, which filters the appendix's findings and shows them under their causes.
// It keeps each as its line of markup, already escaped, and builds only those that are shown.
const pageSize = 10;
const severities = ["critical", "high", "medium", "low", "info"];
const entities = { "&lt;": "<", "&gt;": ">", "&amp;": "&", "&#34;": '"', "&#39;": "'", "&#43;": "+" };

function rowOf(markup) {
  const start = markup.indexOf('"') + 1;
  const [severity, isNew, target, ...owners] = markup.slice(start, markup.indexOf('"', start)).split(" ");
  return { markup, severity, isNew, target, owners, text: null };
}

function textOf(row) {
  // A path follows its target's name, and is searched for with a slash between them.
  row.text ??= row.markup
    .replace(/<b>([^<]*)<\/b> /, "$1/")
    .replace(/<[^>]*>/g, "")
    .replace(/&[#\w]+;/g, (entity) => entities[entity] ?? entity)
    .toLowerCase();
  return row.text;
}

function markupOf(rows) {
  return rows.map((row) => row.markup).join("");
}

function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

class Cause {
  constructor(element, inAppendix, isFleet) {
    Object.assign(this, { element, inAppendix, isFleet, group: element.dataset.group });
    this.name = element.querySelector(".name").textContent.toLowerCase() + (element.querySelector(".ids")?.textContent.toLowerCase() ?? "");
    this.fullList = inAppendix.querySelector(".list");
    const lines = (this.fullList.querySelector("noscript")?.textContent ?? this.fullList.innerHTML).split("\n");
    this.rows = lines.filter((line) => line.startsWith("<article")).map(rowOf);
    this.fullList.replaceChildren();
    this.list = element.querySelector(".list");
    this.more = element.querySelector("button");
    this.more.addEventListener("click", () => this.showMore(Math.min(500, this.list.children.length * 4)));
  }

  show(matches) {
    this.matches = matches;
    this.element.hidden = this.inAppendix.hidden = matches.length === 0;
    this.list.replaceChildren();
    if (matches.length === 0) return;
    const badge = this.element.querySelector("summary .badge");
    badge.textContent = matches[0].severity;
    badge.className = `badge ${matches[0].severity}`;
    const parts = severities.map((severity) => {
      const count = matches.filter((row) => row.severity === severity).length;
      return count ? `<span class="${severity}"><b>${count}</b> ${severity}</span> ` : "";
    });
    if (this.isFleet) parts.push(`<span>in ${counted(new Set(matches.map((row) => row.target)).size, "target")}</span>`);
    this.element.querySelector(".counts").innerHTML = parts.join("");
    this.showMore(pageSize);
  }

  showMore(count) {
    const shown = this.list.children.length;
    this.list.insertAdjacentHTML("beforeend", markupOf(this.matches.slice(shown, shown + count)));
    const left = this.matches.length - this.list.children.length;
    this.more.hidden = left === 0;
    this.more.textContent = `Show more (${left} left)`;
  }
}

// filterOf returns a function that gives the rows of a cause which the form lets through.
function filterOf(form) {
  const chosen = new FormData(form);
  const { text, group, target, owner, isNew } = Object.fromEntries(chosen);
  const levels = chosen.getAll("severity");
  const words = text.toLowerCase().split(/\s+/);
  return (cause) => {
    if (group && cause.group !== group) return [];
    const sought = words.filter((word) => !cause.name.includes(word));
    return cause.rows.filter(
      (row) =>
        levels.includes(row.severity) &&
        (!target || row.target === target) &&
        (!owner || row.owners.includes(owner)) &&
        (!isNew || row.isNew === isNew) &&
        sought.every((word) => textOf(row).includes(word)),
    );
  };
}

// describe names the filter, which a print would not otherwise show.
function describe(form) {
  const parts = Array.from(form.querySelectorAll("select"))
    .filter((select) => select.value)
    .map((select) => `${select.getAttribute("aria-label").toLowerCase()} ${select.selectedOptions[0].text}`);
  if (form.querySelector("[name=severity]:not(:checked)")) parts.push(`severity ${new FormData(form).getAll("severity").join(" or ") || "none"}`);
  if (form.elements.text.value.trim()) parts.push(`text “${form.elements.text.value.trim()}”`);
  return parts.join(", ");
}

function setUpFilters(form) {
  const isFleet = Boolean(form.elements.target);
  const causes = Array.from(document.querySelectorAll(".cause"), (element, i) => new Cause(element, document.getElementById(`cause-${i}`), isFleet));
  const total = causes.reduce((sum, cause) => sum + cause.rows.length, 0);

  function render() {
    const filter = filterOf(form);
    const description = describe(form);
    let count = 0;
    for (const cause of causes) {
      cause.show(filter(cause));
      count += cause.matches.length;
    }
    for (const cause of causes) cause.element.open = count <= 25;
    document.getElementById("findings").classList.toggle("filtered", description !== "");
    document.getElementById("matches").textContent = description && `${count} of ${total} findings match ${description}. The other sections count them all.`;
  }

  form.addEventListener("input", render);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.querySelector("[type=reset]").addEventListener("click", () => {
    form.reset();
    render();
  });
  document.addEventListener("click", (event) => {
    const { filter, value } = event.target.closest("[data-filter]")?.dataset ?? {};
    if (!filter) return;
    form.reset();
    const select = form.elements[filter];
    if (!Array.from(select.options).some((option) => option.value === value)) select.add(new Option(value, value));
    select.value = value;
    render();
  });
  addEventListener("beforeprint", () => {
    if (!document.getElementById("with-appendix").checked) return;
    for (const cause of causes) cause.fullList.innerHTML = markupOf(cause.matches);
  });
  addEventListener("afterprint", () => {
    for (const cause of causes) cause.fullList.replaceChildren();
  });
  document.body.classList.add("scripted");
  form.hidden = false;
  render();
}

const filters = document.getElementById("filters");
if (filters) setUpFilters(filters);

// Not every browser opens a disclosure for a link to it, or for print.
document.addEventListener("click", (event) => {
  const target = document.getElementById(event.target.closest("a")?.hash.slice(1));
  if (target instanceof HTMLDetailsElement) target.open = true;
});
let openedForPrint = [];
addEventListener("beforeprint", () => {
  openedForPrint = document.querySelectorAll("details:not([open], .sources)");
  for (const details of openedForPrint) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of openedForPrint) details.open = false;
});
