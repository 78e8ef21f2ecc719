"use strict";
const slides = [...document.querySelectorAll("section")];
const layersOf = (slide) => [...slide.querySelectorAll("[data-from]")];
const pages = slides.flatMap((slide, index) => {
  const stages = new Set(layersOf(slide).map((layer) => Number(layer.dataset.from)));
  return [...stages].sort((a, b) => a - b).map((stage) => ({ index, stage }));
});
const [back, next, all, place] = ["back", "next", "all", "place"].map((id) => document.getElementById(id));
let here = 0;

function show(wanted) {
  const previous = pages[here].index;
  here = Math.max(0, Math.min(pages.length - 1, wanted));
  const { index, stage } = pages[here];
  slides[previous].classList.remove("current");
  slides[index].classList.add("current");
  setStepping(true);
  if (index !== previous) window.scrollTo(0, 0);
  const layers = layersOf(slides[index]);
  for (const layer of layers) {
    layer.classList.toggle("shown", layer.dataset.from <= stage && !(layer.dataset.until <= stage));
  }
  if (stage) layers.find((layer) => Number(layer.dataset.from) === stage).scrollIntoView({ block: "nearest" });
  place.value = `${index + 1} / ${slides.length}`;
}

function setStepping(isOn) {
  document.body.classList.toggle("stepping", isOn);
  all.setAttribute("aria-pressed", !isOn);
  all.textContent = isOn ? "Show all" : "Step";
}

const lastPageOf = (index) => pages.findLastIndex((page) => page.index <= index);
const moves = [
  [["ArrowRight", "PageDown", " ", "Enter"], () => here + 1],
  [["ArrowLeft", "PageUp", "b", "Backspace"], () => here - 1],
  [["n"], () => lastPageOf(pages[Math.min(here + 1, pages.length - 1)].index)],
  [["p"], () => lastPageOf(pages[here].index - 1)],
  [["Home", "g"], () => 0],
  [["End", "G"], () => pages.length],
];

document.addEventListener("keydown", (event) => {
  const move = moves.find(([keys]) => keys.includes(event.key));
  const pressesButton = event.target.closest("button") && [" ", "Enter"].includes(event.key);
  const isStepping = document.body.classList.contains("stepping");
  if (move && isStepping && !pressesButton && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    show(move[1]());
  }
});
back.addEventListener("click", () => show(here - 1));
next.addEventListener("click", () => show(here + 1));
all.addEventListener("click", () => setStepping(!document.body.classList.contains("stepping")));
document.querySelector("nav").hidden = false;
show(0);
