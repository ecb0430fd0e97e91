// Keys and small conveniences. Every job also works without them.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const one = (selector) => document.querySelector(selector);
const comment = one("aside [name=comment]");
const line = one("#line");

// Typed text is not left behind unasked, and a double click does not save twice.
const typedIn = new Set(one("#problem") && comment?.value ? [comment.form] : []);
let sent = null;
let cleared = null;
document.addEventListener("input", ({ target }) => {
  if (target.form?.method === "post" && target.type !== "checkbox") typedIn.add(target.form);
});
document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.method !== "post" || form === cleared) return;
  event.preventDefault();
  if (sent) return;
  sent = form;
  // If the app has stopped, the browser's own error page would take the text away.
  const isThere = await fetch("alive").then((reply) => reply.ok, () => false);
  one("#unreachable").hidden = isThere;
  if (isThere) {
    cleared = form;
    form.requestSubmit(event.submitter);
    cleared = null;
  }
  setTimeout(() => (sent = null), isThere ? 1500 : 0);
});
addEventListener("beforeunload", (event) => {
  const holdsText = (form) => all("textarea, input:not([type])", form).some(
    (field) => field.value && (one("#problem") || field.value !== field.defaultValue),
  );
  if ([...typedIn].some((form) => form !== sent && holdsText(form))) event.preventDefault();
});

for (const field of all(".filters :is(select, [type=checkbox])")) {
  field.addEventListener("change", () => field.form.submit());
}

// An earlier comment goes into the box, where it can be changed.
for (const box of all("[name=earlier]")) {
  box.addEventListener("change", () => {
    comment.value = [comment.value.trim(), box.value].filter(Boolean).join("\n\n");
    box.checked = false;
    typedIn.add(comment.form);
    comment.focus();
  });
}

const boxes = all(".for-ticked [name=row]");
function countTicked() {
  const count = boxes.filter((box) => box.checked).length;
  one(".ticked").textContent = `${count} student${count === 1 ? "" : "s"}`;
  one("#tick-all").checked = count > 0 && count === boxes.length;
}
if (one("#tick-all")) {
  one("#tick-all").hidden = false;
  one(".for-ticked").addEventListener("change", ({ target }) => {
    if (target.id === "tick-all") for (const box of boxes) box.checked = target.checked;
    countTicked();
  });
  countTicked();
}

function showChosenLine() {
  one(".chosen")?.classList.remove("chosen");
  const list = one(`#source [data-first="${line.form.piece.value}"]`);
  const chosen = list?.children[line.value - 1];
  chosen?.classList.add("chosen");
  return chosen;
}
if (line) {
  one("#source").addEventListener("click", ({ target }) => {
    if (!target.matches(".listing > li")) return;
    const wasChosen = target.matches(".chosen");
    const isAboutAnother = !wasChosen && line.value && comment.value.trim();
    if (isAboutAnother && confirm(`Save your comment on line ${line.value} first? Cancel moves it here.`)) {
      sessionStorage.nextLine = target.id;
      return line.form.requestSubmit(one("#stay"));
    }
    line.form.piece.value = target.parentElement.dataset.first;
    line.value = wasChosen ? "" : [...target.parentElement.children].indexOf(target) + 1;
    showChosenLine();
    comment.focus();
  });
  for (const field of [line, line.form.piece]) {
    field.addEventListener("input", () => showChosenLine()?.scrollIntoView({ block: "center" }));
  }
  showChosenLine();
}

// The cursor waits where the typing goes on, unless that would scroll a phone's page to its foot.
const nextLine = !one("#problem") && document.getElementById(sessionStorage.nextLine);
sessionStorage.removeItem("nextLine");
if (nextLine) {
  // Not before, as scrolling to the address's line takes the focus away.
  addEventListener("load", () => setTimeout(() => nextLine.click()));
} else if (one("#marking") && matchMedia("(min-width: 901px)").matches && !location.hash) {
  const open = one("#problem") ? one(".item") ?? comment : all(".item").find((item) => !item.value);
  if (one("#problem") || !one(".question")) open?.focus({ preventScroll: true });
  if (open?.matches(".item:focus")) open.select();
}

function onEnter(event) {
  const items = all(".item");
  const at = items.indexOf(event.target);
  const next = event.target === line ? comment : at >= 0 && items[at + 1];
  // Enter in one field should not send marks to a whole group.
  if (next || event.target.matches(".for-ticked input")) event.preventDefault();
  if (next) next.focus();
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const form = target.form?.method === "post" ? target.form : comment?.form;
  if (event.ctrlKey || event.metaKey) {
    if (!form || (key !== "Enter" && key !== "s") || (key === "Enter" && target.matches("a"))) return;
    event.preventDefault();
    form.requestSubmit((key === "s" && form.querySelector("#stay")) || form.querySelector("button"));
  } else if (key === "Escape") {
    target.blur();
  } else if (key === "Enter") {
    onEnter(event);
  } else if (!event.altKey) {
    // No mark holds a letter, so the keys work from the rubric too.
    const takesKey = target.matches(".item") ? !/[a-z?]/.test(key) : target.matches("textarea, select, input:not([type=checkbox])");
    const bound = !takesKey && all("[data-key]").find((element) => element.dataset.key === key);
    if (!bound) return;
    event.preventDefault();
    if (bound.matches("a, button")) bound.click();
    else bound.focus();
  }
});
for (const item of all(".item")) item.addEventListener("focus", () => item.select());
