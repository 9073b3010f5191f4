function layOutSeats() {
  spin(20);
  for (let row = 1; row <= 20; row++) {
    for (const letter of "ABCDEF") {
      seats.append(Object.assign(document.createElement("span"), { textContent: row + letter }));
    }
  }
}

layOutSeats();
