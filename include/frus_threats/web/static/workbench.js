// On the document, so that it also holds for a part of the page that saving.js has replaced.
const each = (selector, event, handle) =>
  document.addEventListener(event, (fired) => {
    const node = fired.target.closest(selector);
    if (node) handle(node, fired);
  });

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
  if (!frameElement) return;
  click.preventDefault();
  Object.assign(parent.document.importNode(link), { href: link.href }).click();
});

// Labelling by keyboard. A held key must not answer a sentence unread.
const keyed = [...document.querySelectorAll("[data-keys]")];
if (keyed.length) {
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
