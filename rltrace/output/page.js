"use strict";
const [back, next, all, place] = ["back", "next", "all", "place"].map((id) => document.getElementById(id));
const LAST = Infinity;

// A long run has most of its slides in packs, which are opened when they are needed.
const slides = [...document.querySelectorAll("main > section, main > template")].flatMap((holder) =>
  (holder.id || holder.dataset.slides).split(" ").map((id) => ({ id, holder })));
const unpacked = new Map();

function unpack(holder) {
  if (holder.id) return null;
  if (!unpacked.has(holder)) {
    const bytes = Uint8Array.from(atob(holder.content.textContent), (character) => character.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    unpacked.set(holder, new Response(stream).text().then((html) => { holder.outerHTML = html; }));
  }
  return unpacked.get(holder);
}

// An address is a slide, such as #step-3, or one of its earlier stages, such as #step-3.1.
const numbersOf = (id) => id.match(/^(step|episode|sweep|iteration)-(\d+)(?:-(\d+))?$/);
const totals = {};
for (const [, kind, first, last] of slides.map(({ id }) => numbersOf(id)).filter(Boolean)) totals[kind] = last ?? first;

function placeOfAddress() {
  const [id, stage] = location.hash.slice(1).split(".");
  const wanted = numbersOf(id);
  const holds = (own) => own?.[1] === wanted?.[1] && +own?.[2] <= +wanted?.[2] && +wanted[2] <= +own[3];
  const index = slides.findIndex((slide) => slide.id === id || holds(numbersOf(slide.id)));
  return index < 0 ? [0, 0] : [index, stage > 0 ? Math.floor(stage) - 1 : LAST];
}

function counter(section, index) {
  const numbers = numbersOf(section.id);
  const title = section.querySelector("h1, h2")?.textContent ?? "";
  if (numbers) return `${title.split(":")[0]} of ${totals[numbers[1]]}`;
  if (section.id.startsWith("slide-")) return `${index + 1} / ${slides.length}`;
  return { start: "Start", result: "Result" }[section.id] ?? title;
}

let here = { index: 0, stage: 0, last: 0, address: null };
const isStepping = () => document.body.classList.contains("stepping");

// On a phone, a long diagram would be too small to read, so it shows only the part around the marked state.
function cropDiagram(svg, marked) {
  const [x, y, width, height] = (svg.dataset.whole ??= svg.getAttribute("viewBox")).split(" ").map(Number);
  const shown = marked && innerWidth < innerHeight && width > innerWidth * 2 ? innerWidth * 1.6 : width;
  const box = marked?.getBBox();
  const left = box ? Math.max(x, Math.min(box.x + box.width / 2 - shown / 2, x + width - shown)) : x;
  svg.setAttribute("viewBox", `${left} ${y} ${shown} ${height}`);
  svg.style.setProperty("--w", svg.style.getPropertyValue("--h") * shown / height);
}

const uncropDiagrams = () => document.querySelectorAll("[data-whole]").forEach((svg) => cropDiagram(svg, null));
addEventListener("beforeprint", uncropDiagrams);

function bringIntoView(section, stage) {
  const shown = (selector) => [...section.querySelectorAll(selector)].filter((each) => !each.closest(".unseen"));
  const text = section.querySelector(".text");
  const news = shown(`.text [data-from="${stage}"]`);
  const working = shown(".working > *").at(-1);
  if (text) text.scrollTop = 0;
  // The state that is written comes first, and else the agent's dot.
  const [marked] = ["var(--written)", "currentColor"].flatMap((ink) => shown(`.context ellipse[fill="${ink}"]`));
  for (const svg of shown("svg.context")) cropDiagram(svg, marked);
  // What matters most is scrolled to last.
  for (const each of [working, news.at(-1), news[0], shown("td.read")[0], shown("td.written, td.slip").at(-1)]) {
    each?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}

async function show(wantedIndex, wantedStage, isFromAddress) {
  const index = Math.max(0, Math.min(slides.length - 1, wantedIndex));
  if (!document.getElementById(slides[index].id)) await unpack(slides[index].holder);
  const section = document.getElementById(slides[index].id);
  const layers = [...section.querySelectorAll("[data-from]")];
  const stages = [...new Set([0, ...layers.map((layer) => +layer.dataset.from)])].sort((a, b) => a - b);
  const last = stages.length - 1;
  const stage = Math.min(wantedStage, last);
  for (const layer of layers) {
    layer.classList.toggle("unseen", stages[stage] < layer.dataset.from || stages[stage] >= layer.dataset.until);
  }
  document.querySelector(".current")?.classList.remove("current");
  section.classList.add("current");
  here = { index, stage, last, address: `#${section.id}${stage < last ? `.${stage + 1}` : ""}` };
  if (isFromAddress) here.address = location.hash;
  else if (location.hash !== here.address) location.hash = here.address;
  place.value = counter(section, index);
  setStepping(true);
  bringIntoView(section, stages[stage]);
}

function setStepping(isOn) {
  document.body.classList.toggle("stepping", isOn);
  all.setAttribute("aria-pressed", !isOn);
  all.textContent = isOn ? "Show all" : "Step";
}

async function showAllOrStep() {
  if (!isStepping()) return show(here.index, here.stage);
  await Promise.all(slides.map((slide) => unpack(slide.holder)));
  document.getElementById("packed")?.remove();
  setStepping(false);
  uncropDiagrams();
  document.querySelector(".current").scrollIntoView();
}

// Moves wait for one another, since one of them may have a pack to open.
let moving = Promise.resolve();
const move = (action) => { moving = moving.then(action); };
const isAtEnd = () => here.index === slides.length - 1;
const forward = () => (here.stage < here.last || isAtEnd() ? show(here.index, here.stage + 1) : show(here.index + 1, 0));
const backward = () => (here.stage || !here.index ? show(here.index, Math.max(0, here.stage - 1)) : show(here.index - 1, LAST));
const KEYS = [
  [["ArrowRight", "PageDown", " ", "Enter"], forward],
  [["ArrowLeft", "PageUp", "b", "Backspace"], backward],
  [["n"], () => show(here.index + (here.stage === here.last), LAST)],
  [["p"], () => show(here.index - 1, LAST)],
  [["Home", "g"], () => show(0, 0)],
  [["End", "G"], () => show(LAST, LAST)],
];

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const control = event.target.closest("button, summary");
  // Enter presses the control that has the focus. Space always goes on.
  if (control && event.key === "Enter") return;
  if (event.key === " ") control?.blur();
  const action = isStepping() && KEYS.find(([keys]) => keys.includes(event.key))?.[1];
  if (action) {
    event.preventDefault();
    move(event.key === " " && event.shiftKey ? backward : action);
  } else if (event.key === "a") {
    move(showAllOrStep);
  } else if (event.key === "f") {
    document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
  } else if (isStepping() && ["ArrowUp", "ArrowDown"].includes(event.key)) {
    document.querySelector(".current .text")?.scrollBy(0, event.key === "ArrowUp" ? -60 : 60);
  }
});
back.addEventListener("click", () => move(backward));
next.addEventListener("click", () => move(forward));
all.addEventListener("click", () => move(showAllOrStep));
addEventListener("hashchange", () => move(() => location.hash !== here.address && show(...placeOfAddress(), true)));

// Pointing at a number lights its cell, wherever the slide shows that.
document.addEventListener("pointerover", ({ target }) => {
  for (const each of document.querySelectorAll(".lit")) each.classList.remove("lit");
  const { cell } = target.closest("[data-cell]")?.dataset ?? {};
  for (const each of cell ? target.closest("section").querySelectorAll("[data-cell]") : []) {
    each.classList.toggle("lit", each.dataset.cell === cell);
  }
});
document.addEventListener("toggle", ({ target }) => target.open && target.scrollIntoView({ block: "nearest" }), true);

// Type that is sized by the window would ignore the zoom, which changes the pixels' size but not their number.
let pixels = { size: devicePixelRatio, across: innerWidth * devicePixelRatio, zoom: 1 };
addEventListener("resize", () => {
  const across = innerWidth * devicePixelRatio;
  const isZoom = Math.abs(across - pixels.across) < 8;
  pixels = { size: devicePixelRatio, across, zoom: pixels.zoom * (isZoom ? devicePixelRatio / pixels.size : 1) };
  document.documentElement.style.setProperty("--zoom", pixels.zoom);
});

document.querySelector("nav").hidden = false;
move(() => show(...placeOfAddress(), true));
// A worksheet or a report is no talk, and so opens with all of its parts.
if (slides[0].id === "slide-1" && !location.hash) move(showAllOrStep);
