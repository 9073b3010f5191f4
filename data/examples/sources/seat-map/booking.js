// One click leads to the mark "seats-shown" through this chain:
//
//   onChooseSeats      10 ms, then a timer of 40 ms, which is kept waiting by sendAnalytics
//   loadLayoutScript   fetches layout.js, which the server holds for 80 ms and pads, so that the
//                      browser parses it in the background
//   layOutSeats        20 ms, and adds the seats to the document
//   onSeatsAdded       a mutation observer: 15 ms, then a timer of 20 ms
//   widenSeats         changes a style, which schedules a reflow
//   onSeatsResized     a resize observer, called after that reflow: 10 ms, then the mark
//
// The same click starts sendAnalytics (70 ms), which the mark does not need.

const seats = document.getElementById("seats");

function spin(ms) {
  for (const end = performance.now() + ms; performance.now() < end; );
}

function sendAnalytics() {
  spin(70);
}

function onChooseSeats() {
  spin(10);
  setTimeout(sendAnalytics, 25);
  setTimeout(loadLayoutScript, 40);
}

function loadLayoutScript() {
  const script = document.createElement("script");
  script.src = "layout.js";
  document.head.append(script);
}

function onSeatsAdded() {
  spin(15);
  setTimeout(widenSeats, 20);
}

function widenSeats() {
  seats.style.width = "600px";
}

function onSeatsResized([entry]) {
  if (entry.contentRect.width !== 600) return;
  spin(10);
  performance.mark("seats-shown");
  setTimeout(() => fetch("done"), 200);
}

new MutationObserver(onSeatsAdded).observe(seats, { childList: true });
new ResizeObserver(onSeatsResized).observe(seats);
document.getElementById("choose").addEventListener("click", onChooseSeats);
addEventListener("load", () => fetch("ready"));
