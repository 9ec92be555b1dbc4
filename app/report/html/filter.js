"use strict";

// The page is complete without this script, which only hides findings.
function setUpFilters(form) {
  const pageSize = 50;
  const more = document.getElementById("more");
  const matches = document.getElementById("matches");
  const findings = Array.from(document.querySelectorAll("#list > article"), (element) => ({
    element,
    text: element.textContent.toLowerCase(),
    ...element.dataset,
  }));
  let limit = pageSize;

  function render() {
    const chosen = new FormData(form);
    const words = chosen.get("text").toLowerCase().split(/\s+/);
    const severities = chosen.getAll("severity");
    const exact = ["group", "target", "status"].filter((name) => chosen.get(name));
    let count = 0;
    for (const finding of findings) {
      const wanted =
        severities.includes(finding.severity) &&
        exact.every((name) => finding[name] === chosen.get(name)) &&
        words.every((word) => finding.text.includes(word));
      count += wanted;
      finding.element.hidden = !wanted;
      // These are hidden on screen only, so that a print has every match.
      finding.element.classList.toggle("beyond", wanted && count > limit);
    }
    matches.textContent = count === findings.length ? "" : `${count} of ${findings.length} findings match the filter.`;
    more.hidden = count <= limit;
    more.textContent = `Show more (${count - limit} left)`;
  }

  function restart() {
    limit = pageSize;
    render();
  }

  form.addEventListener("input", restart);
  form.addEventListener("submit", (event) => event.preventDefault());
  more.addEventListener("click", () => {
    limit *= 3;
    render();
  });
  for (const link of document.querySelectorAll("[data-show]")) {
    link.addEventListener("click", (event) => {
      if (!findings.some((finding) => finding.group === link.dataset.show)) {
        event.preventDefault();
        return;
      }
      form.reset();
      form.elements.group.value = link.dataset.show;
      restart();
    });
  }
  form.hidden = false;
  render();
}

const filters = document.getElementById("filters");
if (filters) setUpFilters(filters);

addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("details")) details.open = true;
});
