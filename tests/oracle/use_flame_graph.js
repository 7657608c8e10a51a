// usage: use_flame_graph.js FILE FRAME TEXT
// Runs a flame graph's script in a DOM, searches for TEXT, clicks FRAME, presses Esc, and prints
// what is shown after each.
const { readFileSync } = require("fs");
const { JSDOM } = require("jsdom");

const [path, frame, text] = process.argv.slice(2);
const { window } = new JSDOM(readFileSync(path), {
    contentType: "image/svg+xml",
    runScripts: "outside-only",
});
const { document } = window;
window.eval(document.querySelector("script").textContent);

const boxes = [...document.getElementById("boxes").children];
const nameOf = (box) => box.querySelector("title").textContent.split("\n")[0];
const widthOf = (box) => Number(box.firstChild.getAttribute("width"));
const shown = () => boxes.filter((box) => box.style.display !== "none")
    .map((box) => [nameOf(box), widthOf(box) / widthOf(boxes[0])]);

const input = document.querySelector("input");
input.value = text;
input.dispatchEvent(new window.Event("input"));
const matched = document.getElementById("matched").textContent;
boxes.find((box) => nameOf(box) === frame).firstChild
    .dispatchEvent(new window.MouseEvent("click", { bubbles: true }));
const zoomed = shown();
window.dispatchEvent(new window.KeyboardEvent("keydown", { key: "Escape" }));
console.log(JSON.stringify({ matched, zoomed, whole: shown() }));
