// The page is whole without this. It adds the filters and the sliders, and opens what a link leads to.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const claims = all("details.claim");
const filters = document.querySelector("form[role=search]");

function filter() {
  const phrase = filters.search.value.toLowerCase().trim().replace(/\s+/g, " ");
  const isNamed = ({ dataset: { name } }) => name.startsWith(phrase) && /^($|,| \()/.test(name.slice(phrase.length));
  const hasWords = (claim) => phrase.split(" ").every((word) => claim.dataset.text.includes(word));
  const isSought = phrase && claims.some(isNamed) ? isNamed : hasWords;
  const matches = new Set(claims.filter((each) => isSought(each) && ["", each.dataset.verdict].includes(filters.verdict.value)));
  for (const claim of claims) claim.hidden = ![claim, ...all("details.claim", claim)].some((each) => matches.has(each));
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
  for (let each = target.closest("details"); each; each = each.parentElement.closest("details")) each.open = true;
  if (wasClosed || !target.matches(".route")) (target.closest("figure") ?? target).scrollIntoView();
}

function followSliders(sets) {
  const data = JSON.parse(sets.querySelector("script").textContent);
  const form = sets.querySelector("form");
  const chosen = (name) => form.elements[name]?.valueAsNumber;
  for (const slider of all("input", form)) slider.hidden = slider.max === "0";

  function draw() {
    const [view, gap, members] = [data.views[chosen("beta")], chosen("gap"), []];
    const isMember = (digit) => parseInt(digit, 36) > gap;
    for (const node of all(".drawing .node", sets)) {
      const [step, state] = [Number(node.dataset.step ?? chosen("step")), Number(node.dataset.state)];
      const [digit, visits] = [view.nodes[step][state], view.visits?.[step][state] ?? []];
      const style = digit === "-" ? "unreached" : isMember(digit) ? "path" : "kept";
      node.setAttribute("class", `node ${style}`);
      node.querySelector(".visits").textContent = visits.reduce((a, b) => a + b, 0) || "";
      all(".pair", node).forEach((pair) => {
        const action = Number(pair.dataset.action);
        const isOut = style !== "unreached" && isMember(view.pairs[step][state * data.actions + action]);
        pair.setAttribute("class", `pair ${!isOut ? "kept" : style === "kept" ? "boundary" : "pseudo"}`);
        if (isOut) members.push([step, state, action, visits[action] ?? 0, view.bounds?.[gap]]);
      });
    }
    const shown = { beta: data.betas[chosen("beta")], gap: data.gaps[gap], step: chosen("step") };
    for (const output of all("output", form)) output.value = shown[output.name.split("-")[0]];
    for (const count of all("[data-count]", sets)) {
      const name = count.dataset.count;
      count.textContent = name === "pseudo" ? members.length : all(`.drawing .${name}`, sets).length;
    }
    const rows = sets.querySelector("tbody");
    if (!rows) return;
    sets.querySelector(".caveat").textContent = view.caveat;
    rows.replaceChildren();
    for (const member of members.sort((a, b) => b[3] - a[3]).slice(0, data.listed)) {
      const row = rows.insertRow();
      for (const value of member) row.insertCell().textContent = value;
    }
  }

  form.addEventListener("input", draw);
  draw(); // a reload may keep the sliders where they were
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
all(".sets").forEach(followSliders);
addEventListener("hashchange", reveal);
document.addEventListener("click", (event) => event.target.closest("a")?.getAttribute("href") === location.hash && reveal());
reveal();
