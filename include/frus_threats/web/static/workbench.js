"use strict";

const each = (selector, event, handle) =>
  document.querySelectorAll(selector).forEach((node) => node.addEventListener(event, (fired) => handle(node, fired)));

each("select[data-submits]", "change", (select) => select.form.submit());

each("[data-copies]", "click", async (button) => {
  const source = document.getElementById(button.dataset.copies);
  // Plain HTTP to another machine has no clipboard, and the selection is then ready for Ctrl-C.
  getSelection().selectAllChildren(source);
  await navigator.clipboard.writeText(source.textContent);
  button.textContent = "Copied";
});

// Airflow's frame opens no tabs, so a link that needs one is followed from Airflow's own page.
each("a[target=_blank]", "click", (link, click) => {
  click.preventDefault();
  Object.assign(parent.document.importNode(link), { href: link.href }).click();
});

// Runs go through Airflow's API with the user's own login, so Airflow checks the permission and logs who asked.
each("[data-dag]", "click", async (button) => {
  const say = (text) => (button.previousElementSibling.value = text);
  const runs = `${document.body.dataset.airflow}/api/v2/dags/${button.dataset.dag}/dagRuns`;
  const ask = async (url, options) => {
    const response = await fetch(url, options);
    const answer = await response.json();
    if (!response.ok) throw new Error(typeof answer.detail === "string" ? answer.detail : response.statusText);
    return answer;
  };
  button.disabled = true;
  try {
    let run = await ask(runs, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ logical_date: null, conf: JSON.parse(button.dataset.conf) }),
    });
    while (run.state === "queued" || run.state === "running") {
      say(`${button.dataset.dag} is ${run.state}…`);
      await new Promise((wake) => setTimeout(wake, 2000));
      run = await ask(`${runs}/${encodeURIComponent(run.dag_run_id)}`);
    }
    if (run.state !== "success") throw new Error("the run failed. Its log, under Dags, says why.");
    // Reloading would throw away a half-written codebook.
    const fields = [...document.querySelectorAll("textarea, input")];
    if (fields.some((field) => field.value !== field.defaultValue)) say("Done. Reload to see the outcome.");
    else location.reload();
  } catch (error) {
    say(`${button.dataset.dag}: ${error.message}`);
  }
  button.disabled = false;
});

// Labelling by keyboard. One answer for each page: a held or doubled key must not answer a sentence unread.
const keyed = [...document.querySelectorAll("[data-keys]")];
if (keyed.length) {
  let sent = false;
  each("form[method=post]", "submit", (form, submit) => (sent ? submit.preventDefault() : (sent = true)));
  addEventListener("pageshow", () => (sent = false));
  addEventListener("keydown", (key) => {
    if (key.repeat || key.ctrlKey || key.metaKey || key.altKey || key.target.matches("input, select, textarea")) return;
    keyed.find((node) => node.dataset.keys.split(" ").includes(key.key.toLowerCase()))?.click();
  });
  window.focus();

  const codebook = document.querySelector(".codebook");
  const place = `frus-codebook-${codebook.dataset.construct}`;
  codebook.scrollTop = sessionStorage.getItem(place);
  codebook.addEventListener("scroll", () => sessionStorage.setItem(place, codebook.scrollTop));
}
