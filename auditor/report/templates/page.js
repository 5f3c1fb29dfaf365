const claims = [...document.querySelectorAll("details.claim")];
const search = document.getElementById("-search");
const verdict = document.getElementById("-verdict");

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  const matches = (claim) =>
    words.every((word) => claim.dataset.text.includes(word)) && ["", claim.dataset.verdict].includes(verdict.value);
  for (const claim of claims) claim.hidden = ![claim, ...claim.querySelectorAll("details.claim")].some(matches);
  document.getElementById("-shown").value = `${claims.filter(matches).length} of ${claims.length} claims`;
}

function reveal() {
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  if (!target?.matches("details")) return;
  if (target.closest("[hidden]")) {
    search.form.reset();
    filter();
  }
  for (let each = target; each; each = each.parentElement.closest("details")) each.open = true;
  target.scrollIntoView();
}

for (const form of document.forms) form.addEventListener("submit", (event) => event.preventDefault());
search.form.addEventListener("input", filter);
addEventListener("hashchange", reveal);
document.addEventListener("click", (event) => event.target.closest("a")?.hash === location.hash && reveal());
addEventListener("beforeprint", () => claims.forEach((claim) => (claim.open ||= claim.matches(":has(.badge.false)"))));
filter();
reveal();

for (const stepper of document.querySelectorAll(".stepper")) {
  stepper.addEventListener("input", (event) =>
    stepper.querySelectorAll("p").forEach((frame, place) => (frame.hidden = place !== event.target.valueAsNumber)),
  );
}

// Pointing at a claim in a graph lights up every route from it to what rests on it.
function lightRoutes(graph, start) {
  const arrows = [...graph.querySelectorAll("path")];
  const reached = new Set(start ? [start] : []);
  for (const id of reached) arrows.filter((each) => each.dataset.from === id).forEach((each) => reached.add(each.dataset.to));
  graph.classList.toggle("pointed", Boolean(start));
  for (const part of graph.querySelectorAll("path, .box")) part.classList.toggle("lit", reached.has(part.dataset.from ?? part.dataset.key));
}

for (const graph of document.querySelectorAll("#-graph svg")) {
  for (const name of ["mouseover", "focusin"]) graph.addEventListener(name, (event) => lightRoutes(graph, event.target.closest(".box")?.dataset.key));
  for (const name of ["mouseleave", "focusout"]) graph.addEventListener(name, () => lightRoutes(graph, null));
}
if (claims.length === 1) claims[0].open = true;
