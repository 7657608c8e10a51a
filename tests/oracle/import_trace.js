// usage: import_trace.js FILE
// Imports a trace as the Performance panel of Chrome's DevTools does, and prints its threads.
const { readFileSync } = require("fs");

async function main(path) {
    const engine = await import(require.resolve("@paulirish/trace_engine"));
    const { Meta, Renderer, Samples, AuctionWorklets } = engine.Handlers.ModelHandlers;
    const handlers = [Meta, Samples, AuctionWorklets, Renderer];
    const events = JSON.parse(readFileSync(path, "utf8")).traceEvents;
    for (const handler of handlers) {
        handler.reset();
        handler.handleUserConfig?.({ ...engine.Types.Configuration.defaults(), showAllEvents: true });
        events.forEach((event) => handler.handleEvent(event));
    }
    for (const handler of handlers)
        await handler.finalize({});
    const threads = [];
    for (const { threads: ofProcess } of Renderer.data().processes.values())
        for (const { name, entries, tree } of ofProcess.values())
            threads.push({
                name,
                slices: entries.filter((entry) => entry.ph === "X").length,
                depth: tree?.maxDepth ?? 0,
            });
    console.log(JSON.stringify(threads));
}

main(process.argv[2]);
