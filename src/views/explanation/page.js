// Steps through the worst games. A game is a list of frames: the table before each move with the
// values of the moves, and then the table at the end. Text only ever goes in as text.
"use strict";

const GAMES = JSON.parse(document.getElementById("games").textContent);
const SUITS = {
  C: { sign: "♣", name: "clubs" },
  D: { sign: "♦", name: "diamonds" },
  H: { sign: "♥", name: "hearts" },
  S: { sign: "♠", name: "spades" },
};
const RANKS = { A: "ace", T: "ten", K: "king", Q: "queen", J: "jack" };
const BASES = {
  estimated: "Estimated from what the player saw, so small gaps may be chance.",
  closed: "The mean over all hands that the other player could hold, each solved with open cards.",
  exact: "Exact, if both play perfectly from here.",
};
const MOST_GAME_POINTS = 3;
// A smaller cost would be shown as 0.00.
const NEGLIGIBLE = 0.005;

const shown = { game: GAMES[0], frame: 0 };

function byId(id) {
  return document.getElementById(id);
}

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function button(className, onClick, ...children) {
  const made = element("button", className, ...children);
  made.type = "button";
  made.addEventListener("click", onClick);
  return made;
}

function isRevealed() {
  return byId("reveal").checked;
}

function playedMove(decision) {
  return decision.moves.find((move) => move.isPlayed);
}

function betterMove(decision) {
  return decision.moves.find((move) => move.isBetter);
}

function betterTag(basis) {
  return basis === "estimated" ? "judge" : "best";
}

// The opponent's other moves would give away its hand.
function isOpen(decision) {
  return decision.isOwn || isRevealed() || decision.basis === "exact";
}

// Cards

function picture(className, label, ...children) {
  const made = element("span", className, ...children);
  made.setAttribute("role", "img");
  made.setAttribute("aria-label", label);
  return made;
}

// `code` is a card's short form, such as "TH".
function cardFace(code, extraClass = "") {
  const [rank, suit] = code;
  // The second character keeps phones from drawing the suit as an emoji.
  const sign = SUITS[suit].sign + "\ufe0e";
  return picture(
    `card suit-${suit} ${extraClass}`,
    `${RANKS[rank]} of ${SUITS[suit].name}`,
    element("b", "", rank === "T" ? "10" : rank),
    element("i", "", sign),
  );
}

function hiddenCard(code) {
  return isRevealed() ? cardFace(code, "secret") : picture("card back", "a hidden card");
}

function tagged(card, tag, className) {
  return element("span", `slot ${className}`, card, element("small", "", tag));
}

// The table

function drawPlayer(id, name, side) {
  const pending = side.pending > 0 ? ` + ${side.pending} pending` : "";
  byId(id).replaceChildren(element("b", "", name), ` ${side.points} points${pending}`);
}

// The exchange is marked on the trump jack, which must not look as if it were to be played.
function tagOf(move, tag) {
  return move.name === "exchange" ? `${tag}: exchange` : tag;
}

// `decision` is missing unless this hand is to move.
function drawHand(id, hand, visible, decision) {
  const played = decision && playedMove(decision).card;
  const better = decision && isOpen(decision) && betterMove(decision).card;
  // Sorted among the others, a known card would tell something about its hidden neighbours.
  const known = hand.filter((code) => visible.includes(code) || code === played);
  const slots = [];
  for (const code of [...known, ...hand.filter((other) => !known.includes(other))]) {
    const card = known.includes(code) ? cardFace(code) : hiddenCard(code);
    if (code === played) {
      slots.push(tagged(card, tagOf(playedMove(decision), "played"), "played"));
    } else if (code === better) {
      slots.push(tagged(card, tagOf(betterMove(decision), betterTag(decision.basis)), "better"));
    } else {
      slots.push(tagged(card, "", ""));
    }
  }
  byId(id).replaceChildren(...slots);
}

function drawStock(table) {
  const trumps = `${SUITS[table.trump].name} are trumps`;
  if (table.faceUp === null) {
    byId("stock").replaceChildren(tagged(element("span", "card empty", "no stock"), trumps, ""));
    return;
  }
  const pile = element("span", "pile", ...table.stock.map(hiddenCard), cardFace(table.faceUp));
  const size = `${table.stock.length + 1} cards${table.isClosed ? ", closed" : ""}`;
  pile.classList.toggle("spread", isRevealed());
  byId("stock").replaceChildren(tagged(pile, `${size}; ${trumps}`, ""));
}

function drawTrick(led, finished) {
  if (finished) {
    const cards = element("span", "pair", ...finished.cards.map((code) => cardFace(code)));
    byId("trick").replaceChildren(tagged(cards, `taken by ${finished.taker}`, "finished"));
  } else {
    const card = led === null ? element("span", "card empty") : cardFace(led);
    byId("trick").replaceChildren(tagged(card, led === null ? "nothing led" : "led", ""));
  }
}

function drawTable({ table, finished, decision }) {
  const own = decision && decision.isOwn ? decision : undefined;
  const opponents = decision && !decision.isOwn ? decision : undefined;
  drawPlayer("own-player", shown.game.own, table.own);
  drawPlayer("opponent-player", shown.game.opponent, table.opponent);
  drawHand("own-hand", table.own.hand, table.own.hand, own);
  drawHand("opponent-hand", table.opponent.hand, table.known, opponents);
  drawStock(table);
  drawTrick(table.led, finished);
}

function drawGone(table) {
  const rows = [];
  for (const side of ["own", "opponent"]) {
    const cards = table[side].won.map((code) => cardFace(code, "tiny"));
    if (cards.length > 0) {
      rows.push(element("p", "", element("small", "", `Won by ${shown.game[side]}`), ...cards));
    }
  }
  byId("gone").replaceChildren(...rows);
}

// The values of the moves

function deed(move) {
  if (move.name === "exchange") return "exchanges the trump jack";
  if (move.name === "close") return "closes the stock";
  if (move.name.startsWith("marry")) return move.name.replace("marry", "declares a marriage with");
  return `plays ${move.name}`;
}

function remark(decision) {
  const better = betterMove(decision);
  const isEstimate = decision.basis === "estimated";
  if (decision.moves.length === 1) return "It has no other move.";
  if (better.isPlayed) return isEstimate ? "So would the judge." : "No move is better.";

  const advice = `${isEstimate ? "The judge" : "The solver"} ${deed(better)}`;
  // From the figures as the table shows them, so that the two agree to the last digit.
  const gap = better.value.toFixed(2) - playedMove(decision).value.toFixed(2);
  if (gap === 0) return `${advice}, which is worth the same.`;
  const worth = `${advice}, which is worth ${Math.abs(gap).toFixed(2)} game points`;
  return gap > 0 ? `${worth} more.` : `${worth} less here.`;
}

function story({ decision, outcome }) {
  if (!decision) return [element("b", "", outcome)];
  const mover = decision.isOwn ? shown.game.own : shown.game.opponent;
  const event = `Trick ${decision.trick}: ${mover} ${deed(playedMove(decision))}.`;
  return [element("b", "", event), isOpen(decision) ? ` ${remark(decision)}` : ""];
}

// A bar that starts in the middle, and goes right for a gain and left for a loss.
function valueBar(value) {
  const bar = element("span", value < 0 ? "loss" : "gain");
  bar.style.width = `${(50 * Math.abs(value)) / MOST_GAME_POINTS}%`;
  return element("span", "track", bar);
}

function valueRow(move, basis) {
  const tags = [];
  if (move.isPlayed) tags.push(element("small", "played", "played"));
  if (move.isBetter) tags.push(element("small", "better", betterTag(basis)));
  const name = element("th", /[♥♦]/.test(move.name) ? "red" : "", move.name);
  name.scope = "row";
  return element(
    "tr",
    "",
    name,
    element("td", "", ...tags),
    element("td", "", valueBar(move.value)),
    element("td", "", `${move.value > 0 ? "+" : ""}${move.value.toFixed(2)}`),
  );
}

function drawValues(decision) {
  if (!decision) {
    byId("values").replaceChildren();
  } else if (isOpen(decision)) {
    const caption = `Game points to expect after each move. ${BASES[decision.basis]}`;
    const rows = decision.moves.map((move) => valueRow(move, decision.basis));
    byId("values").replaceChildren(element("table", "", element("caption", "", caption), ...rows));
  } else {
    const hint = "Show the hidden cards to see the values of the opponent's moves.";
    byId("values").replaceChildren(element("small", "", hint));
  }
}

// Moving around

function markCurrent(buttons, current) {
  buttons.forEach((each, index) => each.setAttribute("aria-current", index === current));
}

function showFrame(index) {
  const last = shown.game.frames.length - 1;
  shown.frame = Math.max(0, Math.min(last, index));
  const frame = shown.game.frames[shown.frame];
  drawTable(frame);
  drawValues(frame.decision);
  drawGone(frame.table);
  byId("story").replaceChildren(...story(frame));

  markCurrent(byId("timeline").querySelectorAll("button"), shown.frame);
  // A button that is really disabled would lose the keyboard's focus.
  byId("previous").setAttribute("aria-disabled", shown.frame === 0);
  byId("next").setAttribute("aria-disabled", shown.frame === last);
}

// On a phone, the words about a move may lie above the screen's edge.
function tapFrame(index) {
  showFrame(index);
  byId("story").scrollIntoView({ block: "nearest" });
}

// One step of the timeline, with a bar as high as the bot's move was costly.
function timelineStep({ decision }, index) {
  const bar = element("span", "");
  let label = "The end";
  let className = "end";
  if (decision) {
    label = `Trick ${decision.trick}: ${playedMove(decision).name}`;
    className = decision.isOwn ? "own" : "other";
  }
  if (decision && decision.isOwn && decision.cost >= NEGLIGIBLE) {
    const worst = shown.game.frames[shown.game.worstFrame].decision.cost;
    bar.style.height = `${Math.min(100, (100 * decision.cost) / worst)}%`;
    label += `, cost ${decision.cost.toFixed(2)}`;
  }

  const step = button(className, () => tapFrame(index), bar);
  step.title = label;
  step.setAttribute("aria-label", label);
  // The arrow keys do the same, so Tab need not stop at each of them.
  step.tabIndex = -1;
  return step;
}

function showGame(index) {
  shown.game = GAMES[index];
  markCurrent(byId("choices").querySelectorAll("button"), index);
  byId("timeline").replaceChildren(...shown.game.frames.map(timelineStep));
  showFrame(shown.game.worstFrame);
}

function choice(game, index) {
  const decision = game.frames[game.worstFrame].decision;
  const choose = () => {
    showGame(index);
    byId("game").focus({ preventScroll: true });
    byId("game").scrollIntoView({ block: "start" });
  };
  return button(
    "",
    choose,
    element("b", "", `${playedMove(decision).name} instead of ${betterMove(decision).name}`),
    element("span", "cost", decision.cost.toFixed(2)),
    element("small", "", `${game.place}: ${game.mistake}`),
  );
}

function drawChoices() {
  const groups = new Map();
  GAMES.forEach((game, index) => {
    if (!groups.has(game.phase)) {
      groups.set(game.phase, element("div", "", element("h3", "", game.phase)));
    }
    groups.get(game.phase).append(choice(game, index));
  });
  byId("choices").replaceChildren(...groups.values());
}

function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const targets = { ArrowLeft: shown.frame - 1, ArrowRight: shown.frame + 1 };
  // Outside the viewer, these two scroll the page.
  if (byId("viewer").contains(event.target)) {
    targets.Home = 0;
    targets.End = Infinity;
  }
  if (event.key in targets) {
    event.preventDefault();
    showFrame(targets[event.key]);
  }
}

byId("previous").addEventListener("click", () => showFrame(shown.frame - 1));
byId("next").addEventListener("click", () => showFrame(shown.frame + 1));
byId("mistake").addEventListener("click", () => tapFrame(shown.game.worstFrame));
byId("reveal").addEventListener("change", () => showFrame(shown.frame));
document.addEventListener("keydown", onKey);
drawChoices();
showGame(0);
byId("viewer").hidden = false;
