const { battles, lines } = JSON.parse(document.getElementById("data").textContent);
const dialog = document.querySelector("dialog");
const [told, pause] = ["turn", "pause"].map((id) => document.getElementById(id));
const slider = dialog.querySelector("input");
const sides = [...dialog.querySelectorAll(".side")];
const MILLISECONDS_A_TURN = 750;
let battle, timer;

function ending() {
  const [one, two] = battle.turns.at(-1)[2].map(([hp]) => hp > 0);
  const headline = battle.fault ? "Forfeited" : one === two ? "It is over" : `${battle.names[one ? 0 : 1]} wins!`;
  return [headline, battle.fault ?? "", `In all their battles, ${battle.names[0]} has ${battle.rate}.`];
}

// The step after the last turn shows the ending.
function show(step) {
  const isOver = step >= battle.turns.length;
  const [number, actor, health, numbers] = battle.turns[isOver ? step - 1 : step];
  sides.forEach((side, index) => {
    const [hp, most] = health[index];
    side.querySelector("i").style.width = `${(100 * hp) / most}%`;
    side.querySelector(".health").textContent = `${hp} / ${most}`;
  });
  const texts = isOver ? ending() : [...(number ? [] : ["Ready?"]), ...numbers.map((line) => lines[line])];
  told.className = isOver || actor === null ? "" : `by-${actor}`;
  told.replaceChildren(...texts.map((text) => Object.assign(document.createElement("p"), { textContent: text })));
  slider.value = step;
  if (isOver) stop();
}

function stop() {
  timer = clearInterval(timer);
  pause.textContent = "Play";
}

function play() {
  stop();
  if (slider.valueAsNumber >= battle.turns.length) show(0);
  timer = setInterval(() => show(slider.valueAsNumber + 1), MILLISECONDS_A_TURN);
  pause.textContent = "Pause";
}

for (const button of document.querySelectorAll("[data-battle]")) {
  button.onclick = () => {
    battle = battles[button.dataset.battle];
    sides.forEach((side, index) => {
      side.querySelector("h2").textContent = battle.names[index];
      side.querySelector(".quiet").textContent = battle.champions[index];
    });
    slider.max = battle.turns.length;
    dialog.showModal();
    show(0);
    play();
  };
}
pause.onclick = () => (timer ? stop() : play());
slider.oninput = () => {
  stop();
  show(slider.valueAsNumber);
};
dialog.onclose = stop;
