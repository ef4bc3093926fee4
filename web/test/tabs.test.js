// Two tabs, with one game or two.

import assert from "node:assert/strict";
import { test } from "node:test";

import { loadRules } from "../engine/index.js";
import { storageWith } from "./support/games.js";
import { useSite } from "./support/visitor.js";

const time = new Date("2027-01-01T03:00:00Z");
const site = useSite();

/** As in a tab that the browser has put to sleep, the page hears of no other tab. */
function deafen(context) {
  return context.addInitScript(() => {
    for (const type of ["storage", "visibilitychange"]) {
      addEventListener(type, (event) => event.stopImmediatePropagation(), true);
    }
  });
}

test("two tabs keep each other's games, and an idle one takes no progress back", async (t) => {
  const first = await site.visit(t, "?game=1");
  await first.play("LD");
  const second = await first.inNewTab("?game=1");
  await second.play("RD");
  await first.waitForMoves(4);
  await first.click("3×3");
  await first.play("LDRU");
  const small = await first.board();

  const third = await first.inNewTab("?size=4");
  await third.assertAt("4x4", 1, "LDRD");
  await third.click("3×3");
  assert.deepEqual(await third.board(), small);
});

test("each tab follows the other's moves and undos, and plays on from there", async (t) => {
  const first = await site.visit(t, "?game=1");
  const second = await first.inNewTab("?game=1");
  await second.play("LDRD");
  await first.waitForMoves(4);
  await first.play("L");
  await second.waitForMoves(5);
  await second.click("Undo");
  await first.waitForMoves(4);
  await first.click("Redo");
  await first.assertAt("4x4", 1, "LDRDL");
});

for (const key of ["ArrowDown", "u", "h", "v"]) {
  test(`a tab that slept catches up, and ${key} takes nothing back`, async (t) => {
    const sleeper = await site.visit(t, "?game=1", { prepare: deafen });
    await sleeper.play("L");
    const player = await sleeper.inNewTab("?game=1");
    await player.play("DRDLU");
    await sleeper.hearFrom(player);
    await sleeper.page.keyboard.press(key);
    await sleeper.reload();
    await sleeper.assertAt("4x4", 1, "LDRDLU");
  });
}

test("a tab that slept cannot take back the end of a daily challenge", async (t) => {
  const sleeper = await site.visit(t, "?daily", { time, prepare: deafen });
  await sleeper.play("LD");
  const player = await sleeper.inNewTab("?daily");
  await player.play("RULD");
  const board = await player.board();
  await player.endDaily();
  await player.click("3×3");
  await sleeper.hearFrom(player);
  await sleeper.play("U");
  assert.match(await sleeper.text("notices"), /moved on in another tab/);
  assert.equal(await sleeper.text("result-title"), "Game ended");
  assert.deepEqual(await sleeper.board(), board);
});

test("tabs that play different games write no key in common", async (t) => {
  const prepare = (context) =>
    context.addInitScript(() => {
      const { setItem } = Storage.prototype;
      globalThis.written = [];
      Storage.prototype.setItem = function (key, text) {
        globalThis.written.push(key);
        setItem.call(this, key, text);
      };
    });
  const written = (visitor) => visitor.page.evaluate(() => globalThis.written.splice(0));
  const stored = storageWith({ size: "4x4", game: "2", moves: "", continued: true });
  const machine = await site.visit(t, "", { stored, prepare });
  await machine.hint();
  for (const name of ["» Steady", "Autoplay"]) await machine.click(name);
  await machine.page.locator("#moves").getByText(/\d\d/).waitFor();
  const person = await machine.inNewTab("?game=1");
  const game = (await loadRules()).newGame({ game: 1 });
  while (game.moves.length < 60) game.move(game.position.legal.at(-1));
  await person.play(game.moves[0]);
  await machine.page.waitForFunction(() => globalThis.written.at(-1).includes("helped"));
  await written(machine);

  await person.play(game.moves.slice(1));
  await person.assertAt("4x4", 1, game.moves);
  await machine.page.waitForFunction(() => globalThis.written.length > 0);
  const [byMachine, byPerson] = [await written(machine), await written(person)];
  assert.deepEqual(
    byMachine.filter((key) => byPerson.includes(key)),
    [],
  );
  assert.equal(await machine.page.locator("#autoplay").getAttribute("aria-pressed"), "true");

  const onlooker = await machine.inNewTab("?game=2");
  assert.deepEqual(await written(onlooker), ["g2048.2.recent"]);
});

test("a reload shows the tab's own finished game, whatever another has begun", async (t) => {
  const first = await site.visit(t, "?game=1");
  await first.play("LDRD");
  await first.click("End here");
  const second = await first.inNewTab("./");
  await second.click("Try again");
  await second.play("LD");
  await second.click("New game");
  await second.play("LDRU");
  await first.hearFrom(second);
  await first.reload();
  assert.equal(await first.text("result-title"), "Game ended");
  await first.assertAt("4x4", 1, "LDRD");
});
