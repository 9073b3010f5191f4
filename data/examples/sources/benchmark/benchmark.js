// A benchmark that names its measures as Speedometer does. With ?build=new, addRows() forces a
// layout after every few rows, which is the regression to find.

const N_ITERATIONS = 20;
const isNewBuild = location.search.includes("build=new");
const stage = document.getElementById("stage");
let entries = [];

function makeEntries() {
  entries = Array.from({ length: 30000 }, (_, index) => ({ id: index, cents: (index * 7919) % 10007 }));
}

function addRows() {
  for (const entry of entries.slice(0, 120)) {
    const row = document.createElement("div");
    row.className = "row";
    row.innerHTML = `<b>${entry.id}</b><span>${(entry.cents / 100).toFixed(2)}</span>`;
    stage.appendChild(row);
    if (isNewBuild && entry.id % 3 === 0) stage.getBoundingClientRect();
  }
}

function sortEntries() {
  entries.sort(function byAmount(a, b) {
    return a.cents - b.cents;
  });
}

function writeNote() {
  stage.textContent = entries.slice(0, 1500).map((entry) => entry.cents.toString(36)).join(" ");
}

const suites = {
  Ledger: { AddingRows: addRows, Sorting: sortEntries },
  Notes: { Writing: writeNote },
};

const nextFrame = () => new Promise((resolve) => requestAnimationFrame(resolve));
const nextTask = () => new Promise((resolve) => setTimeout(resolve));

async function measure(name, work) {
  const start = performance.now();
  await work();
  performance.measure(name, { start });
}

// A step's "sync" part is its script, and its "async" part the rendering that follows.
async function runStep(name, step) {
  await nextFrame();
  await measure(`${name}-sync`, step);
  await measure(`${name}-async`, nextTask);
}

async function runSuite(suite, steps) {
  await measure(`suite-${suite}-prepare`, () => {
    stage.replaceChildren();
    makeEntries();
    return nextFrame().then(nextTask);
  });
  await measure(`suite-${suite}`, async () => {
    for (const [name, step] of Object.entries(steps)) await runStep(`${suite}.${name}`, step);
  });
}

async function runAll() {
  performance.mark("benchmark-start");
  for (let iteration = 0; iteration < N_ITERATIONS; iteration++)
    await measure(`iteration-${iteration}`, async () => {
      for (const [suite, steps] of Object.entries(suites)) await runSuite(suite, steps);
    });
  performance.mark("benchmark-end");
  await fetch("done");
  if (location.search.includes("close")) window.close();
}

// The browser is still starting at first.
setTimeout(runAll, 6000);
