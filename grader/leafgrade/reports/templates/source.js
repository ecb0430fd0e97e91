// Colours Python and numbers its lines. Text is only ever moved as text, never parsed as markup.
const KINDS = ["comment", "string", "keyword", "literal"];
const TOKEN = /(#.*)|("""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)|\b(and|as|assert|break|class|continue|def|del|elif|else|except|finally|for|from|global|if|import|in|is|lambda|nonlocal|not|or|pass|raise|return|try|while|with|yield)\b|\b(None|True|False|\d[\w.]*)/g;
const LONGEST_COLOURED = 100000;

function element(tag, className, text) {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function colour(code) {
  const text = code.textContent;
  let done = 0;
  code.replaceChildren();
  for (const token of text.slice(0, LONGEST_COLOURED).matchAll(TOKEN)) {
    const kind = KINDS[token.slice(1).findIndex(Boolean)];
    code.append(text.slice(done, token.index), element("span", kind, token[0]));
    done = token.index + token[0].length;
  }
  code.append(text.slice(done));
}

function numberLines(code) {
  const stops = [...document.querySelectorAll("a[data-line]")].map((link) => +link.dataset.line);
  const gutter = element("span", "gutter", "");
  code.textContent.split("\n").forEach((_, index) => {
    const line = index + 1;
    const stopped = stops.includes(+code.dataset.first + index);
    gutter.append(stopped ? element("mark", "", line + "\n") : line + "\n");
  });
  code.before(gutter);
}

function showCode(within) {
  for (const code of within.querySelectorAll("code.python")) {
    if (code.closest("details:not([open])")) continue;
    code.classList.remove("python");
    if (code.closest(".listing")) numberLines(code);
    colour(code);
  }
}

showCode(document);
document.addEventListener("toggle", (event) => showCode(event.target), true);
