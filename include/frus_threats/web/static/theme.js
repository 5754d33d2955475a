"use strict";

// Inside Airflow's frame, take on Airflow's theme before the first paint. In a tab of its own, the system's holds.
if (frameElement) {
  const airflow = parent.document.documentElement;
  const follow = () => (document.documentElement.style.colorScheme = airflow.style.colorScheme);
  const observer = new MutationObserver(follow);
  observer.observe(airflow, { attributeFilter: ["style"] });
  addEventListener("pagehide", () => observer.disconnect());
  document.documentElement.classList.add("framed");
  follow();

  // Airflow always opens its frame at the overview. After a reload or a new login, go back to the page that it had.
  const last = sessionStorage.getItem("frus-page");
  const isNewFrame = !frameElement.dataset.opened;
  frameElement.dataset.opened = "yes";
  if (isNewFrame && last && last !== location.href) location.replace(last);
  else sessionStorage.setItem("frus-page", location.href);
}
