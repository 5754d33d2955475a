// Sends every form that writes. The tab keeps what was sent until the server has it, so that neither a lost login nor
// a stopped server loses an answer unnoticed.
const PATIENCE = 10_000;
const KEPT = `frus-unsaved-${document.body.dataset.user}`;
const notice = document.getElementById("unsaved");
// One answer for each page: a doubled key must not answer a sentence unread.
let busy = false;

function tell(text, canRetry) {
  notice.hidden = false;
  notice.firstElementChild.textContent = text;
  notice.querySelectorAll("button").forEach((button) => (button.hidden = !canRetry));
  busy = false;
}

function keep(form, cause) {
  sessionStorage.setItem(KEPT, JSON.stringify({ ...form, cause }));
  return `${form.what} ${cause}`;
}

function leave(address) {
  location.assign(address);
  setTimeout(() => tell("The next page does not come. Is `frus-threats up` still running?", false), PATIENCE);
}

async function send(form) {
  busy = true;
  notice.hidden = true;
  keep(form, "may not have been saved.");
  let response, page;
  // Some forms start long work, so the request stays open after the warning.
  const silent = "may not have been saved: the server does not answer. Is `frus-threats up` still running?";
  const warning = setTimeout(() => tell(keep(form, silent), true), PATIENCE);
  try {
    const body = new URLSearchParams(form.fields);
    response = await fetch(form.action, { method: "POST", body, headers: { "X-Saving": "yes" } });
    page = await response.text();
  } catch {
    return tell(keep(form, silent), true);
  } finally {
    clearTimeout(warning);
  }
  if (response.status === 401) {
    keep(form, "was not saved, because your login had ended.");
    return leave(document.body.dataset.login);
  }
  if (response.status >= 500) return tell(keep(form, `may not have been saved: error ${response.status}.`), true);
  sessionStorage.removeItem(KEPT);
  if (response.status === 204) return leave(response.headers.get("Location"));
  // The reply is a page, such as the form with what is wrong in it.
  const reply = new DOMParser().parseFromString(page, "text/html");
  const refusal = reply.querySelector("#error [role=alert]");
  if (refusal) return tell(`${form.what} was not accepted. ${refusal.textContent}`, false);
  document.querySelector("main").replaceWith(reply.querySelector("main"));
  notice.hidden = true;
  busy = false;
}

addEventListener("submit", (event) => {
  const { target: form, submitter: button } = event;
  if (form.getAttribute("method") !== "post") return;
  event.preventDefault();
  if (busy) return;
  const about = button?.dataset.about ?? form.dataset.about;
  send({
    action: button?.getAttribute("formaction") ?? form.getAttribute("action") ?? location.href,
    fields: [...new FormData(form, button)],
    what: `Your “${button?.firstChild.textContent.trim() ?? "Save"}”${about ? ` on “${about}”` : ""}`,
  });
});

const unsaved = () => JSON.parse(sessionStorage.getItem(KEPT));
notice.querySelector("[name=again]").addEventListener("click", () => busy || send(unsaved()));
notice.querySelector("[name=discard]").addEventListener("click", () => {
  sessionStorage.removeItem(KEPT);
  notice.hidden = true;
});
addEventListener("pageshow", () => {
  busy = false;
  if (unsaved()) tell(`${unsaved().what} ${unsaved().cause}`, true);
});
