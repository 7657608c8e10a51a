"use strict";
// Zoom and search. Text from the trace is only ever handled as textContent.
(() => {
    const page = document.documentElement;
    const graph = document.getElementById("boxes");
    const status = document.getElementById("status");
    const numbers = (text) => text.split(" ").map(Number);
    const [margin, rowHeight, inset, baseline, characterWidth, fewestCharacters] =
        numbers(graph.getAttribute("data-sizes"));
    const hint = "Click a frame to zoom in, Esc to zoom out. " + status.textContent;
    const searchWidth = 260;

    // `left` and `share` are fractions of the whole.
    const boxes = Array.from(graph.children, (element) => {
        const [left, share, depth] = numbers(element.getAttribute("data-box"));
        const [rect, title, label] = element.children;
        const [name, details] = title.textContent.split("\n");
        return { element, rect, label, left, share, depth, name, details };
    });
    if (boxes.length === 0)
        return;
    const boxOf = new Map(boxes.map((box) => [box.element, box]));
    const fromLeft = [...boxes].sort((one, other) => one.left - other.left);
    let zoomed = boxes[0];
    let graphWidth = 0;

    function add(parent, tag, attributes, namespace = page.namespaceURI) {
        const element = parent.appendChild(document.createElementNS(namespace, tag));
        for (const [name, value] of Object.entries(attributes))
            element.setAttribute(name, value);
        return element;
    }

    const field = add(page, "foreignObject", { y: 10, width: searchWidth, height: 28 });
    const input = add(field, "input",
        { placeholder: "/ to search, by text or pattern", "aria-label": "Search" },
        "http://www.w3.org/1999/xhtml");
    const matched = add(page, "text", { id: "matched", y: 66 });

    function fit(name, width) {
        const room = Math.floor((width - 2 * inset) / characterWidth);
        if (room < fewestCharacters)
            return "";
        const text = [...name.length > room ? name.replace(/^[a-z0-9_.]*\.(?=[A-Z])/, "") : name];
        return text.length > room ? text.slice(0, room - 1).join("") + "\u2026" : text.join("");
    }

    function place(box, left, width) {
        const text = fit(box.name, width);
        box.element.setAttribute("transform", `translate(${left} ${box.depth * rowHeight})`);
        box.rect.setAttribute("width", width);
        if (text && !box.label)
            box.label = add(box.element, "text", { x: inset, y: baseline });
        if (box.label)
            box.label.textContent = text;
    }

    // Judged by its middle, which rounding cannot move out of its callers.
    function isWithin(inner, outer) {
        const middle = inner.left + inner.share / 2;
        return inner.depth >= outer.depth && middle > outer.left &&
            middle < outer.left + outer.share;
    }

    function zoom(target) {
        zoomed = target;
        const scale = graphWidth / zoomed.share;
        for (const box of boxes) {
            const isCallee = isWithin(box, zoomed);
            const isCaller = !isCallee && isWithin(zoomed, box);
            box.element.style.display = isCallee || isCaller ? "" : "none";
            box.element.classList.toggle("caller", isCaller);
            if (isCallee)
                place(box, (box.left - zoomed.left) * scale, box.share * scale);
            else if (isCaller)
                place(box, 0, graphWidth);
        }
    }

    // What is no valid pattern, such as "byte[", still matches as plain text.
    function matcher(text) {
        const contains = (name) => name.toLowerCase().includes(text.toLowerCase());
        try {
            const pattern = new RegExp(text, "i");
            return (name) => contains(name) || pattern.test(name);
        } catch {
            return contains;
        }
    }

    // A sample counts once, however many of its frames match.
    function search() {
        const matches = matcher(input.value);
        let share = 0;
        let covered = 0;
        for (const box of fromLeft) {
            const isMatch = input.value !== "" && box.depth > 0 && matches(box.name);
            box.element.classList.toggle("match", isMatch);
            if (isMatch) {
                share += Math.max(0, box.left + box.share - Math.max(box.left, covered));
                covered = Math.max(covered, box.left + box.share);
            }
        }
        matched.textContent = input.value ? `Matched: ${(100 * share).toFixed(2)}% of all` : "";
    }

    function fillWindow() {
        const scrollBar = 16;
        const width = Math.max(window.innerWidth - scrollBar, 3 * searchWidth);
        page.removeAttribute("viewBox");
        page.setAttribute("width", width);
        field.setAttribute("x", width - margin - searchWidth);
        matched.setAttribute("x", width - margin);
        graphWidth = width - 2 * margin;
        zoom(zoomed);
    }

    function onKey(event) {
        if (event.key === "Escape" && event.target === input) {
            input.value = "";
            input.blur();
            search();
        } else if (event.key === "Escape") {
            zoom(boxes[0]);
        } else if (event.key === "/" && event.target !== input) {
            event.preventDefault();
            input.focus();
        }
    }

    graph.addEventListener("click", (event) => zoom(boxOf.get(event.target.parentNode)));
    graph.addEventListener("mouseover", (event) => {
        const box = boxOf.get(event.target.parentNode);
        status.textContent = `${box.name}: ${box.details}`;
    });
    graph.addEventListener("mouseout", () => { status.textContent = hint; });
    input.addEventListener("input", search);
    window.addEventListener("keydown", onKey);
    window.addEventListener("resize", fillWindow);
    status.textContent = hint;
    fillWindow();
})();
