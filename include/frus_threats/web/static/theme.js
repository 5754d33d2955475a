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
}
