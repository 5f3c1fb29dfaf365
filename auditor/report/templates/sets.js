// Redraws each figure of the pruning sets as its sliders move. It runs after page.js, which defines `all`.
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

all(".sets").forEach(followSliders);
