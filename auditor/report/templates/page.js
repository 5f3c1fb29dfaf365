// The page is whole without this. It adds the filters and the sliders, and opens what a link leads to.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const claims = all("details.claim");
const filters = document.querySelector("form[role=search]");

function filter() {
  const phrase = filters.search.value.toLowerCase().trim().replace(/\s+/g, " ");
  const isNamed = ({ dataset: { name } }) => name.startsWith(phrase) && /^($|,| \()/.test(name.slice(phrase.length));
  const hasWords = (claim) => phrase.split(" ").every((word) => claim.dataset.text.includes(word));
  const isSought = phrase && claims.some(isNamed) ? isNamed : hasWords;
  const matches = new Set(claims.filter((claim) => isSought(claim) && ["", claim.dataset.verdict].includes(filters.verdict.value)));
  for (const claim of claims) claim.hidden = ![claim, ...all("details.claim", claim)].some((inner) => matches.has(inner));
  document.getElementById("-shown").value = `${matches.size} of ${claims.length} claims`;
  const address = new URL(location);
  address.search = new URLSearchParams([...new FormData(filters)].filter(([, value]) => value));
  if (address.href !== location.href) history.replaceState(null, "", address);
}

function reveal() {
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  if (!target) return;
  if (filters && target.closest(".claim[hidden]")) {
    filters.reset();
    filter();
  }
  const wasClosed = target.closest("details:not([open])");
  for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  if (wasClosed || !target.matches(".route")) (target.closest("figure") ?? target).scrollIntoView();
}

for (const form of document.forms) {
  form.hidden = false;
  form.addEventListener("submit", (event) => event.preventDefault());
}
if (filters) {
  for (const [name, value] of new URLSearchParams(location.search)) if (filters[name]?.form) filters[name].value = value;
  filters.addEventListener("input", filter);
  filter();
}
for (const stepper of all(".stepper")) {
  stepper.addEventListener("input", (event) => all(".frame", stepper).forEach((frame, place) => (frame.hidden = place !== event.target.valueAsNumber)));
}
addEventListener("hashchange", reveal);
document.addEventListener("click", (event) => event.target.closest("a")?.getAttribute("href") === location.hash && reveal());
reveal();
