const failures = document.getElementById("failures");
const showAll = document.getElementById("all");
const MOST_OPENED = 5;

/** Shows the failures that `button` stands for; without one, all of them. */
function choose(button) {
  const chosen = button && new Set(button.dataset.cases.split(" "));
  document.querySelector("[aria-pressed]")?.removeAttribute("aria-pressed");
  button?.setAttribute("aria-pressed", "true");
  document.getElementById("choice").textContent = button ? button.title : "all";
  showAll.hidden = !button;
  for (const failure of failures.querySelectorAll("details")) {
    failure.hidden = Boolean(chosen) && !chosen.has(failure.id);
    failure.open = Boolean(chosen) && chosen.size <= MOST_OPENED && !failure.hidden;
  }
  failures.firstElementChild.scrollIntoView({ block: "nearest" });
}

showAll.addEventListener("click", () => choose(null));
for (const button of document.querySelectorAll("[data-cases]")) {
  button.addEventListener("click", () => choose(button));
}
