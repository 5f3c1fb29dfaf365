// With everything unfolded, whatever reaches past the page or past the block that it stands in.
(() => {
  for (const each of document.querySelectorAll("details")) each.open = true;
  const edge = (element) => element.getBoundingClientRect().right;
  const shown = [...document.querySelectorAll("math, table, svg, code, .legend li, .badge")].filter(edge);
  const limit = (each) => Math.min(document.documentElement.clientWidth, edge(each.closest(".example, .columns > div, .paper, body")));
  const clipped = shown.filter((each) => edge(each) > limit(each) + 1);
  const named = clipped.map((each) => `${each.closest("[id]")?.id}: ${each.tagName} ${each.textContent.slice(0, 40)}`);
  return [...new Set(named), ...(document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : [])];
})()
