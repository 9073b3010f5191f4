// Shows stations in the table and on the map.

// Slow on purpose: it builds a formatter for every number.
function formatCount(count) {
  return new Intl.NumberFormat("en", { maximumFractionDigits: 0 }).format(count);
}

function renderRow(station) {
  const row = document.createElement("tr");
  row.innerHTML = `<td>Station ${station.id}</td><td>${formatCount(station.departures)} trips</td>
    <td>${formatCount(station.median)} min</td><td width="30%"><div class="bar"></div></td>`;
  return row;
}

// Slow on purpose: each read of a width forces layout after the write before it.
function fitBars(body, stations) {
  body.querySelectorAll(".bar").forEach((bar, index) => {
    const room = bar.parentElement.clientWidth - 16;
    bar.style.width = `${(room * stations[index].departures) / stations[0].departures}px`;
  });
}

function renderTable(stations) {
  const body = document.getElementById("stations");
  body.replaceChildren(...stations.map(renderRow));
  fitBars(body, stations);
}

function drawStation(context, station) {
  context.beginPath();
  context.arc(station.x, station.y, 1 + Math.sqrt(station.departures) / 8, 0, 2 * Math.PI);
  context.fill();
}

function drawPath(context, points) {
  context.beginPath();
  for (const { x, y } of points) context.lineTo(x, y);
  context.stroke();
}

function drawMap(stations, paths) {
  const context = document.getElementById("map").getContext("2d");
  context.clearRect(0, 0, 420, 420);
  context.fillStyle = "#1c71d8";
  for (const station of stations) drawStation(context, station);
  for (const path of paths) drawPath(context, path);
}
