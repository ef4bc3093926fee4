// The switch for statistics.

import assert from "node:assert/strict";
import { test } from "node:test";

import { backEnd, opening } from "./support/back-end.js";
import { fillStorage } from "./support/browser.js";
import { useSite } from "./support/visitor.js";

const site = useSite();

const isOn = (visitor) => visitor.page.locator("#sending").isChecked();

async function flip(visitor) {
  await visitor.openMenu();
  await visitor.page.getByRole("switch", { name: "Send game statistics" }).click();
  await visitor.click("Close");
}

/** Plays the challenge, and lets every timer of the page come due. */
async function playAndWait(visitor) {
  await visitor.play(opening(5).moves);
  await visitor.endDaily();
  await visitor.page.clock.fastForward(120_000);
  assert.ok(await visitor.page.locator("#ranking").isHidden());
  await visitor.reload();
}

test("the switch stops all sending, and stays off", async (t) => {
  const { url, sent } = await backEnd(t);
  const prepare = async (context) => {
    await context.clock.install();
    await context.clock.pauseAt(Date.now() + 60_000);
  };
  const visitor = await site.visit(t, "?daily", { url, prepare });
  await flip(visitor);
  await visitor.page.locator("#advice", { hasText: "not ranked" }).waitFor();
  await playAndWait(visitor);
  assert.ok(!(await isOn(visitor)));
  assert.deepEqual(sent, []);
});

test("Global Privacy Control stops all sending", async (t) => {
  const { url, sent } = await backEnd(t);
  const prepare = async (context) => {
    await context.clock.install();
    await context.addInitScript(() =>
      Object.defineProperty(navigator, "globalPrivacyControl", { value: true }),
    );
  };
  const visitor = await site.visit(t, "?daily", { url, prepare });
  await playAndWait(visitor);
  await visitor.openMenu();
  assert.ok(await visitor.page.getByRole("switch").isDisabled());
  assert.deepEqual(sent, []);
});

test("on a static host, the page neither sends nor speaks of sending", async (t) => {
  const visitor = await site.visit(t, "?daily", { prepare: (context) => context.clock.install() });
  await playAndWait(visitor);
  await visitor.openMenu();
  assert.ok(await visitor.page.locator("#privacy").isHidden());
  assert.deepEqual(
    site.host.asked.filter((name) => name.startsWith("api")),
    [],
  );
});

for (const [before, stored] of Object.entries({ unchosen: {}, on: { "g2048.sending": "on" } })) {
  test(`a switch that was ${before} stays off in a storage that has filled up`, async (t) => {
    const { url } = await backEnd(t);
    const visitor = await site.visit(t, "", { url, stored });
    await visitor.page.evaluate(fillStorage);
    assert.ok(await isOn(visitor));
    await flip(visitor);
    await visitor.reload();
    assert.ok(!(await isOn(visitor)));
    await visitor.page.evaluate(() => localStorage.removeItem("filler"));
    await visitor.reload();
    assert.ok(!(await isOn(visitor)));
  });
}

const WEBKIT = "AppleWebKit/605.1.15 (KHTML, like Gecko)";
const posingAs = (value) => (context) =>
  context.addInitScript(
    (text) => Object.defineProperty(navigator, "userAgent", { value: text }),
    value,
  );
const FORGETFUL = {
  "a full storage": (context) => context.addInitScript(fillStorage),
  Safari: posingAs(`Mozilla/5.0 (Macintosh) ${WEBKIT} Version/18.0 Safari/605.1.15`),
  "Chrome on an iPhone": posingAs(`Mozilla/5.0 (iPhone) ${WEBKIT} CriOS/130.0 Safari/604.1`),
};

for (const [place, arrange] of Object.entries(FORGETFUL)) {
  test(`sending starts off in ${place}, until the player turns it on`, async (t) => {
    const { url, sent } = await backEnd(t);
    const prepare = async (context) => {
      await context.clock.install();
      await arrange(context);
    };
    const visitor = await site.visit(t, "?daily", { url, prepare });
    assert.match(await visitor.text("advice"), /not ranked, since “Send game statistics” is off/);
    await visitor.play(opening(5).moves);
    await visitor.page.clock.fastForward(120_000);
    assert.deepEqual([await isOn(visitor), sent], [false, []]);
    await flip(visitor);
    await visitor.endDaily();
    await visitor.page.locator("#standing").waitFor();
  });
}

test("sending starts off in a frame, even where the page by itself sends", async (t) => {
  const server = await backEnd(t);
  const visitor = await site.visit(t, "", { url: server.url });
  assert.ok(await isOn(visitor));
  await visitor.page.evaluate(() => {
    document.body.append(Object.assign(document.createElement("iframe"), { src: "./" }));
  });
  const framed = visitor.page.frameLocator("iframe").locator("#sending");
  assert.ok(!(await framed.isChecked()));
});
