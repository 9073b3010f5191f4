// Reads trips from CSV and sums them up.

function splitFields(line) {
  return line.split(",").map((field) => field.trim());
}

function parseTime(text) {
  return new Date(text).getTime();
}

function parseTrip(line) {
  const [start, minutes, from, to] = splitFields(line);
  return { start: parseTime(start), minutes: Number(minutes), from: Number(from), to: Number(to) };
}

function parseTrips(csv) {
  return csv.trim().split("\n").map(parseTrip);
}

function makeStation(_, id) {
  const angle = id * 2.4;
  const radius = 12 * Math.sqrt(id);
  return { id, x: 210 + radius * Math.cos(angle), y: 210 + radius * Math.sin(angle) };
}

function medianMinutes(trips) {
  const minutes = trips.map((trip) => trip.minutes).sort((a, b) => a - b);
  return minutes[minutes.length >> 1] ?? 0;
}

// Slow on purpose: it scans every trip once for each station.
function findDepartures(trips, station) {
  return trips.filter((trip) => trip.from === station.id);
}

function summarizeStation(trips, station) {
  const departures = findDepartures(trips, station);
  return { ...station, departures: departures.length, median: medianMinutes(departures) };
}

function summarizeStations(trips, count) {
  return Array.from({ length: count }, makeStation)
    .map((station) => summarizeStation(trips, station))
    .sort((a, b) => b.departures - a.departures);
}

function locateRider(trip, stations, progress) {
  const [from, to] = [stations[trip.from], stations[trip.to]];
  return { x: from.x + (to.x - from.x) * progress, y: from.y + (to.y - from.y) * progress };
}

function traceRide(trip, stations) {
  return Array.from({ length: 8 }, (_, step) => locateRider(trip, stations, step / 7));
}

// Wasteful on purpose: each ride gets a buffer of its own, which the history keeps alive.
function makeHeatTile(points) {
  const tile = new ArrayBuffer(4096);
  const cells = new Uint8Array(tile);
  for (const { x, y } of points) cells[(y >> 3) * 64 + (x >> 3)]++;
  return tile;
}

function snapshotRides(trips, stations) {
  return trips.map((trip) => {
    const points = traceRide(trip, stations);
    return { points, heat: makeHeatTile(points) };
  });
}
