// Starts runs and shows them. It calls Airflow's API with the user's own login, so Airflow checks who may do what.
const ACTIVE = ["queued", "running"];
const ENDED = ["success", "skipped", "failed", "upstream_failed", "removed"];
const pause = (seconds) => new Promise((wake) => setTimeout(wake, 1000 * seconds));

async function ask(path, options) {
  const address = `${document.body.dataset.airflow}/api/v2${path}`;
  const response = await fetch(address, { ...options, signal: AbortSignal.timeout(30_000) }).catch(() => {
    throw new Error("the server does not answer. Is `frus-threats up` still running?");
  });
  if (response.status === 401) throw new Error("your login has ended. Reload the page to log in again.");
  const answer = await response.json();
  if (!response.ok) throw new Error(typeof answer.detail === "string" ? answer.detail : response.statusText);
  return answer;
}

// Why a run of this DAG cannot go on, if it cannot.
async function obstacle(dag) {
  if ((await ask(`/dags/${dag}`)).is_paused) return `${dag} is paused. Switch it on under Dags, in Airflow’s side bar.`;
  const health = await ask("/monitor/health");
  if (health.scheduler.status !== "healthy") return `${dag} cannot run: Airflow’s scheduler is not running.`;
}

async function describe(run) {
  const stuck = await obstacle(run.dag_id);
  if (stuck) return stuck;
  if (run.state === "queued") return `${run.dag_id} is queued. It starts when the run before it has ended.`;
  const tasks = `/dags/${run.dag_id}/dagRuns/${encodeURIComponent(run.dag_run_id)}/taskInstances`;
  const queries = ["limit=1", `limit=1&state=${ENDED.join("&state=")}`, "state=running"];
  const [all, ended, running] = await Promise.all(queries.map((query) => ask(`${tasks}?${query}`)));
  const now = [...new Set(running.task_instances.map((task) => task.task_id))].join(", ");
  return `${run.dag_id} is running: ${ended.total_entries} of ${all.total_entries} tasks done${now && `, now ${now}`}.`;
}

async function start(button) {
  const dag = button.dataset.dag;
  const say = (text) => (button.previousElementSibling.value = text);
  button.disabled = button.started = true;
  try {
    const stuck = await obstacle(dag);
    if (stuck) return say(stuck);
    let run = await ask(`/dags/${dag}/dagRuns`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ logical_date: null, conf: JSON.parse(button.dataset.conf) }),
    });
    while (ACTIVE.includes(run.state)) {
      say(await describe(run));
      await pause(3);
      run = await ask(`/dags/${dag}/dagRuns/${encodeURIComponent(run.dag_run_id)}`);
    }
    if (run.state !== "success") throw new Error("the run failed. Status says why, under “Last outcome of each step”.");
    // Reloading would throw away a half-written codebook.
    const fields = [...document.querySelectorAll("textarea, input")];
    if (fields.some((field) => field.value !== field.defaultValue)) say("Done. Reload to see the outcome.");
    else location.reload();
  } catch (error) {
    say(`${dag}: ${error.message}`);
  } finally {
    button.disabled = button.started = false;
  }
}

// The runs that anyone or anything has started. No button offers to start what is under way.
async function watch(list) {
  const show = (lines) => {
    list.replaceChildren(...lines.map((line) => Object.assign(document.createElement("li"), { textContent: line })));
    list.hidden = !lines.length;
  };
  for (let wasActive = false; ; ) {
    try {
      const found = await ask(`/dags/~/dagRuns?state=${ACTIVE.join("&state=")}&order_by=-state`);
      const ours = found.dag_runs.length ? (await ask("/dags?tags=frus&limit=100")).dags : [];
      const runs = found.dag_runs.filter((run) => ours.some((dag) => dag.dag_id === run.dag_id));
      const lines = runs.length ? await Promise.all(runs.map(describe)) : [await obstacle("refresh_models")];
      if (wasActive && !runs.length) lines.push("The run has ended. Reload to see the outcome.");
      show([...new Set(lines.filter(Boolean))]);
      wasActive ||= runs.length > 0;
      for (const button of document.querySelectorAll("[data-dag=refresh_models]")) {
        button.disabled = button.started || runs.some((run) => /^(refresh_models|ingest_)/.test(run.dag_id));
      }
    } catch (error) {
      show([`What is running cannot be shown: ${error.message}`]);
    }
    do await pause(10);
    while (document.hidden);
  }
}

addEventListener("click", (click) => click.target.matches("[data-dag]") && start(click.target));
document.querySelectorAll("#runs").forEach(watch);
