// Colours Python. Text is only ever moved as text, never parsed as markup.
const KINDS = ["comment", "string", "keyword", "literal"];
const TOKEN = /(#.*)|("""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)|\b(and|as|assert|break|class|continue|def|del|elif|else|except|finally|for|from|global|if|import|in|is|lambda|nonlocal|not|or|pass|raise|return|try|while|with|yield)\b|\b(None|True|False|\d[\w.]*)/g;
const LONGEST_COLOURED = 100000;

// The elements hold the lines of one text, and a string can run through several.
function colour(elements) {
  const text = elements.map((element) => element.textContent).join("\n");
  if (text.length > LONGEST_COLOURED) return;
  let at = 0;
  let done = 0;
  function add(words, kind) {
    words.split("\n").forEach((part, index) => {
      if (index && elements.length > 1) at += 1;
      else if (index) elements[at].append("\n");
      const span = kind && Object.assign(document.createElement("span"), { className: kind });
      span?.append(part);
      elements[at].append(span ?? part);
    });
  }
  for (const element of elements) element.replaceChildren();
  for (const token of text.matchAll(TOKEN)) {
    add(text.slice(done, token.index));
    add(token[0], KINDS[token.slice(1).findIndex(Boolean)]);
    done = token.index + token[0].length;
  }
  add(text.slice(done));
}

function showCode(within) {
  for (const code of within.querySelectorAll(":is(code.python, .listing):not(.coloured)")) {
    if (code.closest("details:not([open])")) continue;
    code.classList.add("coloured");
    colour(code.matches(".listing") ? [...code.querySelectorAll(":scope > li > pre")] : [code]);
  }
}

showCode(document);
document.addEventListener("toggle", (event) => showCode(event.target), true);

// For browsers whose style sheets cannot open them on paper.
addEventListener("beforeprint", () => {
  const closed = [...document.querySelectorAll("details:not([open])")];
  for (const details of closed) details.open = true;
  addEventListener("afterprint", () => closed.forEach((details) => (details.open = false)), { once: true });
});
