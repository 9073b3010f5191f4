// Wires up the buttons. After each step the page tells the recorder, which clicks the next one.

const STATION_COUNT = 280;
const REPLAY_FRAMES = Number(new URLSearchParams(location.search).get("frames") ?? 20);
const RIDES_PER_FRAME = 1200;

const planner = new Worker("planner.js");
let trips = [];
let stations = [];

async function askForClick() {
  const response = await fetch("/next");
  if ((await response.text()) === "done") window.close();
}

function finishStep(name) {
  performance.mark(name);
  setTimeout(askForClick, 60);
}

function showTrips(csv) {
  trips = parseTrips(csv);
  stations = summarizeStations(trips, STATION_COUNT);
  renderTable(stations);
  drawMap(stations, []);
}

async function loadTrips() {
  const response = await fetch("/trips.csv");
  showTrips(await response.text());
  requestAnimationFrame(() => finishStep("trips-shown"));
}

function requestRoute() {
  planner.postMessage(stations);
}

function showRoute(event) {
  drawMap(stations, [event.data]);
  finishStep("route-shown");
}

function replayDay() {
  const snapshots = [];
  let frame = 0;

  function replayFrame() {
    const first = (frame * RIDES_PER_FRAME) % (trips.length - RIDES_PER_FRAME);
    const rides = snapshotRides(trips.slice(first, first + RIDES_PER_FRAME), stations);
    snapshots[frame % 6] = rides;
    drawMap(stations, rides.slice(0, 150).map((ride) => ride.points));
    if (++frame < REPLAY_FRAMES) requestAnimationFrame(replayFrame);
    else finishStep("replay-done");
  }

  requestAnimationFrame(replayFrame);
}

document.getElementById("load").addEventListener("click", loadTrips);
document.getElementById("plan").addEventListener("click", requestRoute);
document.getElementById("replay").addEventListener("click", replayDay);
planner.addEventListener("message", showRoute);

// The wait lets the browser finish starting up, so that its work does not slow the page's.
setTimeout(() => finishStep("page-ready"), 6000);
