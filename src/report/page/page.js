// Steps through the runs of a page, and colours its source. It reads text from the page, and never writes markup.
"use strict";

/** @type {(root: ParentNode, selector: string) => HTMLElement[]} */
const all = (root, selector) => Array.from(root.querySelectorAll(selector));

const KEYWORDS =
  "assert|assume|boolean|break|case|char|class|const|continue|decreases|do|else|ensures|exhale|exists|field|fold|for|" +
  "forall|function|goto|if|inhale|int|invariant|long|method|new|null|predicate|requires|return|returns|sizeof|static|" +
  "struct|switch|typedef|unfold|union|unsigned|var|void|while";
const TOKEN = new RegExp(`(//.*|/\\*.*?(?:\\*/|$))|("(?:\\\\.|[^"\\\\])*")|\\b(?:${KEYWORDS})\\b`, "g");

/**
 * Tells whether a comment is still open at the end of the line.
 * @param {HTMLElement} code
 * @param {boolean} inComment whether one is open at its start
 */
function colour(code, inComment) {
  const opening = inComment ? "/*" : "";
  const text = opening + (code.textContent ?? "");
  let end = 0;
  let staysOpen = false;
  code.textContent = "";
  for (const token of text.matchAll(TOKEN)) {
    const span = document.createElement("span");
    span.className = token[1] ? "comment" : token[2] ? "string" : "keyword";
    span.textContent = token[0].slice(end === 0 ? opening.length : 0);
    code.append(text.slice(end, token.index), span);
    end = (token.index ?? 0) + token[0].length;
    staysOpen = token[0].startsWith("/*") && !token[0].slice(2).endsWith("*/");
  }
  code.append(text.slice(end));
  return staysOpen;
}

/** @param {HTMLElement} file */
function colourFile(file) {
  let inComment = false;
  for (const part of all(file, ".line code, .gap")) inComment = !part.matches(".gap") && colour(part, inComment);
}

/**
 * Shrinks a picture to the width that it has room for, as far as it stays legible.
 * @param {HTMLElement} figure
 */
function fit(figure) {
  for (const picture of figure.querySelectorAll("svg")) {
    const width = picture.width.baseVal.value;
    const room = figure.closest(".heaps") ? "calc(min(50vw, 750px) - 84px)" : "100%";
    picture.style.width = `clamp(${0.7 * width}px, ${room}, ${width}px)`;
    picture.style.height = "auto";
  }
}

/**
 * Scrolls a picture that is larger than its frame to the cell at fault, or else to one that has changed.
 * @param {HTMLElement} figure
 */
function reveal(figure) {
  const cell = figure.querySelector('[fill="#ffb3b3"]') ?? figure.querySelector('[fill="#fef08a"]');
  if (!cell) return;
  const frame = figure.closest(".heaps") ?? figure;
  const [inner, outer] = [cell.getBoundingClientRect(), frame.getBoundingClientRect()];
  if (inner.left < outer.left || inner.right > outer.right) frame.scrollLeft += inner.left - outer.left - outer.width / 2;
  if (inner.top < outer.top || inner.bottom > outer.bottom) frame.scrollTop += inner.top - outer.top - outer.height / 2;
}

/** @param {HTMLElement} run */
function animate(run) {
  const steps = all(run, ".step");
  const figures = all(run, ".heaps figure");
  const lines = all(run, ".line[data-place]");
  const buttons = all(run, "button");
  const [source] = all(run, ".source");
  const slider = /** @type {HTMLInputElement} */ (all(run, "input")[0]);
  const last = steps.length - 1;
  let now = 0;

  /** @type {(move: string | undefined) => number} */
  const target = (move) => Math.max(0, Math.min(last, { first: 0, back: now - 1, next: now + 1 }[move ?? ""] ?? last));

  /** @param {number} index */
  function show(index) {
    now = index;
    slider.value = String(now);
    const { place, figure } = steps[now].dataset;
    steps.forEach((step, number) => (step.hidden = number !== now));
    figures.forEach((one, number) => (one.hidden = String(number) !== figure));
    reveal(figures[Number(figure)]);
    for (const button of buttons) button.setAttribute("aria-disabled", String(target(button.dataset.go) === now));
    for (const line of lines) {
      if (!line.classList.toggle("current", line.dataset.place === place)) continue;
      const top = line.offsetTop - source.scrollTop;
      if (top < 40 || top > source.clientHeight - 80) source.scrollTop = line.offsetTop - source.clientHeight / 2;
    }
  }

  /** @param {HTMLElement} line */
  function showNextVisit(line) {
    const visits = steps.flatMap((step, number) => (step.dataset.place === line.dataset.place ? [number] : []));
    show(visits.find((number) => number > now) ?? visits[0] ?? now);
  }

  slider.max = String(last);
  slider.addEventListener("input", () => show(Number(slider.value)));
  for (const button of buttons) button.addEventListener("click", () => show(target(button.dataset.go)));
  for (const line of lines) line.addEventListener("click", () => showNextVisit(line));
  run.addEventListener("keydown", (event) => {
    const move = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last" }[event.key];
    if (!move || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    show(target(move));
  });
  if (steps.length > 0) show(0);
}

/**
 * Opens the source of a module at what needs attention, and lets each link of the table scroll it to a function.
 * @param {HTMLElement} source
 */
function connect(source) {
  /** @type {(line: HTMLElement | undefined, above: number) => void} */
  const scroll = (line, above) => void (line && (source.scrollTop = line.offsetTop - above));
  const lines = all(source, ".line[data-place]");
  for (const link of all(document, "a[data-show]"))
    link.addEventListener("click", () => scroll(lines.find((one) => one.dataset.place === link.dataset.show), 48));
  scroll(all(source, ".line.fault")[0] ?? all(source, ".remark.open")[0] ?? lines[0], 300);
}

all(document, ".file").forEach(colourFile);
all(document, "#module-source .source").forEach(connect);
all(document, "figure").forEach(fit);
all(document, ".result > figure").forEach(reveal);
all(document, ".run").forEach(animate);
all(document, ".run")[0]?.focus({ preventScroll: true });
