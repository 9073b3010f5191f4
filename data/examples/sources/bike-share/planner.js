// A worker that finds a short round trip through all stations.

function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

function takeNearest(stations, from) {
  stations.sort((a, b) => distance(b, from) - distance(a, from));
  return stations.pop();
}

function buildGreedyRoute(stations, first) {
  const route = [first];
  const left = stations.filter((station) => station !== first);
  while (left.length > 0) route.push(takeNearest(left, route.at(-1)));
  return route;
}

function swapGain(route, i, j) {
  const [a, b, c, d] = [route[i - 1], route[i], route[j], route[(j + 1) % route.length]];
  return distance(a, b) + distance(c, d) - distance(a, c) - distance(b, d);
}

function untangle(route) {
  let improved = false;
  for (let i = 1; i < route.length; i++) {
    for (let j = i + 1; j < route.length; j++) {
      if (swapGain(route, i, j) > 1e-6) {
        route.splice(i, j - i + 1, ...route.slice(i, j + 1).reverse());
        improved = true;
      }
    }
  }
  return improved;
}

function routeLength(route) {
  return route.reduce((sum, station, i) => sum + distance(station, route.at(i - 1)), 0);
}

function planRoute(stations) {
  let best = stations;
  for (const first of stations.slice(0, 12)) {
    const route = buildGreedyRoute(stations, first);
    while (untangle(route));
    if (routeLength(route) < routeLength(best)) best = route;
  }
  return best;
}

addEventListener("message", function onStations(event) {
  postMessage(planRoute(event.data));
});
