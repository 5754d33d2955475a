// A chart is laid out no narrower than on paper, and shown up to this much larger, so its labels never shrink.
const PAPER_WIDTH = 624;
const ZOOM = 1.15;
// The interpreter spares Vega the eval that the page's security policy forbids. The other options spare it a stylesheet.
const OPTIONS = { renderer: "svg", ast: true, actions: false, defaultStyle: false, tooltip: false };

function draw(chart) {
  const spec = JSON.parse(chart.closest("figure").querySelector("script").textContent);
  let width, view, drawing;
  new ResizeObserver(() => {
    const wanted = Math.max(PAPER_WIDTH, Math.round(chart.clientWidth / ZOOM));
    if (wanted === width) return;
    width = wanted;
    drawing = Promise.resolve(drawing)
      .then(async () => {
        if (wanted !== width) return;
        view?.finalize();
        view = await vegaEmbed(chart, { ...spec, vconcat: spec.vconcat.map((panel) => ({ ...panel, width })) }, OPTIONS);
      })
      .catch((error) => (chart.textContent = `The chart could not be drawn: ${error.message}`));
  }).observe(chart.parentElement);
}

// Those below the fold wait, so that the first is drawn at once.
const nearing = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      nearing.unobserve(target);
      draw(target);
    }
  },
  { rootMargin: "400px" },
);

// Groups and pairs that were ticked belong to the grouping and the collection that they were listed for.
document.getElementById("choices")?.addEventListener("change", ({ target }) => {
  const groups = "[name=group], [name=against]";
  const stale = { by: groups, collection: `${groups}, [name=pair]` }[target.name];
  if (stale) document.querySelectorAll(stale).forEach((field) => (field.disabled = true));
  if (["view", "collection"].includes(target.name)) target.form.submit();
});

const waiting = document.querySelector("[data-part]");
if (waiting) {
  try {
    const response = await fetch(waiting.dataset.part);
    if (!response.ok && response.status !== 400) throw new Error(`the server answered ${response.status}`);
    waiting.outerHTML = await response.text();
  } catch (error) {
    waiting.textContent = `The figure did not come (${error.message}). Reload the page to try again.`;
  }
}
document.querySelectorAll(".chart").forEach((chart) => nearing.observe(chart));
